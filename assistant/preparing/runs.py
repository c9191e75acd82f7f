"""Starting and stopping a run, and the owner's switch. Only these agree to spend anything."""

from django.conf import settings
from django.db import transaction

from assistant.language_model import model_obstacle
from assistant.models import Preparation
from assistant.preparing.estimate import Estimate, dollars
from corpus.access import require
from corpus.actions.items import lock
from corpus.actors import Actor
from corpus.errors import Conflict
from corpus.jobs import enqueue
from corpus.models import Game, Job, Role
from corpus.models.jobs import JobQuerySet

NEXT_BATCH = "preparing.next_batch"


def preparation_of(game: Game) -> Preparation:
    return Preparation.objects.filter(game=game).first() or Preparation(game=game)


def jobs_of(game: Game) -> JobQuerySet:
    return Job.objects.filter(game=game, name=NEXT_BATCH)


def is_running(run: Preparation) -> bool:
    return bool(run.waiting) and jobs_of(run.game).unfinished().exists()


@transaction.atomic
def start_preparing(game: Game, agreed: Estimate, *, by: Actor) -> None:
    """Only the passages of the estimate are sent. A run that is under way goes on with these."""
    require(by, Role.EDITOR, game)
    if obstacle := model_obstacle(game):
        raise Conflict(f"Questions cannot be prepared: {obstacle}.")
    lock(game)
    run = preparation_of(game)
    goes_on = is_running(run)
    if not goes_on:
        run = Preparation(pk=run.pk, game=game, automatic=run.automatic, turn=run.turn)
    run.waiting, run.allowance = [subject.id for subject in agreed.subjects], run.spent + agreed.allowance
    if not goes_on:
        jobs_of(game).delete()
        take_next_turn(run)
    run.save()


@transaction.atomic
def stop_preparing(game: Game, *, by: Actor) -> None:
    """A reply that is on its way is still saved."""
    require(by, Role.EDITOR, game)
    lock(game)
    if (run := preparation_of(game)).waiting:
        halt(run, "It was stopped.")
        run.save()
    jobs_of(game).delete()


@transaction.atomic
def set_automatic(game: Game, automatic: bool, *, by: Actor) -> None:
    """Turning it on spends nothing until the next edition or erratum."""
    require(by, Role.OWNER, game)
    lock(game)
    Preparation.objects.update_or_create(game=game, defaults={"automatic": automatic})


def take_next_turn(run: Preparation) -> None:
    """Each request is a job of its own, so that imports need not wait for a whole run. The caller saves."""
    run.turn += 1
    if run.waiting:
        enqueue(NEXT_BATCH, game=run.game, game_id=run.game_id, turn=run.turn)


def halt(run: Preparation, problem: str) -> None:
    run.problem, run.waiting = problem, []
    take_next_turn(run)


def outcome(run: Preparation) -> str:
    """What a run has done, in a sentence or two."""
    done = run.settled - run.failed
    said = f"Wrote {run.written:,} question{'s' * (run.written != 1)} for {done:,} passage{'s' * (done != 1)}"
    said += "." if settings.ANSWER_MODEL_IS_LOCAL else f", for about {dollars(run.spent)}."
    return f"{said} The model gave no usable questions for {run.failed:,} more." if run.failed else said
