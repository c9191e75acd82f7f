"""A search mends the index that it finds missing, damaged or behind the database."""

import logging
import time
from contextlib import suppress
from functools import partial

from django.db import DatabaseError

from assistant.search import indexing, jobs
from assistant.search.stores import NoIndex, Snapshot, store_of
from corpus.models import Game
from corpus.waiting import write_aside

REPAIR_EVERY_SECONDS = 30

logger = logging.getLogger(__name__)
_repairs: dict[int, tuple[str, float]] = {}  # for each game, its stamp when one was last asked for, and when


def open_index(game: Game) -> Snapshot:
    """A missing or damaged index gets its keywords back here and now, and its vectors from a job."""
    store = store_of(game.pk)
    try:
        with suppress(NoIndex):
            return store.read()
        with store.locked(), suppress(NoIndex):
            return store.read()  # Another search was rebuilding it.
        indexing.index_keywords(game)
        request_repair(game)
        return store.read()
    except OSError as error:
        logger.error("The search index of %s cannot be rebuilt: %s", game.slug, error)
        raise NoIndex from error


def request_repair(game: Game) -> None:
    """For a search that finds the index behind the database, with no job on its way."""
    stamp, asked_at = _repairs.get(game.pk, ("", 0))
    is_due = stamp != game.stamp or time.monotonic() > asked_at + REPAIR_EVERY_SECONDS
    if is_due and not jobs.jobs_of(game).unfinished().exists():
        _repairs[game.pk] = game.stamp, time.monotonic()
        with suppress(DatabaseError):  # The search itself can go on.
            write_aside(partial(jobs.queue_game, game))
