"""Telling apart the cards that share a name. Each one's `qualifier` is kept up whenever cards change."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import groupby
from typing import Any

from django.db.models import Count
from django.dispatch import receiver

from corpus.folding import name_key
from corpus.models import Card, Game
from corpus.signals import content_changed
from corpus.stats import label_for, written

SUBTITLES = ("subtitle", "subname", "version")
_LEVELS = ("xp", "level", "lv")  # which players give as a bare number
_GRADES = ("pitch", "tier", "rank", "stage")
_OPAQUE = re.compile(r"[\w-]{20,}")
_FEW = 500  # cards; a change to more is followed by a look at them all

Sign = Callable[[Any], str]


def is_opaque(code: str) -> bool:
    """Whether it is a database's own id, which no player knows."""
    return bool(_OPAQUE.fullmatch(code)) and len(re.findall(r"\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z]", code)) > 3


def qualifiers(cards: Sequence[Any], hidden: Collection[str] = ()) -> dict[int, str]:
    """By primary key, for cards of one name. Each gets only as much as it takes."""
    parts: dict[int, list[str]] = {card.pk: [] for card in cards}
    alike = [list(cards)]
    for name in (name for name in (*SUBTITLES, *_LEVELS, *_GRADES) if name not in hidden):
        alike = [part for group in alike for part in _split(group, _stat(name), parts)]
    for group in (group for group in alike if len(group) > 1):
        others = sorted({name for card in group for name in card.stats} - {*hidden})
        signs = [_type, _number, *map(_stat, others), lambda card: card.code[-8:], lambda card: card.code]
        _split(group, next(sign for sign in signs if _tells_all(group, sign)), parts)
    return {pk: ", ".join(found)[:200] for pk, found in parts.items()}


def details_of(card: Card, hidden: Collection[str] = ()) -> set[str]:
    """The keys of all that someone may type after its name to say which one they mean."""
    plain = {
        name: value
        for name, value in card.stats.items()
        if isinstance(value, str | int) and name not in hidden
    }
    levels = [value for name, value in plain.items() if name in (*_LEVELS, *_GRADES)]
    details = [
        *(card.qualifier, *card.qualifier.split(", "), card.code, card.type_line),
        *(value for value in plain.values() if isinstance(value, str) and not value.isdigit()),
        *(f"{word} {value}" for name, value in plain.items() for word in (name, label_for(name))),
        *(said for level in levels for said in (f"{level}", f"level {level}", f"{level} xp")),
    ]
    return {name_key(detail.replace("_", " ")) for detail in details if detail}


def meant_by(cards: Sequence[Card], detail: str, hidden: Collection[str] = ()) -> list[Card]:
    """Of cards of one name. One whose label says just that comes before those of which it is also true."""
    key = name_key(detail.replace("_", " "))
    labelled = [
        card for card in cards if card.qualifier and name_key(card.qualifier.replace("_", " ")) == key
    ]
    return labelled or [card for card in cards if key in details_of(card, hidden)]


def _stat(name: str) -> Sign:
    def sign(card: Any) -> str:
        value = card.stats.get(name)
        if isinstance(value, bool | list | dict) or len(text := written(value)) > 60:
            return ""
        is_bare = name in (*SUBTITLES, *_LEVELS) or not text
        return text if is_bare else f"{label_for(name).lower()} {text}"

    return sign


def _type(card: Any) -> str:
    return written(card.type_line) if len(card.type_line) <= 30 else ""


def _number(card: Any) -> str:
    """Not an id that was only made from its name."""
    return "" if is_opaque(card.code) or name_key(card.code).startswith(card.name_key) else card.code


def _tells_all(group: list[Any], sign: Sign) -> bool:
    return len({*filter(None, map(sign, group))}) == len(group)


def _split(group: list[Any], sign: Sign, parts: dict[int, list[str]]) -> list[list[Any]]:
    split = defaultdict(list)
    for card in group:
        split[sign(card)].append(card)
    for said, cards in split.items() if len(split) > 1 else ():
        for card in cards if said else ():
            parts[card.pk].append(said)
    return list(split.values())


@receiver(content_changed)
def _on_change(game: Game, kind: str, ids: Sequence[int], action: str, **kwargs: Any) -> None:
    if kind not in ("card", "stat"):
        return
    cards = Card.objects.filter(game=game)
    changed = cards.filter(pk__in=ids).values("name_key") if kind == "card" and len(ids) <= _FEW else None
    gone = set(ids) if (kind, action) == ("card", "deleted") else set()
    shared = cards.order_by().values("name_key").annotate(count=Count("pk")).filter(count__gt=1)
    cards.exclude(qualifier="").exclude(name_key__in=shared.values("name_key")).update(qualifier="")
    names = shared if changed is None else shared.filter(name_key__in=changed)
    hidden = set(game.stats.filter(hidden=True).values_list("name", flat=True))
    rows = cards.filter(name_key__in=names.values("name_key")).order_by("name_key", "pk")
    Card.objects.bulk_update(
        requalified([one for one in rows if one.pk not in gone], hidden), ["qualifier"], 500
    )


def requalified(cards: Sequence[Any], hidden: Collection[str] = ()) -> list[Any]:
    """Sets the qualifiers of a game's cards, given in order of name. Returns those that changed."""
    changed = []
    for _, same in groupby(cards, lambda card: card.name_key):
        found = qualifiers(group := list(same), hidden)
        counts = Counter(found.values())
        for card in group:
            # A bare name beside qualified ones would be the name of them all.
            qualifier = found[card.pk] or (_number(card) or card.code[-8:]) * (len(group) > 1)
            qualifier = qualifier if counts[found[card.pk]] == 1 else card.code
            if card.qualifier != qualifier:
                card.qualifier = qualifier
                changed.append(card)
    return changed
