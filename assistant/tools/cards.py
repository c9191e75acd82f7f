"""Cards and their legality."""

import datetime
from typing import Annotated, Any, Literal

from pydantic import Field

from assistant.citations.citing import cite_card, cite_legality
from assistant.lookups import cards, legality
from assistant.lookups.card_names import card_meant, cards_called, cards_like
from assistant.lookups.paging import Window
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import MAX_REPLY, MOST_ITEMS, Compact, Limit, Offset, Reply, fitting, page_hint
from assistant.tools.rulings import Erratum, OnCard, Ruling, shown_erratum, shown_ruling
from corpus import models
from corpus.errors import NotFound

MAX_NAMES = 10
MAX_CARDS = 20
MAX_RULINGS = 10

Status = Literal["legal", "banned", "restricted", "suspended", "not_legal"]


class Legality(Compact):
    card: str = ""
    format: str
    status: Status
    effective_date: datetime.date | None = None
    state: Literal["upcoming", "past"] | None = Field(
        default=None, description="Given if it is not in force."
    )
    reason: str = ""
    source_url: str = ""


class Card(Compact):
    id: str
    name: str
    type_line: str = ""
    text: str = Field(default="", description="With errata applied.")
    extra_text: list[cards.TextBox] = []
    stats: dict[str, Any] = {}
    legality: list[Legality] = Field(default=[], description="A format with no entry is unknown, not legal.")
    errata: list[Erratum] = []
    rulings: list[Ruling] = Field(default=[], description="Official ones first.")
    url: str


class Cards(Reply):
    results: list[Card]


class Banlist(Reply):
    count: int
    results: list[Legality]


@tool("Reading the cards", needs="cards", takes=("game", "as_of"))
def get_cards(
    call: Call,
    names: Annotated[
        str | Annotated[list[str], Field(min_length=1, max_length=MAX_NAMES)],
        Field(description=f"A card's or piece's name, nickname or id, or a list of up to {MAX_NAMES}."),
    ],
) -> Cards:
    """Use this whenever a question names a card or piece: never rely on memory for its text. Returns each
    one's text in force, stats, legality, errata and rulings. A name that several share, or part of a name,
    gives them all. An unknown name is an error that suggests near ones, or a note in `more` if others
    were found.
    """
    scope = call.scope
    found: list[models.Card] = []
    misses = []
    for name in [names] if isinstance(names, str) else names:
        try:
            found += _matching(scope, name)
        except NotFound as miss:
            misses.append(miss)
    if not found:
        raise misses[0]
    found = list(dict.fromkeys(found))
    described = cards.describe_cards(scope, found[:MAX_CARDS], max_rulings=MAX_RULINGS)
    shown = fitting(_card(scope, card, MAX_REPLY // 2 // len(described)) for card in described)
    reply = Cards(results=shown, more=" ".join(map(str, misses)))
    for card, full in zip(shown, described, strict=False):
        if len(card.rulings) < full.ruling_count:
            reply.add_hint(f"list_rulings with card={card.id} has all {full.ruling_count} of its rulings.")
    if rest := [card.code for card in found[len(shown) :]]:
        reply.add_hint(
            f"There was no room for the others. Ask for them by id: {', '.join(rest[:MAX_CARDS])}."
        )
    return reply


@tool("Checking legality", needs="legality", takes=("game", "as_of"))
def list_banlist(
    call: Call,
    card: OnCard = None,
    format: Annotated[str | None, Field(description="Only this format, by name.")] = None,
    status: Annotated[Status | None, Field(description="Only entries with this status.")] = None,
    history: Annotated[bool, Field(description="Include lifted and announced entries.")] = False,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Banlist:
    """Use this for whether a card is banned, restricted or legal. Returns each card's latest entry in each
    format, bans first, with its date and reason. With no entry the status is unknown: never call it
    legal. An unknown card or format is an error that suggests near ones.
    """
    window = Window(offset, min(limit, MOST_ITEMS))
    found = legality.list_legality(
        call.scope, card=card, format=format, status=status, history=history, window=window
    )
    shown = fitting(_legality(call.scope, entry, entry.card) for entry in found.results)
    hint = page_hint(len(shown), found.count, offset, "There is no entry, so the status is unknown.")
    return Banlist(count=found.count, results=shown, more=hint)


def _matching(scope: Scope, name: str) -> list[models.Card]:
    return cards_called(scope, name) or cards_like(scope, name) or [card_meant(scope, name)]


def _card(scope: Scope, card: cards.Card, room: int) -> Card:
    return Card.of(
        card,
        legality=[_legality(scope, entry, "") for entry in card.legality],
        errata=[shown_erratum(scope, erratum) for erratum in card.errata],
        rulings=fitting((shown_ruling(scope, ruling) for ruling in card.rulings), room),
    ).citing(cite_card(scope, card))


def _legality(scope: Scope, entry: legality.Legality, card: str) -> Legality:
    shown = Legality.of(entry, card=card, state=None if entry.state == "in_force" else entry.state)
    return shown.citing(cite_legality(scope, entry))
