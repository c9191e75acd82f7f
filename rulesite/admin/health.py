"""The state of the database, the job queue and the search indexes, as the dashboard shows it."""

from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib import messages
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.views.decorators.http import require_POST

from assistant.search.jobs import queue_game
from assistant.search.state import IndexState, index_states
from corpus.admin.pages import Tone, counted
from corpus.admin.roles import edited_game_or_404
from corpus.models import Game
from rulesite.health import WORRYING_LAG_SECONDS, check_health

_INDEX_TONES: dict[str, Tone] = {"ready": "good", "updating": "info", "missing": "warning", "failed": "bad"}


@dataclass(frozen=True)
class Reading:
    name: str
    state: str
    tone: Tone
    detail: str
    reindex_url: str = ""


def database() -> Reading:
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        size = sum(part.stat().st_size for part in (path, Path(f"{path}-wal")) if part.exists())
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            [size] = cursor.fetchone()
    return Reading("Database", "Working", "good", f"{connection.display_name}, {filesizeformat(size)}")


def queue() -> Reading:
    state = check_health().queue
    runner = "the Celery workers" if settings.REDIS_URL else "the server"
    if state is None or not state.reachable:
        return Reading(
            "Job queue", "Down", "bad", "It cannot be reached. Edits are safe, and are indexed later."
        )
    if not state.waiting:
        return Reading("Job queue", "Idle", "good", f"No lag. Jobs are run by {runner}.")
    detail = (
        f"{counted(state.waiting, 'job')} to do, with a lag of {counted(round(state.lag_seconds), 'second')}."
    )
    if state.lag_seconds >= WORRYING_LAG_SECONDS:
        return Reading("Job queue", "Behind", "warning", f"{detail} If it keeps growing, check {runner}.")
    return Reading("Job queue", "Busy", "info", detail)


def indexes(games: list[Game]) -> list[Reading]:
    return [_index(game, state) for game, state in index_states(games).items()]


def _index(game: Game, state: IndexState) -> Reading:
    meaning = state.notice or f"{state.embedded:,} can be found by meaning."
    detail = f"{counted(state.passages, 'passage')}. {meaning}"
    if state.status == "missing":
        detail = "It is built at the next search."
    url = reverse("admin:reindex", args=[game.pk])
    return Reading(
        f"Search index of {game}", state.status.capitalize(), _INDEX_TONES[state.status], detail, url
    )


@require_POST
def reindex_view(request: HttpRequest, pk: int) -> HttpResponse:
    game = edited_game_or_404(request, str(pk))
    queue_game(game)
    messages.success(request, f"The search index of {game} is being brought up to date.")
    return HttpResponseRedirect(reverse("admin:index"))
