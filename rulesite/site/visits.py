"""One reader's request for a page of one game, and what all such pages have in common."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from assistant.lookups.games import Content, contents_of
from assistant.lookups.scope import Scope
from assistant.search.languages import Languages
from corpus.models import Book, Game
from rulesite.site import memory
from rulesite.site.text.typesetter import Typesetter


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    scope: Scope

    @property
    def game(self) -> Game:
        return self.scope.game

    @property
    def as_of(self) -> str:
        """Empty for today."""
        return self.scope.links.as_of.isoformat() if self.scope.links.as_of else ""

    @property
    def wants_fragment(self) -> bool:
        return bool(getattr(self.request, "htmx", False))

    @cached_property
    def contents(self) -> set[Content]:
        return contents_of(self.scope)

    @cached_property
    def typesetter(self) -> Typesetter:
        return Typesetter(self.scope)

    @cached_property
    def books(self) -> dict[str, Book]:
        """Those in force, by slug."""
        return {edition.book.slug: edition.book for edition in self.scope.rules.editions}

    @cached_property
    def languages(self) -> Languages:
        return Languages.of(book.language for book in self.books.values())

    @cached_property
    def optional_books(self) -> list[Book]:
        return [book for book in self.books.values() if book.is_optional]

    @cached_property
    def in_play(self) -> list[Book]:
        """The optional books that the reader has ticked: all of them, until they say otherwise."""
        ticked = memory.ticked_books(self.request)
        return [book for book in self.optional_books if ticked is None or book.slug in ticked]

    @cached_property
    def table(self) -> Scope:
        """The scope of questions and searches, which leave out the books that are not in play."""
        if self.in_play == self.optional_books:
            return self.scope
        return replace(self.scope, in_play=tuple(self.in_play))

    def param(self, name: str) -> str:
        return parameter(self.request, name)

    def url(self, name: str, *steps: object, **query: Any) -> str:
        """Of another of the game's pages, for the same day."""
        given = {key: value for key, value in ({"as_of": self.as_of} | query).items() if value}
        path = _path(name, self.game.slug, *map(str, steps))
        return f"{path}?{urlencode(given, doseq=True)}" if given else path

    def absolute(self, url: str) -> str:
        return absolute(self.request, url)

    def render(self, template: str, *, status: int = 200, **context: Any) -> HttpResponse:
        """The layout reads `title`, `description`, `tab` and `noindex` from the context."""
        context |= {
            key: self.typesetter.spelt(context[key]) for key in ("title", "description") if context.get(key)
        }
        context |= {"visit": self, "game": self.game}
        return render(self.request, f"site/{template}.html", context, status=status)


def parameter(request: HttpRequest, name: str) -> str:
    given = request.POST if request.method == "POST" and name in request.POST else request.GET
    return given.get(name, "").replace("\0", "").strip()


def absolute(request: HttpRequest, url: str) -> str:
    return (
        (settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}") + url if url[:1] == "/" else url
    )


@lru_cache(maxsize=1000)  # Every page has the same dozen links.
def _path(name: str, *steps: str) -> str:
    return reverse(f"site:{name}", args=steps)
