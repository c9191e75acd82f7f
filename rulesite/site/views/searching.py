"""Search results, and suggestions while typing."""

from dataclasses import replace
from functools import partial

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.safestring import SafeString
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.lookups.search import Hit, Part, search
from assistant.lookups.suggestions import suggest
from corpus.naming import find_book
from corpus.throttling import Limit, visitor
from rulesite.site.chapters import gutter_for
from rulesite.site.game_pages import compressed_page
from rulesite.site.text.matches import matched_words
from rulesite.site.visits import Visit, parameter

HITS = 20
# A whole cafe may share one address.
SEARCHES = Limit("questions and searches", 120, 60)


@compressed_page
def results(visit: Visit) -> HttpResponse:
    query, kind, book = visit.param("q"), visit.param("kind"), visit.param("book")
    if not query:
        return visit.render("search", title=_("Search"), noindex=True)
    SEARCHES.spend(visitor(visit.request))
    scope = replace(visit.scope, book=find_book(visit.game, book)) if book else visit.table
    found = search(scope, query, HITS, [kind] if kind else None)
    words = f"{query} {found.corrected or ''}"
    kinds = [
        ("section", "rules", _("Rules")),
        ("ruling", "rulings", _("Rulings")),
        ("card", "cards", capfirst(visit.game.piece_name_plural)),
        ("term", "terms", _("Glossary")),
        ("erratum", "errata", _("Errata")),
    ]
    return visit.render(
        "search",
        title=_("Search for “%(query)s”") % {"query": query[:80]},
        noindex=True,
        query=query,
        words=words,
        kind=kind or None,
        kinds=[
            (None, _("Everything")),
            *((kind, name) for kind, has, name in kinds if has in visit.contents),
        ],
        found=found,
        hits=[
            (hit, gutter_for(part.label for part in hit.parts), _parts(visit, hit, words))
            for hit in found.results
        ],
    )


@compressed_page
def suggestions(visit: Visit) -> HttpResponse:
    return visit.render("parts/suggestions", suggestions=suggest(visit.table, visit.param("q")))


def suggest_any(request: HttpRequest) -> HttpResponseBase:
    """For the front page, whose form names the game."""
    return suggestions(request, parameter(request, "game"))


def _parts(visit: Visit, hit: Hit, words: str) -> list[tuple[Part | None, SafeString]]:
    typesetter, marks = visit.typesetter, partial(matched_words, words, languages=visit.languages)
    if hit.parts:
        return [
            (part, typesetter.passage(part.text, hit.book, part.ref, marks(part.text)))
            for part in hit.parts
            if part.text
        ]
    if hit.kind == "term":
        return [(None, typesetter.passage(hit.text, hit.book, marks=marks(hit.text)))]
    typeset = typesetter.note if hit.kind == "ruling" else typesetter.plain
    return [(None, typeset(hit.text, marks(hit.text)))]
