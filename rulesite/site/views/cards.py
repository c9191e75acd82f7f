"""Cards, and where they may be played."""

from collections import Counter
from typing import Any

from django.http import HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from assistant.lookups.cards import get_card, list_cards
from assistant.lookups.errata import list_errata
from assistant.lookups.legality import list_legality
from assistant.lookups.patch_notes import list_patch_notes
from assistant.lookups.rules import preview
from corpus.models import Legality
from rulesite.site.game_pages import compressed_page
from rulesite.site.paging import Pager, window_of
from rulesite.site.visits import Visit


@compressed_page
def cards(visit: Visit) -> HttpResponse:
    window = window_of(visit, 48)
    found = list_cards(visit.scope, q=visit.param("name"), window=window)
    return visit.render(
        "cards",
        title=capfirst(visit.game.piece_name_plural),
        tab="cards",
        cards=found.results,
        shared_names={
            name for name, count in Counter(one.name for one in found.results).items() if count > 1
        },
        pager=Pager(window, found.count),
    )


@compressed_page
def card(visit: Visit, code: str) -> HttpResponse:
    found = get_card(visit.scope, code)
    stats = [(capfirst(name.replace("_", " ")), _written(value)) for name, value in found.stats.items()]
    stats = [(name, value) for name, value in stats if value]
    texts = [found.text, *(box.text for box in found.extra_text), *(value for _name, value in stats)]
    outside = [one for one in found.legality if one.status == "not_legal" and not one.effective_date]
    errata = list_errata(visit.scope, card=found.id, revoked=True).results
    return visit.render(
        "parts/card_peek" if visit.wants_fragment else "card",
        title=found.name,
        description=preview(found.text),
        tab="cards",
        card=found,
        text=visit.typesetter.card(found),
        stats=stats,
        legality=[entry for entry in found.legality if entry not in outside],
        outside=[entry.format for entry in outside],
        has_unknown=visit.game.formats.count() > len({entry.format for entry in found.legality}),
        symbols=visit.typesetter.symbols_in(*texts),
        errata=[*found.errata, *(erratum for erratum in errata if erratum.state == "revoked")],
        patch_notes=list_patch_notes(visit.scope, card=found.id).results,
    )


@compressed_page
def bans(visit: Visit) -> HttpResponse:
    window = window_of(visit, 50)
    found = list_legality(
        visit.scope,
        card=visit.param("card"),
        format=visit.param("format"),
        status=visit.param("status"),
        history=bool(visit.param("history")),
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


def _written(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_written, value))
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_written(part)}" for name, part in value.items())
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return "" if value is None else str(value)
