"""Cards with their text in force."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, prefetch_related_objects
from pydantic import BaseModel, Field

from assistant.lookups.card_facts import Face, Fact, Rewording, facts_of, rewordings_of
from assistant.lookups.card_filters import Catalogue, is_called, terms_of
from assistant.lookups.card_names import card_meant, cards_called
from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.legality import Legality, legality_of
from assistant.lookups.paging import FIRST, Listing, Window
from assistant.lookups.rulings import Ruling, describe_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from corpus import models
from corpus.folding import name_key
from rulings.card_text import TEXT
from rulings.models import Citation

MAX_RULINGS = 50
_FEW = 500  # cards with a name, which are then looked for only once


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
    label: str = Field(description="Its name, with what tells it from its namesakes.")
    type_line: str
    text: str = Field(description="With errata applied.")
    printed_text: str | None = Field(description="The wording in the card list, where errata changed it.")
    extra_text: list[TextBox]
    stats: dict[str, Any] = Field(description="By the card list's own names. `facts` has them for people.")
    facts: list[Fact] = Field(description="Its text boxes and stats, labelled and in order.")
    faces: list[Face]
    rewordings: list[Rewording] = Field(description="How later card lists have changed it, the newest first.")
    nicknames: list[str]
    printings: list[Printing]
    legality: list[Legality] = Field(description="A format with no entry is unknown, not legal.")
    errata: list[Erratum]
    rulings: list[Ruling] = Field(description="Official ones first.")
    ruling_count: int = Field(description="More than `rulings` holds if that list was cut short.")
    image_url: str | None = Field(description="Of the site's own WebP copy. Add ?size=small for a thumbnail.")
    url: str


class BriefCard(BaseModel):
    id: str
    name: str
    label: str
    type_line: str
    facts: list[Fact] = Field(description="Only those that the list is filtered or sorted by.")
    legality: list[Legality] = Field(description="Only the entries in force that limit it.")
    image_url: str | None
    url: str


@dataclass(frozen=True)
class Selection:
    card: str | None = None  # this one alone
    q: str | None = None  # words of a name or nickname
    where: Sequence[str] = ()  # each STAT:VALUE
    sort: str = ""  # a stat, after a minus for the highest first


def get_card(scope: Scope, card: str | models.Card, *, max_rulings: int = MAX_RULINGS) -> Card:
    """By id, name, nickname or the code of a printing. A shared name is `Ambiguous`."""
    return describe_cards(scope, [card_meant(scope, card)], max_rulings=max_rulings)[0]


def list_cards(scope: Scope, selection: Selection, window: Window = FIRST) -> Listing[Card]:
    count, cards = _selected(scope, selection, window)
    return Listing(count=count, results=describe_cards(scope, cards))


def list_briefly(scope: Scope, selection: Selection, window: Window = FIRST) -> Listing[BriefCard]:
    count, cards = _selected(scope, selection, window)
    return Listing(count=count, results=describe_briefly(scope, cards, selection))


def describe_briefly(scope: Scope, cards: Sequence[models.Card], selection: Selection) -> list[BriefCard]:
    asked = [*(name for name, _ in terms_of(selection.where)), selection.sort.removeprefix("-")]
    legality, brief = legality_of(scope, cards), []
    for current in scope.rules.cards(cards):
        (facts, faces), code = facts_of(scope, current), current.card.code
        facts += [fact for face in faces for fact in face.facts]
        brief.append(
            BriefCard(
                id=code,
                name=current.name,
                label=current.label,
                type_line=current.type_line,
                facts=[fact for fact in facts if any(is_called(one, fact.name, fact.label) for one in asked)],
                legality=[entry for entry in legality.get(code, []) if entry.limits],
                image_url=scope.links.card_picture(current.card),
                url=scope.links.card(code),
            )
        )
    return brief


def _selected(scope: Scope, selection: Selection, window: Window) -> tuple[int, list[models.Card]]:
    cards = scope.rules.known_cards().defer("imported")
    if selection.card:
        cards = cards.filter(pk=card_meant(scope, selection.card).pk)
    if typed := (selection.q or "").replace("\0", ""):
        words = [Q(keys__contains=word) for word in name_key(typed).split()[:10]]
        renamed = [pk for pk, one in scope.rules.renamed.items() if name_key(typed) in name_key(one.name)]
        ids = [*cards.filter(*words).order_by().values_list("pk", flat=True)[:_FEW], *renamed]
        ids = ids or [one.pk for one in cards_called(scope, typed)]
        cards = cards.filter(Q(pk__in=ids) if len(ids) < _FEW else Q(*words) | Q(pk__in=renamed))
    page = slice(window.offset, window.offset + window.limit)
    if not (selection.where or selection.sort):
        return cards.count(), list(cards[page])
    ids = Catalogue(scope).select(
        set(cards.order_by().values_list("pk", flat=True)) if selection.card or typed else None,
        selection.where,
        selection.sort,
    )
    found = cards.in_bulk(ids[page])
    return len(ids), [found[pk] for pk in ids[page]]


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
    scope.rules.load_card_errata(cards)
    return [
        _describe(scope, card, legality.get(card.code, []), rulings.get(card.pk, []), max_rulings)
        for card in cards
    ]


def _describe(
    scope: Scope, stored: models.Card, legality: list[Legality], rulings: list[Ruling], most: int
) -> Card:
    current = scope.rules.card(stored)
    card, text = current.card, current.fields[TEXT]
    facts, faces = facts_of(scope, current)
    errata = [erratum for erratum, _ in current.errata]
    for erratum in errata:
        erratum.card = card
    return Card(
        id=card.code,
        name=current.name,
        label=current.label,
        type_line=current.type_line,
        text=text.text,
        printed_text=text.printed if text.printed != text.text else None,
        extra_text=[TextBox(name=name, text=text) for name, text in current.extra_text],
        stats=current.stats,
        facts=facts,
        faces=faces,
        rewordings=rewordings_of(scope, stored),
        nicknames=card.aliases,
        printings=[
            Printing.model_validate(printing, from_attributes=True)
            for printing in stored.printings.all()
            if printing.is_known_on(scope.rules.known_day)
        ],
        legality=legality,
        errata=describe_errata(scope, errata),
        rulings=rulings[:most],
        ruling_count=len(rulings),
        image_url=scope.links.card_picture(card),
        url=scope.links.card(card.code),
    )
