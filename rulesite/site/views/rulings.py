"""Rulings, errata and the glossary."""

from dataclasses import replace

from django.http import HttpResponse
from django.utils.translation import gettext as _

from assistant.lookups.errata import get_erratum, list_errata
from assistant.lookups.rules import preview
from assistant.lookups.rulings import get_ruling, list_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import get_term, list_terms
from corpus.errors import NotFound
from corpus.naming import find_book
from rulesite.site.game_pages import reference_page
from rulesite.site.paging import Pager, window_of
from rulesite.site.visits import Visit

MAX_HEADING = 200


@reference_page
def rulings(visit: Visit) -> HttpResponse:
    window = window_of(visit, 25)
    filters = {name: visit.param(name) for name in ("section", "card", "authority", "kind", "topic")}
    found = list_rulings(_narrowed(visit), window=window, **filters)
    topics = (
        rulings_in_force(visit.scope).filter(topic__gt="").order_by("topic").values_list("topic", flat=True)
    )
    return visit.render(
        "rulings",
        title=_("Rulings"),
        tab="rulings",
        rulings=found.results,
        topics=topics.distinct()[:200],
        is_filtered=any(filters.values()),
        pager=Pager(window, found.count),
    )


@reference_page
def ruling(visit: Visit, pk: int) -> HttpResponse:
    found = get_ruling(visit.scope, pk)
    try:
        replacement = get_ruling(visit.scope, found.superseded_by) if found.superseded_by else None
    except NotFound:  # It has been withdrawn in its turn.
        replacement = None
    return visit.render(
        "ruling",
        title=preview(found.question)
        or _("Ruling on %(subject)s") % {"subject": _subject(found.cards, visit)},
        description=preview(found.answer),
        tab="rulings",
        noindex=bool(found.superseded_by),
        ruling=found,
        is_headed=0 < len(found.question) <= MAX_HEADING,
        replacement=replacement,
    )


@reference_page
def errata(visit: Visit) -> HttpResponse:
    window = window_of(visit, 25)
    filters = {name: visit.param(name) for name in ("section", "card")}
    found = list_errata(_narrowed(visit), revoked=bool(visit.param("revoked")), window=window, **filters)
    return visit.render(
        "errata",
        title=_("Errata"),
        tab="changes",
        errata=found.results,
        is_filtered=any(filters.values()),
        pager=Pager(window, found.count),
    )


@reference_page
def erratum(visit: Visit, pk: int) -> HttpResponse:
    found = get_erratum(visit.scope, pk)
    subject = found.card or found.ref or found.cited_as or visit.game.name
    title = _("Erratum to %(subject)s") % {"subject": subject}
    return visit.render(
        "erratum", title=title, description=preview(found.after), tab="changes", erratum=found
    )


@reference_page
def terms(visit: Visit) -> HttpResponse:
    window = window_of(visit, 100)
    found = list_terms(visit.scope, q=visit.param("name"), window=window)
    pager = Pager(window, found.count)
    return visit.render("terms", title=_("Glossary"), tab="terms", terms=found.results, pager=pager)


@reference_page
def term(visit: Visit, pk: int) -> HttpResponse:
    found = get_term(visit.scope, pk)
    template = "parts/term_peek" if visit.wants_fragment else "term"
    return visit.render(
        template, title=found.name, description=preview(found.definition), tab="terms", term=found
    )


def _narrowed(visit: Visit) -> Scope:
    book = visit.param("book")
    return replace(visit.scope, book=find_book(visit.game, book)) if book else visit.scope


def _subject(cards: list[str], visit: Visit) -> str:
    return ", ".join(cards[:3]) or visit.game.name
