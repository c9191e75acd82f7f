"""Keeping the index up to date: a change queues its job in its own transaction.

Every process imports this module, so it leaves NumPy until there is work for it.
"""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from corpus.jobs import enqueue, enqueue_once, handler
from corpus.models import Edition, Game, Job, Section
from corpus.models.jobs import JobQuerySet
from corpus.signals import content_changed, game_deleted
from rulings.models import Citation, Erratum, PreparedQuestion
from rulings.suggesting import uncited

INDEX_ITEMS, INDEX_GAME, CHECK_ALL = "search.index_items", "search.index_game", "search.check_all"
SUGGEST_RULES = "search.suggest_rules"
SUGGESTED_AT_ONCE = 300  # rulings, so that an import need not wait long for the lane
BULK = 25  # a change to more items than this takes the slow lane
BULK_QUESTIONS = 200  # A rule has several, and they are indexed together.

_ITEMS = ("section", "ruling", "erratum", "card", "term", "preparedquestion")


@receiver(content_changed)
def queue_change(game: Game, kind: str, ids: list[int], **_: Any) -> None:
    if kind in _ITEMS and len(ids) <= (BULK_QUESTIONS if kind == "preparedquestion" else BULK):
        touched = _touched_by(kind, ids)
        if sum(map(len, touched.values())) > BULK * 4:
            queue_game(game)
        elif any(touched.values()):
            enqueue(INDEX_ITEMS, game=game, lane=Job.Lane.QUICK, game_id=game.pk, **touched)
    elif kind in (*_ITEMS, "edition", "book", "game", "symbol", "stat"):
        queue_game(game)


@receiver(game_deleted)
def delete_index(game_id: int, **_: Any) -> None:
    from assistant.search.stores import store_of

    transaction.on_commit(store_of(game_id).clear)


def queue_game(game: Game) -> None:
    enqueue_once(INDEX_GAME, game=game, game_id=game.pk)


def jobs_of(game: Game) -> JobQuerySet:
    return Job.objects.filter(game=game, name__in=[INDEX_ITEMS, INDEX_GAME])


@handler(INDEX_GAME, lane=Job.Lane.SLOW)
def index_game(game_id: int) -> None:
    from assistant.search import indexing

    if game := Game.objects.filter(pk=game_id).first():
        indexing.index_game(game)
        _queue_suggestions(game)


@handler(INDEX_ITEMS)
def index_items(game_id: int, parents: Sequence[int] = (), **touched: list[int]) -> None:
    from assistant.search import indexing
    from assistant.search.entries import KINDS, heads_showing
    from assistant.search.stores import NoIndex, store_of

    game = Game.objects.filter(pk=game_id).first()
    if game is None:
        return
    store, selection = store_of(game_id), {kind: set(touched.get(kind, ())) for kind in KINDS}
    try:
        if changed := selection["section"]:
            index = store.read()
            former = [
                index.entries[row].owner for rule in changed for row in index.rows_of_rule.get(rule, [])
            ]
            selection["section"] = heads_showing(game, changed, [*parents, *former])
        indexing.index_items(game, selection)
    except NoIndex:
        indexing.index_keywords(game)
        queue_game(game)
    if store.is_untidy():
        queue_game(game)
    if selection["ruling"] or selection["section"]:
        _queue_suggestions(game)


@handler(SUGGEST_RULES, lane=Job.Lane.SLOW)
def suggest_rules(game_id: int) -> None:
    from assistant.search.nearest_rules import find_resemblances

    if (game := Game.objects.filter(pk=game_id).first()) and find_resemblances(game, SUGGESTED_AT_ONCE):
        _queue_suggestions(game)


def _queue_suggestions(game: Game) -> None:
    """After indexing, since they come from the index."""
    waiting = Job.objects.filter(name=SUGGEST_RULES, game=game, status=Job.Status.QUEUED)
    if uncited(game).exists() and not waiting.exists():
        enqueue(SUGGEST_RULES, game=game, game_id=game.pk)


@handler(CHECK_ALL, lane=Job.Lane.SLOW, every=timedelta(days=1))
def check_all() -> None:
    """Compare every index with the database, which may have been restored or edited by hand."""
    for game in Game.objects.filter(archived=False):
        queue_game(game)


def _touched_by(kind: str, ids: list[int]) -> dict[str, list[int]]:
    """Worked out now, because a deleted item is gone by the time that its job runs."""
    if kind == "section":
        sections = Section.objects.filter(pk__in=ids, edition__status=Edition.Status.PUBLISHED)
        return {"section": _ids("lineage", sections), "parents": _ids("parent__lineage", sections)}
    if kind == "preparedquestion":
        versions = [PreparedQuestion.objects.filter(pk__in=ids), PreparedQuestion.history.filter(id__in=ids)]
        return {"section": _ids("lineage", *versions)}
    if kind == "erratum":
        # Its history knows the rule or card that it was on before this change.
        errata = [Erratum.objects.filter(pk__in=ids), Erratum.history.filter(id__in=ids)]
        return {"erratum": ids, "section": _ids("lineage", *errata), "card": _ids("card", *errata)}
    if kind == "card":
        rulings = _ids("ruling", Citation.objects.filter(card__in=ids))
        return {"card": ids, "ruling": rulings, "erratum": _ids("pk", Erratum.objects.filter(card__in=ids))}
    return {kind: ids}


def _ids(column: str, *tables: QuerySet[Any]) -> list[int]:
    return sorted({value for rows in tables for value in rows.values_list(column, flat=True) if value})
