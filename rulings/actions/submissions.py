"""What fans send in, and what moderators do with it."""

from django.core.exceptions import ValidationError
from django.db import transaction

from corpus.access import require
from corpus.actions.items import InvalidItem, lock
from corpus.actors import Actor, account
from corpus.errors import Conflict, NotFound
from corpus.models import Game, Role
from corpus.throttling import Limit
from rulings.actions.rulings import save_ruling
from rulings.models import Ruling, Submission

SUBMISSIONS = Limit("submissions", 10, 3600)


def submit(submission: Submission, *, reader: Actor, visitor: str) -> Submission:
    """It waits for a moderator. `visitor` is counted against the rate limit, and is not stored."""
    game = submission.game
    about = [
        item for item in (submission.lineage, submission.edition, submission.card, submission.ruling) if item
    ]
    readable = Game.objects.readable_by(reader).filter(pk=game.pk).exists()
    if not readable or any(item.owning_game != game for item in about):
        raise NotFound("There is no such game, rule or card.")
    submission.status = Submission.Status.WAITING
    try:
        submission.full_clean()
    except ValidationError as error:
        raise InvalidItem(error.message_dict) from None
    SUBMISSIONS.spend(visitor)
    submission.save()
    return submission


def ruling_from(suggestion: Submission) -> Ruling:
    """Unsaved, and without its citations."""
    return Ruling(
        game=suggestion.game,
        question=suggestion.question,
        answer=suggestion.text,
        source_name=suggestion.credit,
        source_url=suggestion.source_url,
    )


@transaction.atomic
def accept_submission(
    submission: Submission, *, by: Actor, publish: bool = False, ruling: Ruling | None = None
) -> Ruling | None:
    """A suggestion becomes a community ruling, a draft unless `publish`. A report is marked as dealt with.

    `ruling` is one that the moderator has written from the suggestion already.
    """
    _decide(submission, Submission.Status.ACCEPTED, by)
    if submission.kind != Submission.Kind.RULING:
        return None
    if ruling is None:
        ruling = ruling_from(submission)
        ruling.status = Ruling.Status.PUBLISHED if publish else Ruling.Status.DRAFT
        rules = [submission.lineage] if submission.lineage else []
        cards = [submission.card] if submission.card else []
        save_ruling(ruling, by=by, rules=rules, cards=cards, reason="Suggested by a fan")
    elif ruling.game != submission.game:
        raise InvalidItem({"game": [f"The suggestion is for {submission.game}."]})
    submission.ruling = ruling
    submission.save(update_fields=["ruling"])
    return ruling


@transaction.atomic
def reject_submission(submission: Submission, *, by: Actor) -> None:
    _decide(submission, Submission.Status.REJECTED, by)


@transaction.atomic
def reopen_submission(submission: Submission, *, by: Actor) -> None:
    """It waits for a moderator again."""
    require(by, Role.EDITOR, submission.game)
    lock(submission.game)
    submission.refresh_from_db()
    if submission.became:
        raise Conflict(f"It has become the ruling “{submission.became}”. Edit or withdraw that instead.")
    submission.status, submission.decided_by = Submission.Status.WAITING, None
    submission.save(update_fields=["status", "decided_by"])


def _decide(submission: Submission, status: Submission.Status, by: Actor) -> None:
    require(by, Role.EDITOR, submission.game)
    waiting = Submission.objects.filter(pk=submission.pk, status=Submission.Status.WAITING)
    if not waiting.update(status=status, decided_by=account(by)):
        raise Conflict("Another moderator has dealt with this submission already.")
    submission.status, submission.decided_by = status, account(by)
