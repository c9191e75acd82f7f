"""What a browser remembers for its reader: the last game, and the books in play in each game."""

from urllib.parse import quote, unquote

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.urls import reverse

from corpus.models import Game

_YEAR = 365 * 24 * 3600
_MAX_COOKIE = 3000


def last_game(request: HttpRequest) -> str:
    return unquote(request.COOKIES.get("game", "")).replace("\0", "")


def ticked_books(request: HttpRequest) -> list[str] | None:
    """The slugs of the optional books in play. None if the reader has never said."""
    for given in (request.POST, request.GET):
        if "books" in given:
            return given.getlist("books")
    return unquote(request.COOKIES["books"]).split(",") if "books" in request.COOKIES else None


def is_choosing_books(request: HttpRequest) -> bool:
    """By their own form. The books in a link hold for that page alone, since it may be a friend's."""
    return "books" in request.GET and "remember" in request.GET


def remember(request: HttpRequest, response: HttpResponseBase, game: Game) -> None:
    if last_game(request) != game.slug:
        _keep(response, "game", game.slug, "/")
    if is_choosing_books(request):
        ticked = ",".join(["", *filter(None, request.GET.getlist("books"))])
        _keep(response, "books", ticked or ",", reverse("site:game", args=[game.slug]))


def _keep(response: HttpResponseBase, name: str, value: str, path: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        name, quote(value)[:_MAX_COOKIE], _YEAR, path=path, secure=secure, httponly=True, samesite="Lax"
    )
