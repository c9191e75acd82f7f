"""Wrapping a view as a page of a game, which shows its failures as pages too."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import patch_cache_control, patch_vary_headers
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page

from assistant.lookups.scope import open_scope
from corpus.errors import NotFound, RulesiteError
from corpus.models import Game
from rulesite.site import memory, sharing
from rulesite.site.problems import problem_page
from rulesite.site.visits import Visit, parameter


def game_page(
    view: Callable[..., HttpResponseBase], *, is_kept: bool = False
) -> Callable[..., HttpResponseBase]:
    """Opens the game for this reader, or says that there is none, and shows any failure as a page."""

    @wraps(view)
    def page(request: HttpRequest, game: str, **steps: Any) -> HttpResponseBase:
        visit, state = None, ""
        try:
            visit = Visit(request, open_scope(game, reader=request.user))
            if as_of := parameter(request, "as_of"):
                visit = Visit(request, open_scope(game, reader=request.user, as_of=as_of))
            state = sharing.state_of(visit.game)
            if "\0" in request.path:
                raise NotFound(_("There is no such page."))
            response = view(visit, **steps)
        except RulesiteError as error:
            response = problem_page(request, error, visit)
        patch_vary_headers(response, ["HX-Request"])
        if visit and visit.game.visibility != Game.Visibility.PUBLIC:
            response["X-Robots-Tag"] = "noindex, nofollow"
        if is_kept and response.status_code == 200 and isinstance(response, HttpResponse):
            return sharing.marked(request, response, state)
        if visit:
            memory.remember(request, response, visit.game)
        if "Cache-Control" not in response:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return page


def compressed_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A `game_page` that is neither a picture nor a stream."""
    return gzip_page(conditional_page(game_page(view)))


def reference_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """A `compressed_page` that depends only on its address, the game's content and the date."""
    return gzip_page(conditional_page(game_page(view, is_kept=True)))
