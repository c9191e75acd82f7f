"""Figures, icons, printed excerpts and cards' pictures. Whoever may read the rule or card may see them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response, patch_cache_control, patch_vary_headers

from assistant.lookups.excerpts import excerpt_boxes
from assistant.lookups.figures import card_picture, figure_picture, icon_picture
from assistant.lookups.games import find_editions
from assistant.lookups.links import MAX_MARKED
from assistant.lookups.sources import source_data
from corpus.actions.tokens import user_for_token
from corpus.folding import fingerprint
from corpus.throttling import Limit, visitor
from rulesite.site.game_pages import game_page
from rulesite.site.views.reading import of_book
from rulesite.site.visits import Visit

EXCERPTS = Limit("printed excerpts", 240, 60)
_YEAR = 365 * 24 * 3600


def _picture_page(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """The API gives these addresses to its clients, so their tokens count here too."""
    page = game_page(view)

    @wraps(view)
    def picture(request: HttpRequest, **steps: Any) -> HttpResponseBase:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() in ("bearer", "token") and (user := user_for_token(secret.strip())):
            request.user = user
        response = page(request, **steps)
        patch_vary_headers(response, ["Authorization"])
        return response

    return picture


@_picture_page
def figure(visit: Visit, book: str, edition: str, digest: str) -> HttpResponse:
    found = find_editions(of_book(visit, book), edition)[0]
    data = figure_picture(visit.scope, found, digest)
    return _webp(visit, digest, lambda: data, max_age=_YEAR, immutable=True)


@_picture_page
def icon(visit: Visit, digest: str) -> HttpResponse:
    data = icon_picture(visit.scope, digest)
    return _webp(visit, digest, lambda: data, max_age=_YEAR, immutable=True)


@_picture_page
def card(visit: Visit, digest: str) -> HttpResponse:
    data = card_picture(visit.scope, digest, small=visit.param("size") == "small")
    return _webp(visit, digest, lambda: data, max_age=_YEAR, immutable=True)


@_picture_page
def excerpt(visit: Visit, book: str, edition: str, uids: str) -> HttpResponse:
    found = find_editions(of_book(visit, book), edition)[0]
    boxes, words = excerpt_boxes(found, uids.split("-")), visit.param("words")[:MAX_MARKED]

    def cut() -> bytes:
        from assistant.clippings import clip  # PDFium is slow to load.

        EXCERPTS.spend(visitor(visit.request))
        return clip(source_data(found), boxes, words, found.book.language)

    return _webp(visit, fingerprint(str(found.source_id), str(boxes), words), cut, max_age=600)


def _webp(visit: Visit, tag: str, data: Callable[[], bytes], **caching: Any) -> HttpResponse:
    """No shared cache may keep it, since the game's owner may yet close the game."""
    response = get_conditional_response(visit.request, etag=f'"{tag}"')
    if response is None:
        response = HttpResponse(data(), content_type="image/webp")
    response["ETag"] = f'"{tag}"'
    patch_cache_control(response, private=True, **caching)
    return response
