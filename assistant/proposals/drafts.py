"""A proposed ruling. It is an ordinary draft, so an editor can also work on it in its own form."""

from datetime import date
from functools import cached_property

from django.db import transaction
from django.db.models import Q

from assistant.editing.rulings import RulingChange, changed_ruling, stored_ruling
from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.models.proposals import UNPUBLISHED
from assistant.proposals.base import Case, Line, Outcome, Showing, brief
from assistant.proposals.imports import ImportCase
from assistant.proposals.naming import Names
from assistant.proposals.rulings import ruling_lines
from corpus.actions.items import lock
from corpus.actors import Actor, account
from corpus.errors import Conflict, Forbidden
from corpus.folding import fingerprint, fold, name_key
from corpus.models import Card
from rulings.actions.reviewing import drop_unresolved
from rulings.actions.rulings import publish_ruling, save_ruling, withdraw_ruling
from rulings.models import Citation, Ruling
from rulings.review import Checker

_AS_IMPORTED = 1  # the version of a ruling that nobody has edited


@transaction.atomic
def propose_draft(names: Names, change: RulingChange, why: str) -> tuple[Ruling, Outcome]:
    """A ruling that says the same of the same cards is never made twice."""
    scope = names.scope
    lock(scope.game)
    key = _key(change.question, change.answer, [names.card_or_name(name) for name in change.cards])
    if twin := _twin(scope, change, key):
        proposal = _proposal_of(twin)
        if (
            proposal
            and _is_own(scope, proposal, twin)
            and _sent(names, change) not in proposal.content["sent"]
        ):
            return _write(names, change, why, proposal, twin.pk), Outcome(proposal, "revised")
        if proposal and _is_own(scope, proposal, twin) and DraftCase(proposal).has_moved():
            _note(proposal, twin)
        return twin, Outcome(proposal, "repeated")
    proposal = Proposal(game=scope.game, kind=Proposal.Kind.RULING, proposed_by=account(scope.reader))
    return _write(names, change, why, proposal, None), Outcome(proposal, "new")


@transaction.atomic
def revise_draft(names: Names, pk: int, change: RulingChange, why: str) -> tuple[Ruling, Outcome]:
    """One that this account's agent proposed or imported, and that no person has changed since."""
    scope = names.scope
    lock(scope.game)
    ruling = stored_ruling(scope, pk)
    if ruling.status not in UNPUBLISHED:
        raise Conflict(f"Ruling {pk} is {ruling.status}, and an agent edits only drafts.")
    if (proposal := _proposal_of(ruling) or _import_of(scope, ruling)) is None:
        raise Forbidden(f"Ruling {pk} is not your draft.")
    if not _is_own(scope, proposal, ruling):
        raise Conflict(f"Ruling {pk} is not your draft, or a person has edited it since. It stays as it is.")
    return _write(names, change, why, proposal, pk), Outcome(proposal, "revised")


def is_untouched(proposal: Proposal, ruling: Ruling) -> bool:
    """Whether it is as the agent left it."""
    return ruling.version == proposal.content.get("versions", {}).get(str(ruling.pk), _AS_IMPORTED)


def _write(names: Names, change: RulingChange, why: str, proposal: Proposal, pk: int | None) -> Ruling:
    # A late repeat must not undo a revision.
    proposal.content["sent"] = [*proposal.content.get("sent", []), _sent(names, change)]
    names.edition = names.edition or DraftCase(proposal).under
    ruling = _save(names, change, pk)
    proposal.content["versions"] = proposal.content.get("versions", {}) | {str(ruling.pk): ruling.version}
    if proposal.kind == Proposal.Kind.RULING:
        proposal.why = why or proposal.why
        proposal.content["edition"] = names.edition and names.edition.pk
        if "cards" in change.model_fields_set:
            proposal.content["to_come"] = [one for one in _cards(ruling) if isinstance(one, str)]
        _note(proposal, ruling)
    else:
        proposal.save(update_fields=["content"])
    return ruling


def _save(names: Names, change: RulingChange, pk: int | None) -> Ruling:
    by, given = names.scope.reader, change.model_fields_set
    ruling = changed_ruling(names.scope, change, pk)
    ruling.date = names.day(ruling.date)
    rules = [names.rule(ref, ruling.date) for ref in change.rules] if "rules" in given else None
    cards = [names.card_or_name(name) for name in change.cards] if "cards" in given else None
    if pk and cards is not None:
        named = ruling.citations.filter(kind=Citation.Kind.CARD, link="")
        drop_unresolved(ruling, named.values_list("pk", flat=True), by=by)
    reason = "Revised by an agent" if pk else "Proposed by an agent"
    save_ruling(ruling, by=by, rules=rules, cards=cards, under=names.edition, reason=reason)
    return stored_ruling(names.scope, ruling.pk)


