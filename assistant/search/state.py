"""What state the index and the models are in. Every process imports this, so it leaves NumPy until asked."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from django.conf import settings
from django.utils import timezone

from assistant.search import jobs
from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable
from corpus.errors import RulesiteError
from corpus.jobs import drain
from corpus.models import Game, Job
from corpus.progress import Progress, silent

Status = Literal["ready", "updating", "missing", "failed"]  # "missing" includes damaged, and mends itself


@dataclass(frozen=True)
class IndexState:
    status: Status
    passages: int
    embedded: int  # of them, how many have a vector of the configured model
    model: str  # whose vectors searches use now; empty for none
    pending_jobs: int
    notice: str  # why search is by keywords only, if it is


def index_state(game: Game) -> IndexState:
    """Loads no model."""
    from assistant.search.stores import NoIndex, store_of

    store = store_of(game.pk)
    queue = list(jobs.jobs_of(game).values_list("status", flat=True))
    pending = sum(status != Job.Status.FAILED for status in queue)
    try:
        index = store.read()
        vectors = store.embedded(settings.SEARCH_EMBEDDING_MODEL)
    except NoIndex:
        return IndexState("missing", 0, 0, "", pending, model_notice())
    embedded = sum(digest in vectors for digest in index.digests.tolist())
    status: Status = "failed" if pending < len(queue) else "updating" if pending else "ready"
    return IndexState(status, len(index.entries), embedded, index.model, pending, model_notice())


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
    vectors_done = state.embedded == state.passages and state.model in ("", settings.SEARCH_EMBEDDING_MODEL)
    return state.status != "missing" and (vectors_done or not settings.SEARCH_MODELS)


def catch_up(game: Game, progress: Progress = silent) -> str:
    """For a command: return once everything is searchable, with a notice if that is by keywords only."""
    from assistant.search import indexing

    queue = jobs.jobs_of(game)
    # Doing the work here, and not through the job, shows its progress. The job then finds nothing left.
    if queue.filter(name=jobs.INDEX_GAME, status=Job.Status.QUEUED).exists() or not is_complete(game):
        drain(queue.filter(status=Job.Status.RUNNING))
        indexing.index_game(game, progress)
    queue.filter(status=Job.Status.QUEUED).update(due_at=timezone.now())
    for failed in drain(queue.unfinished()):
        raise RulesiteError(f"The content is saved, but could not be indexed yet: {failed.error}")
    return model_notice()


def warm_up() -> str:
    """For a server as it starts: check each index, and fetch and load the models. Returns any notice."""
    jobs.check_all()
    try:
        loading.embedder().embed_queries(["warm"])
    except ModelUnavailable as error:
        return keywords_only(str(error))
    with suppress(ModelUnavailable):
        loading.reranker().score([("warm", "up")])
    return ""


def keywords_only(reason: str) -> str:
    return f"Searching by keywords only, because {reason}."


def model_notice() -> str:
    reason = loading.failure(settings.SEARCH_EMBEDDING_MODEL)
    return keywords_only(reason) if reason else ""
