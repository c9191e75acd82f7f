"""Cards and their legality."""

from typing import Annotated, Literal

from pydantic import Field

from assistant.citations.citing import cite_card, cite_legality
from assistant.lookups import cards, legality
from assistant.lookups.card_facts import Fact
from assistant.lookups.card_filters import MAX_TERMS
from assistant.lookups.card_names import card_meant, cards_called, cards_like
from assistant.lookups.paging import Window
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import (
    MAX_REPLY,
    MOST_ITEMS,
    Compact,
    Limit,
    Offset,
    Reply,
    fitting,
    page_hint,
    part_of,
)
from assistant.tools.rulings import Erratum, OnCard, Ruling, shown_erratum, shown_ruling
from corpus import models
from corpus.errors import InvalidInput, NotFound
from corpus.stats import BACK

MAX_NAMES = 10
MAX_CARDS = 20
MAX_RULINGS = 10
MAX_IN_FULL = 5  # A longer list is brief, unless the caller says otherwise.


@part_of(legality.Legality, always="format status", given="card amount effective_date reason source_url")
class Legality(Compact):
    label: str = Field(default="", description="The game's own word for it, if it has one.")
    state: Literal["upcoming", "past"] | None = Field(
        default=None, description="Given if it is not in force."
    )


@part_of(cards.Face, always="name", given="type_line")
class Face(Compact):
    stats: dict[str, str] = {}


@part_of(cards.Card, always="id name url", given="type_line extra_text stats image_url")
class Card(Compact):
    label: str = Field(default="", description="What tells it from its namesakes. Call it by this.")
    text: str = Field(default="", description="With errata applied.")
    faces: list[Face] = []
    legality: list[Legality] = Field(default=[], description="A format with no entry is unknown, not legal.")
    errata: list[Erratum] = []
    rulings: list[Ruling] = Field(default=[], description="Official ones first.")


class Cards(Reply):
    count: int = Field(default=0, description="Of all that `where` selects.")
    results: list[Card]


class Banlist(Reply):
    count: int
    results: list[Legality]


@tool("Reading the cards", needs="cards", takes=("game", "as_of"))
def get_cards(
    call: Call,
    names: Annotated[
        str | Annotated[list[str], Field(min_length=1, max_length=MAX_NAMES)] | None,
        Field(description=f"A card's or piece's name, nickname or id, or a list of up to {MAX_NAMES}."),
    ] = None,
    where: Annotated[
        list[str] | None,
        Field(
            max_length=MAX_TERMS,
            description="In place of names, filters that must all hold: STAT:VALUE, STAT:2..4, type:X, "
            "set:X, list:FORMAT (on its ban list), banned:FORMAT, legal:FORMAT.",
        ),
    ] = None,
    sort: Annotated[str, Field(description="With where: a stat, after - for the highest first.")] = "",
    brief: Annotated[bool | None, Field(description="Leave out texts and rulings. Long lists do.")] = None,
    offset: Offset = 0,
) -> Cards:
    """Use this whenever a question names a card or piece: never rely on memory for its text. Returns each
    one's text in force, stats, legality, errata and rulings. A name that several share, or part of a name,
    gives them all. An unknown name or stat is an error that suggests near ones, or a note in `more` if
    others were found.
    """
    scope = call.scope
    if not (names or where or sort):
        raise InvalidInput("Give names, or where.")
    if where or sort:
        if isinstance(names, list) and len(names) > 1:
            raise InvalidInput("With where or sort, give at most one name.")
        typed = names[0] if isinstance(names, list) else names
        return _selected(scope, cards.Selection(q=typed, where=where or (), sort=sort), brief, offset)
    found: list[models.Card] = []
    misses = []
    for name in [names] if isinstance(names, str) else names or ():
        try:
            found += _matching(scope, name)
        except NotFound as miss:
            misses.append(miss)
    if not found:
        raise misses[0]
    found = list(dict.fromkeys(found))
    if brief:
        listed = cards.describe_briefly(scope, found[offset : offset + MOST_ITEMS], cards.Selection())
        shown = fitting(_brief(scope, card) for card in listed)
        hint = page_hint(len(shown), len(found), offset, "")
        return Cards(results=shown, more=" ".join([*map(str, misses), hint]).strip())
    described = cards.describe_cards(scope, found[:MAX_CARDS], max_rulings=MAX_RULINGS)
    shown = fitting(_card(scope, card, MAX_REPLY // 2 // len(described)) for card in described)
    reply = Cards(results=shown, more=" ".join(map(str, misses)))
    for card, full in zip(shown, described, strict=False):
        if len(card.rulings) < full.ruling_count:
            reply.add_hint(f"list_rulings with card={full.id} has all {full.ruling_count} of its rulings.")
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
    status: Annotated[legality.Status | None, Field(description="Only entries with this status.")] = None,
    history: Annotated[bool, Field(description="Include lifted and announced entries.")] = False,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Banlist:
    """Use this for whether a card is banned, restricted or legal. Returns each card's latest entry in each
    format, bans first, with its date and reason. With no entry the status is unknown: never call it
    legal. An unknown card or format is an error that suggests near ones.
    """
    window = Window(offset, limit)
    found = legality.list_legality(
        call.scope, card=card, format=format, status=status, history=history, window=window
    )
    shown = fitting(_legality(call.scope, entry, entry.card_label) for entry in found.results)
    hint = page_hint(len(shown), found.count, offset, "There is no entry, so the status is unknown.")
    return Banlist(count=found.count, results=shown, more=hint)


def _matching(scope: Scope, name: str) -> list[models.Card]:
    return cards_called(scope, name) or cards_like(scope, name) or [card_meant(scope, name)]


def _selected(scope: Scope, selection: cards.Selection, brief: bool | None, offset: int) -> Cards:
    listed = cards.list_briefly(scope, selection, Window(offset, MOST_ITEMS))
    if brief or (brief is None and listed.count > MAX_IN_FULL):
        shown = fitting(_brief(scope, card) for card in listed.results)
    else:
        full = cards.list_cards(scope, selection, Window(offset, MAX_CARDS)).results
        shown = fitting(_card(scope, card, MAX_REPLY // 2 // len(full)) for card in full)
    hint = page_hint(len(shown), listed.count, offset, "No card fits all of these filters.")
    return Cards(count=listed.count, results=shown, more=hint)


def _brief(scope: Scope, card: cards.BriefCard) -> Card:
    return Card.of(
        card,
        label="" if card.label == card.name else card.label,
        stats=_by_label(card.facts),
        legality=[_legality(scope, entry, "") for entry in card.legality],
        image_url=None,
    )


def _by_label(facts: list[Fact]) -> dict[str, str]:
    return {fact.label: fact.value for fact in facts}


def _card(scope: Scope, card: cards.Card, room: int) -> Card:
    return Card.of(
        card,
        label="" if card.label == card.name else card.label,
        faces=[
            Face.of(face, stats=_by_label(face.facts))
            for face in card.faces
            if face.facts and not face.facts[0].name.startswith(BACK)
        ],
        legality=[_legality(scope, entry, "") for entry in card.legality],
        errata=[shown_erratum(scope, erratum) for erratum in card.errata],
        rulings=fitting((shown_ruling(scope, ruling) for ruling in card.rulings), room),
    ).citing(cite_card(scope, card))


def _legality(scope: Scope, entry: legality.Legality, card: str) -> Legality:
    label = "" if entry.label == entry.status.replace("_", " ") else entry.label
    shown = Legality.of(
        entry, card=card, label=label, state=None if entry.state == "in_force" else entry.state
    )
    return shown.citing(cite_legality(scope, entry))
