"""Which pages are the same for every reader, and saying so to browsers, proxies and the site's own cache."""

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control, patch_vary_headers

from corpus.dates import today
from corpus.models import Game

PERSONAL_COOKIES = {settings.SESSION_COOKIE_NAME}
STATE_HEADER = "Rulesite-Page-State"  # for `serving.page_cache`, which takes it off again

_STATE = "stamp", "visibility", "archived"


def state_of(game: Game) -> str:
    return _with_date([getattr(game, name) for name in _STATE])


def current_state(slug: str) -> str | None:
    with connection.cursor() as cursor:  # The ORM would take longer than all the rest of a cached page.
        cursor.execute(f"SELECT {', '.join(_STATE)} FROM {Game._meta.db_table} WHERE slug = %s", [slug])
        row = cursor.fetchone()
    return row and _with_date(list(row))


def marked(request: HttpRequest, response: HttpResponse, state: str) -> HttpResponse:
    """Anyone may keep an anonymous reader's page, but must ask each time whether it holds."""
    is_shared = not (request.user.is_authenticated or "CSRF_COOKIE_NEEDS_UPDATE" in request.META)
    patch_cache_control(response, no_cache=True, **{"public" if is_shared else "private": True})
    patch_vary_headers(response, ["Cookie"])
    if is_shared:
        response[STATE_HEADER] = state
    return response


def _with_date(values: list[object]) -> str:
    stamp, visibility, archived = values
    return f"{stamp} {visibility} {bool(archived)} {today()}"
