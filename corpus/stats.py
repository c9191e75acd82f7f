"""How cards' stats and text boxes are shown: their labels, types and order, and which are hidden."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from corpus.models import Card, Game, Stat

BACK = "back_"  # what the names of a second side's fields start with, in a list that has no faces

_FLAVOUR = re.compile(r"flavou?r|(^|_)lore$")
_PROSE = re.compile(
    r"(^|_)(text|effect|effects|ability|abilities|description|reminder|trigger|attacks|weaknesses|resistances|"
    r"rules?|requirements?|errata|traits?|types?|subtypes?|keywords?|tags|name|subname|subtitle|title|version|link)"
    r"(_|$)"
)
_PRIVATE = re.compile(r"(^|_)(internal|private|notes?|comments?|todo|remarks?|dev|draft|hidden)(_|$)")
_FOR_PROGRAMS = re.compile(r"^(layout|double_sided)$|_(of|fixed)$|^back_link$|_options$")
_SLUG = re.compile(r"[a-z][a-z0-9]*(?:_[a-z0-9]+)*")
_ENCODED = re.compile(r"[a-z]:[\w\[{]|^(?:[a-z]{2}\.)+$")
_INITIALS = {"xp", "hp", "ap", "bp", "dp", "cmc", "atk", "def", "id", "vp", "mu"}
_FIRST = ("subname", "subtitle", "cost", "mana_cost", "level", "xp")
_SENTENCE = 4  # words


def label_for(name: str) -> str:
    """ "faction2_code" is "Faction 2", and "is_unique" is "Unique"."""
    bare = re.sub(r"^(?:is|has)_(?=.)|(?<=.)_(?:code|id)$", "", name)
    words = re.sub(r"(?<=[a-z])(?=\d)", " ", bare).replace("_", " ").split()
    words = [word.upper() if word in _INITIALS else word for word in words]
    return capfirst(" ".join(words).replace("subname", "subtitle"))[:100] or "Stat"


def inferred(name: str, values: Sequence[Any], *, is_box: bool = False) -> Stat:
    """Unsaved, and shown."""
    numbers = sum(isinstance(value, int | float) for value in values)
    if _FLAVOUR.search(name.lower()):
        kind = Stat.Kind.FLAVOUR
    elif is_box:
        kind = Stat.Kind.TEXT
    elif all(isinstance(value, bool) for value in values):
        kind = Stat.Kind.FLAG
    else:
        kind = Stat.Kind.NUMBER if 2 * numbers >= len(values) else Stat.Kind.WORD
    return Stat(name=name, label=label_for(name), kind=kind)


def is_for_readers(name: str, values: Sequence[Any]) -> bool:
    """Free text under a name that cards seldom have may be anybody's notes."""
    texts = [value for value in values if isinstance(value, str)]
    if _FLAVOUR.search(name):
        return True
    if _PRIVATE.search(name) or _FOR_PROGRAMS.search(name):
        return False
    if 2 * sum(bool(_ENCODED.search(text)) for text in texts) > len(values):
        return False
    sentences = sum(sum(word.islower() for word in text.split()) >= _SENTENCE - 1 for text in texts)
    return bool(_PROSE.search(name)) or 2 * sentences < len(values)


def found_on(cards: Iterable[Card]) -> dict[str, tuple[list[Any], bool]]:
    """By name: the values, and whether it is a text box."""
    values, boxes = defaultdict(list), set()
    for card in cards:
        for stats in (card.stats, *(face["stats"] for face in card.faces)):
            for name, value in stats.items():
                values[name].append(value)
        for name, text in card.extra_text:
            values[name].append(text)
            boxes.add(name)
    return {name: (found, name in boxes) for name, found in values.items()}


def usual_place(name: str) -> int:
    """What a card prints at its top comes first."""
    return _FIRST.index(name) if name in _FIRST else len(_FIRST)


def written(value: Any) -> str:
    """A value as people write it: "night_market" is "Night market"."""
    if isinstance(value, list):
        return ", ".join(map(written, value))
    if isinstance(value, dict):
        return ", ".join(f"{label_for(name)}: {written(value[name])}" for name in sorted(value))
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, str) and len(value) > 2 and _SLUG.fullmatch(value):
        return capfirst(value.replace("_", " "))
    return "" if value is None else str(value)


class Stats:
    """A game's. Make one for each request or job."""

    def __init__(self, game: Game) -> None:
        self.game = game

    @cached_property
    def stored(self) -> dict[str, Stat]:
        return {stat.name: stat for stat in self.game.stats.all()}

    @cached_property
    def hidden(self) -> frozenset[str]:
        return frozenset(name for name, stat in self.stored.items() if stat.hidden)

    def of(self, name: str, value: Any, *, is_box: bool = False) -> Stat:
        return self.stored.get(name) or inferred(name, [value], is_box=is_box)

    def shown(self, values: Mapping[str, Any], *, is_box: bool = False) -> list[tuple[Stat, Any]]:
        """In order, without those that are hidden or empty."""
        pairs = [(self.of(name, value, is_box=is_box), value) for name, value in values.items()]
        pairs.sort(key=lambda pair: (pair[0].pk is None, pair[0].order, "" if is_box else pair[0].name))
        return [(stat, value) for stat, value in pairs if not stat.hidden and written(value)]

    def every(self) -> list[tuple[Stat, Any]]:
        """All that the cards have, in order, each with one of its values. It reads every card."""
        found = found_on(self.game.cards.only("stats", "faces", "extra_text", "game").iterator(2000))
        unstored = [
            inferred(name, values, is_box=is_box)
            for name, (values, is_box) in sorted(found.items())
            if name not in self.stored
        ]
        last = max((stat.order for stat in self.stored.values()), default=0)
        for place, stat in enumerate(unstored, 1):
            stat.game, stat.order = self.game, last + 10 * place
        stats = [*(stat for name, stat in self.stored.items() if name in found), *unstored]
        return [(stat, found[stat.name][0][0]) for stat in stats]
