"""Cards with their text in force."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from pydantic import BaseModel, Field

from assistant.lookups.card_names import card_meant
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.legality import Legality, legality_of
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rulings import Ruling, describe_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from corpus import models
from corpus.folding import name_key
from rulings.card_text import TEXT, CardInForce
from rulings.models import Citation

MAX_RULINGS = 50


class Printing(BaseModel):
    code: str
    set_name: str
    number: str
    rarity: str


class TextBox(BaseModel):
    name: str
    text: str


class Card(BaseModel):
    id: str
    name: str
    type_line: str
    text: str = Field(description="With errata applied.")
    printed_text: str | None = Field(description="The wording in the card list, where errata changed it.")
    extra_text: list[TextBox]
    stats: dict[str, Any]
    nicknames: list[str]
    printings: list[Printing]
    legality: list[Legality] = Field(description="A format with no entry is unknown, not legal.")
    errata: list[Erratum]
    rulings: list[Ruling] = Field(description="Official ones first.")
    ruling_count: int = Field(description="More than `rulings` holds if that list was cut short.")
    image_url: str | None = Field(description="Of the site's own WebP copy. Add ?size=small for a thumbnail.")
    url: str


def get_card(scope: Scope, card: str, *, max_rulings: int = MAX_RULINGS) -> Card:
    """By id, name, nickname or the code of a printing. A shared name is `Ambiguous`."""
    return describe_cards(scope, [card_meant(scope, card)], max_rulings=max_rulings)[0]


def list_cards(
    scope: Scope, *, card: str | None = None, q: str | None = None, window: Window = FIRST
) -> Listing[Card]:
    """By name. `card` picks one; `q` keeps those with these words in a name or nickname."""
    cards = models.Card.objects.readable_by(scope.reader).filter(game=scope.game).defer("imported")
    if card:
        cards = cards.filter(pk=card_meant(scope, card).pk)
    for word in name_key((q or "").replace("\0", "")).split()[:10]:
        cards = cards.filter(keys__contains=word)
    return listing(cards, window, lambda rows: describe_cards(scope, rows))


def describe_cards(
    scope: Scope, cards: Sequence[models.Card], *, max_rulings: int = MAX_RULINGS
) -> list[Card]:
    prefetch_related_objects(cards, "printings")
    legality = legality_of(scope, cards)
    rows = list(
        rulings_in_force(scope).filter(pk__in=Citation.objects.filter(card__in=cards).values("ruling"))
    )
    rulings: dict[int | None, list[Ruling]] = {}
    for row, ruling in zip(rows, describe_rulings(scope, rows), strict=True):
        for card_id in {citation.card_id for citation in row.citations.all()}:
            rulings.setdefault(card_id, []).append(ruling)
    return [
        _describe(
            scope, current, legality.get(current.card.code, []), rulings.get(current.card.pk, []), max_rulings
        )
        for current in scope.rules.cards(cards)
    ]


def _describe(
    scope: Scope, current: CardInForce, legality: list[Legality], rulings: list[Ruling], most: int
) -> Card:
    card, text = current.card, current.fields[TEXT]
    errata = [erratum for erratum, _ in current.errata]
    for erratum in errata:
        erratum.card = card
    return Card(
        id=card.code,
        name=current.name,
        type_line=current.type_line,
        text=text.text,
        printed_text=text.printed if text.printed != text.text else None,
        extra_text=[TextBox(name=name, text=text) for name, text in current.extra_text],
        stats=current.stats,
        nicknames=card.aliases,
        printings=[
            Printing.model_validate(printing, from_attributes=True) for printing in card.printings.all()
        ],
        legality=legality,
        errata=describe_errata(scope, errata),
        rulings=rulings[:most],
        ruling_count=len(rulings),
        image_url=scope.links.card_picture(card),
        url=scope.links.card(card.code),
    )
