"""What state the index and the models are in. Every process imports this, so it leaves NumPy until asked."""

import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.utils import timezone

from assistant.search import jobs
from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from assistant.search.languages import Languages, languages_by_game, languages_in_use, languages_of
from corpus.errors import RulesiteError
from corpus.jobs import drain
from corpus.models import Game, Job
from corpus.progress import Progress, silent

REPORT_SECONDS = 1

Status = Literal["ready", "updating", "missing", "failed"]  # "missing" includes damaged, and mends itself


@dataclass(frozen=True)
class IndexState:
    status: Status
    passages: int
    embedded: int  # of them, how many have a vector of the game's model
    model: str  # whose vectors searches use now; empty for none
    notice: str  # why search is without a model, if it is


def index_state(game: Game) -> IndexState:
    return index_states([game])[game]


def index_states(games: Sequence[Game]) -> dict[Game, IndexState]:
    """Loads no model."""
    languages, queues = languages_by_game(games), defaultdict(list)
    indexing = Job.objects.filter(game__in=games, name__in=[jobs.INDEX_ITEMS, jobs.INDEX_GAME])
    for game_id, status in indexing.values_list("game", "status"):
        queues[game_id].append(status)
    return {game: _state(game, languages[game.pk], queues[game.pk]) for game in games}


def _state(game: Game, languages: Languages, queue: list[str]) -> IndexState:
    from assistant.search.stores import NoIndex, store_of

    store = store_of(game.pk)
    pending = sum(status != Job.Status.FAILED for status in queue)
    try:
        index = store.read()
        vectors = store.embedded(languages.embedding_model)
    except NoIndex:
        return IndexState("missing", 0, 0, "", _notice(languages))
    embedded = sum(digest in vectors for digest in index.digests.tolist())
    status: Status = "failed" if pending < len(queue) else "updating" if pending else "ready"
    return IndexState(status, len(index.entries), embedded, index.model, _notice(languages))


def statuses() -> list[Status]:
    """Of every game's index, without waiting for one that is being written."""
    from assistant.search.stores import store_of

    queue = set(
        Job.objects.filter(name__in=[jobs.INDEX_ITEMS, jobs.INDEX_GAME]).values_list("game", "status")
    )
    busy: dict[int | None, Status] = {game: "updating" for game, _ in queue}
    busy |= {game: "failed" for game, status in queue if status == Job.Status.FAILED}
    games = Game.objects.filter(archived=False).values_list("pk", flat=True)
    return [busy.get(game) or ("ready" if store_of(game).exists() else "missing") for game in games]


def is_complete(game: Game) -> bool:
    state = index_state(game)
    model = languages_of(game.pk).embedding_model
    vectors_done = state.embedded == state.passages and state.model in ("", model)
    return state.status != "missing" and (vectors_done or not settings.SEARCH_MODELS)


def catch_up(game: Game, progress: Progress = silent) -> str:
    """For a command: return once everything is searchable, with a notice if that is by keywords only."""
    from assistant.search import indexing

    queue = jobs.jobs_of(game)
    # Doing the work here, and not through the job, shows its progress. The job then finds nothing left.
    if queue.filter(name=jobs.INDEX_GAME, status=Job.Status.QUEUED).exists() or not is_complete(game):
        _follow_workers(game, progress)
        drain(queue.filter(status=Job.Status.RUNNING))
        indexing.index_game(game, progress)
    _follow_workers(game, progress)
    queue.filter(status=Job.Status.QUEUED).update(due_at=timezone.now())
    for failed in drain(queue.unfinished()):
        raise RulesiteError(f"The content is saved, but could not be indexed yet: {failed.error}")
    return model_notice(game)


def _follow_workers(game: Game, progress: Progress) -> None:
    """Wait while another process has one of the game's jobs. The index shows how far it has come."""
    held, reported = jobs.jobs_of(game).filter(status=Job.Status.RUNNING), time.monotonic()
    while held.filter(due_at__gt=timezone.now()).exists():
        if time.monotonic() >= reported + REPORT_SECONDS:
            state = index_state(game)
            if state.embedded < state.passages and not loading.failure(languages_of(game.pk).embedding_model):
                progress("Embedding passages", state.embedded, state.passages)
            else:
                progress("Indexing keywords", 0, 0)
            reported = time.monotonic()
        time.sleep(0.1)


def warm_up() -> str:
    """For a server as it starts: check each index, and load the games' models. Returns any notice."""
    jobs.check_all()
    for languages in languages_in_use():
        with suppress(ModelUnavailable):
            loading.embedder(languages.embedding_model).embed_queries(["warm"])
            loading.reranker(languages.reranker_model).score([("warm", "up")])
    return model_notice()


def keywords_only(reason: str) -> str:
    return f"Searching by keywords only, because {reason}."


def not_reranked(languages: Languages) -> str:
    """Nothing if there is meant to be no reranker."""
    reason = languages.reranker_model and loading.failure(languages.reranker_model)
    return reason and f"Results are not reranked, because {reason}."


def model_notice(game: Game | None = None) -> str:
    """Of the game's models, or of any game's."""
    return next(filter(None, map(_notice, [languages_of(game.pk)] if game else languages_in_use())), "")


def is_keywords_only() -> bool:
    """For any game."""
    return any(loading.failure(languages.embedding_model) for languages in languages_in_use())


def _notice(languages: Languages) -> str:
    reason = loading.failure(languages.embedding_model)
    return keywords_only(reason) if reason else not_reranked(languages)
