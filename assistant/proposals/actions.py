"""Proposing, taking back, accepting, rejecting and reopening."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import Any

from django.db import transaction

from assistant.lookups.scope import Scope
from assistant.models import Proposal
from assistant.proposals import drafts, errata, imports, legality, readers, rules, rulings
from assistant.proposals.base import Case, Outcome, Wish
from assistant.proposals.naming import Names
from corpus.access import require
from corpus.actions.items import delete_item, lock
from corpus.actors import Actor, account
from corpus.errors import Conflict, NotFound, RulesiteError
from corpus.models import Role

Kind, Status = Proposal.Kind, Proposal.Status
UNDECIDED = (Status.WAITING, Proposal.Mishap.FAILED)  # the standings that an obstacle explains

# What rests on a wording comes before what changes one, so that a batch does not outdate its own proposals.
# As on any other day, an erratum then puts the rulings on its rule in review.
_TURNS: list[str] = [Kind.IMPORT, Kind.RULING, Kind.QUESTION, Kind.CITATION, Kind.REVIEW, Kind.SUBMISSION]
_TURNS += [Kind.ALIAS, Kind.LEGALITY, Kind.ERRATUM, Kind.SECTION]

_CASES: dict[str, type[Case]] = {
    Kind.IMPORT: imports.ImportCase,
    Kind.RULING: drafts.DraftCase,
    Kind.ERRATUM: errata.ErratumCase,
    Kind.LEGALITY: legality.LegalityCase,
    Kind.ALIAS: rules.AliasCase,
    Kind.CITATION: rulings.CitationCase,
    Kind.REVIEW: rulings.ReviewCase,
    Kind.QUESTION: readers.QuestionCase,
    Kind.SUBMISSION: readers.SubmissionCase,
    Kind.SECTION: rules.SectionCase,
}


def case_of(proposal: Proposal, read: dict[Hashable, Any] | None = None) -> Case:
    return _CASES[proposal.kind](proposal, read)


def in_turn(proposals: Iterable[Proposal]) -> list[Proposal]:
    """The order in which to accept several."""
    return sorted(proposals, key=lambda one: (_TURNS.index(one.kind), one.pk))


def propose(scope: Scope, wish: Wish, edition: str = "") -> Outcome:
    """Sent again it is the same proposal, with whatever was decided, until what it concerns changes."""
    proposal = wish.aim(scope, Names(scope, edition))
    proposal.why, proposal.proposed_by = wish.why, account(scope.reader)
    with transaction.atomic():
        lock(scope.game)
        case = case_of(proposal)
        proposal.basis = case.basis()
        known = scope.game.proposals.filter(kind=proposal.kind).exclude(status=Status.WITHDRAWN)
        if twin := known.filter(key=proposal.key, basis=proposal.basis).last():
            return Outcome(twin, "repeated")
        case.check()
        own = known.waiting().filter(subject=proposal.subject, proposed_by=proposal.proposed_by).last()
        if own:
            proposal.pk, proposal.created_at, proposal._state.adding = own.pk, own.created_at, False
        proposal.save()
    return Outcome(proposal, "revised" if own else "new")


@transaction.atomic
def take_back(scope: Scope, pk: int) -> Outcome:
    """An agent's own. Its draft ruling goes with it, unless a person has worked on that."""
    require(scope.reader, Role.CONTRIBUTOR, scope.game)
    lock(scope.game)
    proposal = scope.game.proposals.filter(pk=pk, proposed_by=account(scope.reader)).first()
    if proposal is None:
        raise NotFound(f"You have no proposal {pk} in {scope.game.name}.")
    if proposal.status == Status.WITHDRAWN:
        return Outcome(proposal, "repeated")
    _begin(proposal, Status.WAITING)
    draft, proposal.ruling, proposal.status = proposal.ruling, None, Status.WITHDRAWN
    proposal.save()
    if draft and drafts.is_untouched(proposal, draft):
        delete_item(draft, by=scope.reader)
    return Outcome(proposal, "revised")


@transaction.atomic
def accept_proposal(proposal: Proposal, shown: str, *, by: Actor, beside: Sequence[Proposal] = ()) -> None:
    """`shown` is the `stamp` of the case that the editor read, and `beside` the batch that it is in."""
    case = _to_decide(proposal, Status.WAITING, by)
    case.beside = beside
    if obstacle := case.obstacle():
        raise Conflict(f"“{proposal}”: {obstacle}")
    if case.stamp() != shown:
        raise Conflict(f"“{proposal}” changed after you opened the page. Look at it again.")
    proposal.status, proposal.decided_by = Status.ACCEPTED, account(by)
    proposal.save()
    case.accept(by)
    with suppress(RulesiteError):  # By this, the same proposal sent again is known to be done.
        proposal.basis = case_of(proposal).basis()
        proposal.save(update_fields=["basis"])


@transaction.atomic
def reject_proposal(proposal: Proposal, *, by: Actor, note: str = "") -> None:
    """The agent is told the note if it lists its proposals, or sends this one again."""
    _to_decide(proposal, Status.WAITING, by).reject(by)
    proposal.status, proposal.decided_by = Status.REJECTED, account(by)
    proposal.note = " ".join(note.replace("\0", "").split())[:500]
    proposal.save()


@transaction.atomic
def reopen_proposal(proposal: Proposal, *, by: Actor) -> None:
    _to_decide(proposal, Status.REJECTED, by).reopen(by)
    proposal.status, proposal.decided_by, proposal.note = Status.WAITING, None, ""
    proposal.save()


def _to_decide(proposal: Proposal, status: Proposal.Status, by: Actor) -> Case:
    assert proposal.game
    require(by, Role.EDITOR, proposal.game)
    lock(proposal.game)
    _begin(proposal, status)
    return case_of(proposal)


def _begin(proposal: Proposal, status: Proposal.Status) -> None:
    proposal.refresh_from_db()
    if (standing := Proposal.objects.with_standing().get(pk=proposal.pk).standing()) != status:
        raise Conflict(f"“{proposal}” is {standing.label.lower()}, so nothing was done.")
