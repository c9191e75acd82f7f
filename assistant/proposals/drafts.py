"""A proposed ruling. It is an ordinary draft, so an editor can also work on it in its own form."""

from functools import cached_property

from django.db import transaction
from django.db.models import Q

from assistant.editing.rulings import RulingChange, cited_card, stored_ruling, write_ruling
from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.models.proposals import UNPUBLISHED
from assistant.proposals.base import Case, Line, Outcome, Showing, brief
from assistant.proposals.imports import ImportCase
from assistant.proposals.rulings import cited_by, ruling_lines
from corpus.access import require
from corpus.actions.items import lock
from corpus.actors import Actor, account
from corpus.errors import Conflict, Forbidden
from corpus.folding import fingerprint, fold, name_key
from corpus.models import Card, Role
from rulings.actions.rulings import publish_ruling, save_ruling, withdraw_ruling
from rulings.models import Citation, Ruling
from rulings.review import Checker

_AS_IMPORTED = 1  # the version of a ruling that nobody has edited


@transaction.atomic
def propose_draft(scope: Scope, change: RulingChange, why: str) -> tuple[Ruling, Outcome]:
    """A ruling that says the same of the same cards is never made twice."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    lock(scope.game)
    key = _key(change.question, change.answer, [cited_card(scope, name) for name in change.cards])
    if twin := _twin(scope, change, key):
        proposal = _proposal_of(twin)
        if proposal and _is_own(scope, proposal, twin) and _sent(change) not in proposal.content["sent"]:
            return _write(scope, change, why, proposal, twin.pk), Outcome(proposal, "revised")
        if proposal and _is_own(scope, proposal, twin) and DraftCase(proposal).has_moved():
            _note(proposal, twin)
        return twin, Outcome(proposal, "repeated")
    proposal = Proposal(game=scope.game, kind=Proposal.Kind.RULING, proposed_by=account(scope.reader))
    return _write(scope, change, why, proposal, None), Outcome(proposal, "new")


@transaction.atomic
def revise_draft(scope: Scope, pk: int, change: RulingChange, why: str) -> tuple[Ruling, Outcome]:
    """One that this account's agent proposed or imported, and that no person has changed since."""
    lock(scope.game)
    ruling = stored_ruling(scope, pk)
    if ruling.status not in UNPUBLISHED:
        raise Conflict(f"Ruling {pk} is {ruling.status}, and an agent edits only drafts.")
    if (proposal := _proposal_of(ruling) or _import_of(scope, ruling)) is None:
        raise Forbidden(f"Ruling {pk} is not your draft.")
    if not _is_own(scope, proposal, ruling):
        raise Conflict(f"Ruling {pk} is not your draft, or a person has edited it since. It stays as it is.")
    return _write(scope, change, why, proposal, pk), Outcome(proposal, "revised")


def is_untouched(proposal: Proposal, ruling: Ruling) -> bool:
    """Whether it is as the agent left it."""
    return ruling.version == proposal.content.get("versions", {}).get(str(ruling.pk), _AS_IMPORTED)


def _write(scope: Scope, change: RulingChange, why: str, proposal: Proposal, pk: int | None) -> Ruling:
    change.reason = "Proposed by an agent" if pk is None else "Revised by an agent"
    ruling = stored_ruling(scope, write_ruling(scope, change, pk).id)
    versions = proposal.content.get("versions", {}) | {str(ruling.pk): ruling.version}
    sent = [*proposal.content.get("sent", []), _sent(change)]  # A late repeat must not undo a revision.
    proposal.content |= {"versions": versions, "sent": sent}
    if proposal.kind == Proposal.Kind.RULING:
        proposal.why = why or proposal.why
        _note(proposal, ruling)
    else:
        proposal.save(update_fields=["content"])
    return ruling


def _note(proposal: Proposal, ruling: Ruling) -> None:
    proposal.ruling, proposal.summary = ruling, brief(str(ruling))
    proposal.key = _key(ruling.question, ruling.answer, cited_by(ruling)[1])
    proposal.subject = proposal.subject or proposal.key
    proposal.basis = DraftCase(proposal).basis()
    proposal.save()


def _key(question: str, answer: str, cards: list[Card]) -> str:
    return fingerprint(fold(question), fold(answer), *map(str, sorted({card.pk for card in cards})))


def _sent(change: RulingChange) -> str:
    return fingerprint(change.model_dump_json(exclude={"reason"}))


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
    return next((one for one in alike if _key(one.question, one.answer, cited_by(one)[1]) == key), None)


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

    @cached_property
    def cited(self) -> list[Line]:
        checker = Checker(self.rules)
        citations = self.ruling.citations.exclude(kind=Citation.Kind.MENTION).select_related("card")
        return [Line(f"Cites {one.cited_as}", checker.wording(one) or "(no text)") for one in citations]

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