def _cards(ruling: Ruling) -> list[Card | str]:
    cited = ruling.citations.filter(kind=Citation.Kind.CARD).select_related("card")
    return [one.card or one.cited_as for one in cited]


def _note(proposal: Proposal, ruling: Ruling) -> None:
    proposal.ruling, proposal.summary = ruling, brief(str(ruling))
    proposal.key = _key(ruling.question, ruling.answer, _cards(ruling))
    proposal.subject = proposal.subject or proposal.key
    proposal.basis = DraftCase(proposal).basis()
    proposal.save()


def _key(question: str, answer: str, cards: list[Card | str]) -> str:
    named = {card if isinstance(card, str) else str(card.pk) for card in cards}
    return fingerprint(fold(question), fold(answer), *sorted(named))


def _sent(names: Names, change: RulingChange) -> str:
    return fingerprint(change.model_dump_json(), str(names.edition))


def _twin(scope: Scope, change: RulingChange, key: str) -> Ruling | None:
    """By what an agent first or last sent, which may have been reworded since, or by what it says now."""
    proposals = scope.game.proposals.filter(kind=Proposal.Kind.RULING, ruling__isnull=False)
    if proposal := proposals.filter(Q(key=key) | Q(subject=key)).last():
        return proposal.ruling
    rulings = scope.game.rulings.filter(status__in=[*UNPUBLISHED, Ruling.Status.PUBLISHED])
    alike = (
        rulings.filter(question_key=name_key(change.question)).exclude(question_key="")
        if change.question.strip()
        else rulings.filter(answer=change.answer)
    )
    return next((one for one in alike if _key(one.question, one.answer, _cards(one)) == key), None)


def _proposal_of(ruling: Ruling) -> Proposal | None:
    return Proposal.objects.filter(kind=Proposal.Kind.RULING, ruling=ruling).last()


def _import_of(scope: Scope, ruling: Ruling) -> Proposal | None:
    imports = scope.game.proposals.waiting().filter(kind=Proposal.Kind.IMPORT)
    return next((one for one in imports if one.run and ruling in ImportCase(one).drafts), None)


def _is_own(scope: Scope, proposal: Proposal, ruling: Ruling) -> bool:
    is_open = proposal.status == Proposal.Status.WAITING and ruling.status in UNPUBLISHED
    return is_open and proposal.proposed_by == account(scope.reader) and is_untouched(proposal, ruling)


class DraftCase(Case):
    @cached_property
    def ruling(self) -> Ruling:
        if (ruling := self.game.rulings.filter(pk=self.proposal.ruling_id or 0).first()) is None:
            raise Conflict("Its draft has been deleted.")
        return ruling

    @property
    def day(self) -> date:
        return self.ruling.review_day

    @cached_property
    def cited(self) -> list[Line]:
        """A card that was yet to be imported stays as it was shown, so its arrival outdates nothing."""
        checker = Checker(self.rules)
        citations = self.ruling.citations.exclude(kind=Citation.Kind.MENTION).select_related("card")
        to_come = dict.fromkeys(self.content.get("to_come", []), "(new in a proposed import)")
        return [
            Line(f"Cites {one.cited_as}", to_come.get(one.cited_as) or checker.wording(one) or "(no text)")
            for one in citations
        ]

    def state(self) -> list[object]:
        return [line.text for line in self.cited]

    def has_moved(self) -> bool:
        """Once a person has edited the draft, it no longer rests on what the agent read."""
        return is_untouched(self.proposal, self.ruling) and super().has_moved()

    def on_page(self) -> list[object]:
        return [self.ruling.version, *self.state()]

    def check(self) -> None:
        if self.ruling.status not in UNPUBLISHED:
            raise Conflict(f"The ruling is {self.ruling.status} already.")

    def show(self) -> Showing:
        ruling = self.ruling
        lines = [*ruling_lines(ruling), *self.cited, Line("Topic", ruling.topic)]
        lines.append(Line("Source", f"{ruling.source_name} {ruling.source_url}"))
        dated = f", dated {ruling.date}" if ruling.date else ""
        return Showing(f"Publishes the ruling, marked as {ruling.authority}{dated}.", lines, [ruling])

    def accept(self, by: Actor) -> None:
        publish_ruling(self.ruling, by=by, reason=self.reason)

    def reject(self, by: Actor) -> None:
        """A draft that a person has worked on is theirs, and stays."""
        if is_untouched(self.proposal, self.ruling):
            withdraw_ruling(self.ruling, by=by, reason="An agent’s proposal, rejected")
            self._keep_version()

    def reopen(self, by: Actor) -> None:
        if is_untouched(self.proposal, self.ruling) and self.ruling.status == Ruling.Status.WITHDRAWN:
            self.ruling.status = Ruling.Status.DRAFT
            save_ruling(self.ruling, by=by, reason="An agent’s proposal, reopened")
            self._keep_version()

    def _keep_version(self) -> None:
        self.content["versions"] = {str(self.ruling.pk): self.ruling.version}
