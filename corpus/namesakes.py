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
from corpus.stats import BACK, Stats, label_for, written

SUBTITLES = ("subtitle", "subname", "version")
_LEVELS = ("xp", "level", "lv")  # which players give as a bare number
_GRADES = ("pitch", "tier", "rank", "stage")
_OPAQUE = re.compile(r"[\w-]{20,}")
_SERIAL = re.compile(r"\d+[a-z]?")
_UNTELLING = re.compile(rf"^{BACK}|flavou?r|limit")  # out of sight, or no part of what the card is
_SHORT = 40  # characters
_FEW = 500  # cards; a change to more is followed by a look at them all

Sign = Callable[[Any], str]


def is_opaque(code: str) -> bool:
    """Whether it is a database's own id, which no player knows."""
    return bool(_OPAQUE.fullmatch(code)) and len(re.findall(r"\d[a-zA-Z]|[a-zA-Z]\d|[a-z][A-Z]", code)) > 3


def qualifiers(cards: Sequence[Any], hidden: Collection[str] = ()) -> dict[int, str]:
    """By primary key, for several cards of one name. Each gets only as much as it takes, and none nothing."""
    parts: dict[int, list[str]] = {card.pk: [] for card in cards}
    alike = [list(cards)]
    grades = [_stat(name) for name in (*SUBTITLES, *_LEVELS, *_GRADES) if name not in hidden]
    for grade in grades:
        alike = [part for group in alike for part in _split(group, grade, parts)]
    others = _other_signs(cards, hidden)
    for group in (group for group in alike if len(group) > 1):
        if sign := next((sign for sign in others if all(_is_own(one, group, sign) for one in group)), None):
            _split(group, sign, parts)
            continue
        for card in group:
            parts[card.pk].append(_telling(card, cards, others))
    # A bare name beside qualified ones would be the name of them all.
    found = {one.pk: ", ".join(parts[one.pk]) or _telling(one, cards, [*grades, *others]) for one in cards}
    counts = Counter(name_key(said[:200]) for said in found.values())
    return {one.pk: said if counts[name_key(said := found[one.pk][:200])] == 1 else one.code for one in cards}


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


def _other_signs(cards: Sequence[Any], hidden: Collection[str]) -> list[Sign]:
    """What says most to a player comes first: words before figures."""
    is_figure = {
        name: not isinstance(value, str) or value.isdigit()
        for card in cards
        for name, value in card.stats.items()
        if name not in hidden and not _UNTELLING.search(name)
    }
    names = sorted(is_figure, key=lambda name: (is_figure[name], name))
    return [_type, _number, *(_stat(name, _SHORT) for name in names)]


def _stat(name: str, longest: int = 60) -> Sign:
    def sign(card: Any) -> str:
        value = card.stats.get(name)
        if isinstance(value, bool | list | dict) or len(text := written(value)) > longest:
            return ""
        if name in (*SUBTITLES, *_LEVELS) or not text:
            return text
        # "Night market" speaks for itself, as "3" and "X" do not.
        is_phrase = name not in _GRADES and re.search(r"[^\W\d]{3}", text)
        return text.removesuffix(".") if is_phrase else f"{label_for(name).lower()} {text}"

    return sign


def _type(card: Any) -> str:
    return written(card.type_line) if len(card.type_line) <= 30 else ""


def _number(card: Any) -> str:
    """One such as "ST01-004", which is printed on it. Not a serial, or an id that was made from its name."""
    is_untelling = is_opaque(card.code) or _SERIAL.fullmatch(card.code)
    return "" if is_untelling or name_key(card.code).startswith(card.name_key) else card.code


def _is_own(card: Any, group: Sequence[Any], sign: Sign) -> bool:
    return bool(said := sign(card)) and not any(sign(one) == said for one in group if one is not card)


def _telling(card: Any, group: Sequence[Any], signs: Sequence[Sign]) -> str:
    """The first thing that is true of it alone, or else its id."""
    said = (sign(card) for sign in signs if _is_own(card, group, sign))
    return next(said, card.code[-8:] if is_opaque(card.code) else card.code)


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
    rows = cards.filter(name_key__in=names.values("name_key")).order_by("name_key", "pk")
    staying = [one for one in rows if one.pk not in gone]
    Card.objects.bulk_update(requalified(staying, Stats(game).hidden), ["qualifier"], 500)


def requalified(cards: Sequence[Any], hidden: Collection[str] = ()) -> list[Any]:
    """Sets the qualifiers of a game's cards, given in order of name. Returns those that changed."""
    changed = []
    for _, same in groupby(cards, lambda card: card.name_key):
        found = qualifiers(group, hidden) if len(group := list(same)) > 1 else {}
        for card in group:
            if card.qualifier != found.get(card.pk, ""):
                card.qualifier = found.get(card.pk, "")
                changed.append(card)
    return changed
