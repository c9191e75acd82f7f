"""Cards, and where they may be played."""

import re
from dataclasses import dataclass

from django.http import HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.lookups.card_filters import Catalogue
from assistant.lookups.card_names import card_meant
from assistant.lookups.cards import Card, Selection, get_card, list_cards
from assistant.lookups.errata import list_errata
from assistant.lookups.legality import list_legality
from assistant.lookups.list_versions import list_versions
from assistant.lookups.paging import Listing
from assistant.lookups.patch_notes import list_patch_notes
from assistant.lookups.rules import preview
from corpus.errors import InvalidInput
from corpus.folding import name_key
from corpus.models import Legality
from corpus.models.legality import LIMITS
from corpus.namesakes import is_opaque
from corpus.stats import written
from rulesite.site.game_pages import reference_page
from rulesite.site.paging import Pager, window_of
from rulesite.site.visits import Visit
from rulesite.site.wording import WORDS

_FIRST_CHOICES = 7
_MOST_ADDED = 20  # entries of each version, where all formats are shown


@dataclass(frozen=True)
class _Choice:
    label: str
    options: list[tuple[str, str]]  # a filter, and what readers see


@reference_page
def cards(visit: Visit) -> HttpResponse:
    window, catalogue = window_of(visit, 48), Catalogue(visit.scope)
    where = [term.strip() for term in visit.request.GET.getlist("where") if term.strip()]
    selection, problem = Selection(q=visit.param("name"), where=where, sort=visit.param("sort")), ""
    try:
        found = list_cards(visit.scope, selection, window)
    except InvalidInput as error:
        found, problem = Listing(count=0, results=[]), str(error)
    facets = catalogue.facets()
    choices = [_Choice(one.label, [(f"{one.name}:{value}", value) for value in one.values]) for one in facets]
    choices.insert(2, _Choice(_("Legality"), _legality_options(visit)))
    choices = [choice for choice in choices if choice.options]
    offered = {term for choice in choices for term, _label in choice.options}
    where = [term if term in offered or problem else _as_offered(catalogue, term, choices) for term in where]
    is_filtered = bool(where or selection.sort)
    return visit.render(
        "cards",
        status=400 if problem else 200,
        title=capfirst(visit.game.piece_name_plural),
        tab="cards",
        noindex=is_filtered,
        cards=found.results,
        choices=choices[:_FIRST_CHOICES],
        more_choices=(more := choices[_FIRST_CHOICES:]),
        has_more=any(term in where for choice in more for term, _label in choice.options),
        where=where,
        typed=", ".join(term for term in where if term not in offered),
        facets=facets,
        is_filtered=is_filtered,
        problem=problem,
        pager=Pager(window, found.count),
    )


def _as_offered(catalogue: Catalogue, typed: str, choices: list[_Choice]) -> str:
    """The choice that means the same, if there is one."""
    name, value = catalogue.meaning(typed)
    options = (term for choice in choices for term, _label in choice.options)
    of_that_name = (term for term in options if term.partition(":")[0] == name)
    return next((term for term in of_that_name if catalogue.meaning(term)[1] == value), typed)


def _legality_options(visit: Visit) -> list[tuple[str, str]]:
    scope, options = visit.scope, []
    used = scope.game.legality.known_on(scope.day, scope.reader).values_list("format", "status").distinct()
    pairs = set(used)
    for one in scope.game.formats.all():
        limits = [status for status in LIMITS if (one.pk, status) in pairs]
        options += [(f"list:{one.slug}", _("%(format)s: on the list") % {"format": one.name})] * bool(limits)
        statuses = [*limits, *["legal"] * ((one.pk, "not_legal") in pairs)]
        options += [(f"{status}:{one.slug}", f"{one.name}: {WORDS[status].lower()}") for status in statuses]
    return options


@reference_page
def card(visit: Visit, code: str) -> HttpResponse:
    stored = card_meant(visit.scope, code)
    found = get_card(visit.scope, stored)
    facts = [*found.facts, *(fact for face in found.faces for fact in face.facts)]
    texts = [found.text, *(fact.value for fact in facts)]
    namesakes = visit.scope.rules.known_cards().filter(name_key=name_key(found.name)).exclude(code=found.id)
    outside = [one for one in found.legality if one.status == "not_legal" and not one.effective_date]
    has_errata = visit.scope.rules.errata_on(stored)
    errata = list_errata(visit.scope, card=stored, revoked=True).results if has_errata else []
    return visit.render(
        "parts/card_peek" if visit.wants_fragment else "card",
        title=found.label,
        description=preview(found.text),
        tab="cards",
        card=found,
        text=visit.typesetter.card(found),
        printings=_printings(found),
        namesakes=namesakes.only("name", "code", "qualifier", "game").order_by("qualifier")[:12],
        legality=[entry for entry in found.legality if entry not in outside],
        outside=[entry.format for entry in outside],
        has_unknown=visit.game.formats.count() > len({entry.format for entry in found.legality}),
        symbols=visit.typesetter.symbols_in(*texts),
        errata=[*found.errata, *(erratum for erratum in errata if erratum.state == "revoked")],
        patch_notes=list_patch_notes(visit.scope, card=stored).results,
    )


def _printings(card: Card) -> list[list[str]]:
    """Each one's set, number and rarity, without a database's own id."""
    shown = []
    for one in card.printings:
        name = one.set_name.upper() if re.fullmatch(r"[a-z\d]{2,6}", one.set_name) else written(one.set_name)
        is_telling = not is_opaque(one.code) and (bool(name) or one.code != card.id)
        parts = name, one.number or one.code * is_telling, capfirst(one.rarity)
        shown.append(list(dict.fromkeys(filter(None, parts))))
    return list(filter(None, shown))


@reference_page
def bans(visit: Visit) -> HttpResponse:
    window = window_of(visit, 50)
    found = list_legality(
        visit.scope,
        card=visit.param("card"),
        format=visit.param("format"),
        status=visit.param("status"),
        history=bool(visit.param("history")),
        announced=True,
        window=window,
    )
    return visit.render(
        "bans",
        title=_("Bans and legality"),
        tab="changes",
        entries=found.results,
        formats=visit.game.formats.all(),
        statuses=Legality.Status.values,
        pager=Pager(window, found.count),
    )


@reference_page
def ban_versions(visit: Visit) -> HttpResponse:
    window, format = window_of(visit, 12), visit.param("format")
    found = list_versions(
        visit.scope, format=format, most_added=None if format else _MOST_ADDED, window=window
    )
    return visit.render(
        "ban_versions",
        title=_("Versions of the ban list"),
        tab="changes",
        versions=found.results,
        formats=visit.game.formats.all(),
        pager=Pager(window, found.count),
    )
