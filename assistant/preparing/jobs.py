"""A run, one request at a time. Each reply is saved with the run's progress, so a crash costs one at most."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from assistant.language_model import may_use_model, model_name, model_obstacle
from assistant.models import Preparation
from assistant.preparing.estimate import estimate
from assistant.preparing.lacking import find_subjects, still_lacking
from assistant.preparing.prompt import MOST_PASSAGES, batches
from assistant.preparing.runs import NEXT_BATCH, halt, start_preparing, take_next_turn
from corpus.actions.items import lock
from corpus.actors import OPERATOR
from corpus.jobs import enqueue_once, handler
from corpus.models import Edition, Game, Job
from corpus.signals import content_changed
from rulings.actions.prepared import save_questions
from rulings.models import Erratum

AFTER_CHANGE = "preparing.after_change"
MOST_FRUITLESS = 3  # requests at the start of a run that may give nothing


@receiver(content_changed)
def queue_after_change(game: Game, kind: str, ids: list[int], action: str, **_: Any) -> None:
    if (
        kind not in ("edition", "erratum")
        or not Preparation.objects.filter(game=game, automatic=True).exists()
    ):
        return
    changed = (
        Edition.objects.published() if kind == "edition" else Erratum.objects.published().filter(card=None)
    )
    if action == "unpublished" or changed.filter(pk__in=ids).exists():
        enqueue_once(AFTER_CHANGE, game=game, game_id=game.pk)


@handler(AFTER_CHANGE, lane=Job.Lane.SLOW)
def start_after_change(game_id: int) -> None:
    game = Game.objects.filter(pk=game_id, archived=False, preparation__automatic=True).first()
    if game and may_use_model(game) and (needed := estimate(game)).subjects:
        start_preparing(game, needed, by=OPERATOR)


@handler(NEXT_BATCH, lane=Job.Lane.SLOW)
def next_batch(game_id: int, turn: int) -> None:
    from assistant.preparing.writing import ModelRefuses, write_questions  # The SDK is slow to load.

    run = Preparation.objects.select_related("game").filter(game=game_id, turn=turn).first()
    if run is None:
        return
    game, due = run.game, run.waiting[:MOST_PASSAGES]
    if problem := _reason_to_stop(run):
        _halt(game, turn, problem)
        return
    found = find_subjects(game, due)
    lacking = still_lacking(game, [found[id] for id in due if id in found])
    needless = set(due) - {subject.id for subject in lacking}
    batch = next(batches(game, lacking), [])
    try:
        written = write_questions(game, batch) if batch else None
    except ModelRefuses as refusal:
        _halt(game, turn, str(refusal))
        return
    with transaction.atomic():
        lock(game)
        if run := Preparation.objects.filter(game=game).first():  # The game may have been deleted meanwhile.
            run.waiting = [id for id in run.waiting if id not in needless]
            if written:
                _record(run, [subject.id for subject in batch], written.questions, written.tokens.cost)
            if run.turn == turn:
                take_next_turn(run)
            run.save()


def _reason_to_stop(run: Preparation) -> str:
    if obstacle := model_obstacle(run.game):
        return f"It cannot go on: {obstacle}."
    if run.requests >= MOST_FRUITLESS and run.settled == run.failed:
        return f"{model_name()} gave no usable questions in {run.requests} replies. Try another model."
    return "It reached the limit that its estimate gave." if run.spent >= run.allowance else ""


@transaction.atomic
def _halt(game: Game, turn: int, problem: str) -> None:
    lock(game)
    if run := Preparation.objects.filter(game=game, turn=turn).first():
        halt(run, problem)
        run.save()


def _record(run: Preparation, sent: Sequence[str], questions: Mapping[str, list[str]], cost: int) -> None:
    """A passage that the reply left out goes to the back, once."""
    # Looked up again, because a rule may have been reworded or deleted while the model wrote.
    subjects = find_subjects(run.game, sent)
    answered = [id for id in subjects if id in questions]
    made = [subjects[id].question(text, model_name()[:200]) for id in answered for text in questions[id]]
    run.written += len(save_questions(run.game, made, by=OPERATOR))
    left_out = [id for id in subjects if id not in questions and id in run.waiting]
    again = [id for id in left_out if id not in run.missed]
    run.waiting = [id for id in run.waiting if id not in sent] + again
    run.missed += again
    run.failed += len(left_out) - len(again)
    run.settled += len(answered) + len(left_out) - len(again)
    run.requests += 1
    run.spent += cost
