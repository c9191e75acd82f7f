"""Running a game's test questions in the background, whenever its rules change."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.dispatch import receiver

from assistant.models import TestQuestion
from assistant.search.state import catch_up, model_notice
from corpus.jobs import enqueue_once, handler
from corpus.models import Edition, Game, Job
from corpus.models.jobs import JobQuerySet
from corpus.signals import content_changed, game_deleted

RUN_TESTS, RUN_DAILY = "evaluation.run_tests", "evaluation.run_daily"


@receiver(content_changed)
def queue_after_change(game: Game, kind: str, ids: list[int], action: str, **_: Any) -> None:
    if kind not in ("edition", "erratum") or not TestQuestion.objects.filter(game=game).exists():
        return
    if (
        kind == "erratum"
        or action == "unpublished"
        or Edition.objects.published().filter(pk__in=ids).exists()
    ):
        queue_tests(game)


@receiver(game_deleted)
def delete_results(game_id: int, **_: Any) -> None:
    """What `evaluate` saved quotes the game's rules."""
    from assistant.evaluation.journal import delete_journals

    transaction.on_commit(lambda: delete_journals(game_id), robust=True)


def queue_tests(game: Game, *, only_untried: bool = False) -> None:
    enqueue_once(RUN_TESTS, game=game, game_id=game.pk, only_untried=only_untried)


def runs() -> JobQuerySet:
    return Job.objects.filter(name=RUN_TESTS)


@handler(RUN_TESTS, lane=Job.Lane.SLOW)
def run_game(game_id: int, only_untried: bool) -> None:
    from assistant.evaluation.regressions import run_tests
    from assistant.evaluation.strategies import obstacle

    questions = TestQuestion.objects.filter(game=game_id, game__archived=False)
    questions = questions.untried() if only_untried else questions
    if chosen := list(questions.select_related("game").prefetch_related("rules")):
        catch_up(game := chosen[0].game)
        obstacle("reranked", game)  # It waits for the models, where a search would go on without them.
        run_tests(game, chosen, model_notice(game))


@handler(RUN_DAILY, every=timedelta(days=1))
def run_daily() -> None:
    """Editions and errata take effect by their dates, and small edits add up."""
    for game in Game.objects.filter(archived=False, pk__in=TestQuestion.objects.values("game")):
        queue_tests(game)
