"""Choosing and ordering cards by their type, set, stats and legality."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.cache import cache
from django.db.models import Q

from assistant.lookups.legality import find_format
from assistant.lookups.scope import Scope
from corpus import models
from corpus.errors import InvalidInput, NotFound
from corpus.folding import name_key
from corpus.stats import BACK, label_for, written

MAX_TERMS = 12
MOST_VALUES = 60  # of a stat that is offered as a choice

_NUMBER = r"-?\d{1,15}(?:\.\d{1,6})?"
_RANGE = re.compile(rf"({_NUMBER})?\s*\.\.\s*({_NUMBER})?")
_PARTS = re.compile(r"\s*(?:[,;]|\.(?!\d)|\s[—–/-]+\s)\s*")
_LIMITS = ("banned", "restricted", "suspended")


@dataclass(frozen=True, slots=True)
class _Row:
    pk: int
    type_line: str
    stats: list[dict[str, Any]]  # the card's own, and each face's


@dataclass(frozen=True)
class Facet:
    name: str
    label: str
    values: list[str]  # empty if there are too many to offer
    is_number: bool = False


def terms_of(where: Iterable[str]) -> list[tuple[str, str]]:
    """Commas part the terms, except where what follows is none."""
    terms: list[tuple[str, str]] = []
    for part in (part for given in where for part in given.replace("\0", "").split(",") if part.strip()):
        name, colon, value = (side.strip() for side in part.partition(":"))
        if colon and name and value:
            terms.append((name, value))
        elif terms and not colon:
            terms[-1] = terms[-1][0], f"{terms[-1][1]}, {name}"
        else:
            raise InvalidInput(f"Write a filter as STAT:VALUE, such as cost:2..4, not “{part.strip()[:60]}”.")
    if len(terms) > MAX_TERMS:
        raise InvalidInput(f"Give at most {MAX_TERMS} filters.")
    return terms


def is_called(typed: str, name: str, label: str) -> bool:
    """Of a stat. "faction" also means "Faction 2"."""
    return _key(typed) in (_key(name), _key(label), re.sub(r" \d$", "", _key(label)))


class Catalogue:
    """The cards as they read on the scope's day."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def select(self, ids: Sequence[int], where: Iterable[str], sort: str) -> list[int]:
        """`ids` are in the order of their names, which settles ties."""
        rows = [self._rows[pk] for pk in ids if pk in self._rows]
        for name, value in terms_of(where):
            rows = list(filter(self._test(name, value), rows))
        if sort:
            key = self._sort_key(sort.removeprefix("-"))
            ranked = sorted((row for row in rows if key(row)), key=key, reverse=sort.startswith("-"))
            ranked.sort(key=lambda row: key(row)[0])  # "X" comes after the numbers either way.
            rows = [*ranked, *(row for row in rows if not key(row))]
        return [row.pk for row in rows]

    def facets(self) -> list[Facet]:
        """Type, set, and then the stats that readers see."""
        return cache.get_or_set(f"facets:{self.scope.cache_key}", self._facets, 3600) or []

    def stat_names(self, typed: str) -> list[str]:
        return [name for name, label in self._labels.items() if is_called(typed, name, label)]

    def _test(self, name: str, value: str) -> Callable[[_Row], bool]:
        key = _key(name)
        if key == "type":
            return lambda row: f" {_key(value)} " in f" {_key(row.type_line)} "
        if key == "set":
            return lambda row: _key(value) in self._sets.get(row.pk, {})
        if names := self.stat_names(name):
            fits = _matcher(value)
            return lambda row: fits([one[stat] for one in row.stats for stat in names if stat in one])
        listed = self._listed(key, name, value)
        return lambda row: row.pk in listed

    def _listed(self, key: str, name: str, value: str) -> set[int]:
        """ "list:FORMAT", "status:WORD" or "WORD:FORMAT"."""
        entries = self.scope.game.legality.in_force(self.scope.day, self.scope.reader)
        own = (
            word
            for statuses in self.scope.game.formats.values_list("statuses", flat=True)
            for word in statuses
        )
        words = {_key(word): word for word in (*own, *models.Legality.Status.values)}
        if key not in (*words, "list", "status"):
            known = ["type", "set", "list", "status", *sorted({_key(one) for one in self._labels.values()})]
            raise InvalidInput(f"There is no stat “{name[:60]}”. There are: {', '.join(known[:80])}.")
        if key != "status":
            entries = entries.filter(format=self._format(value))
        word = _key(value) if key == "status" else key
        if key == "list":
            entries = entries.filter(status__in=_LIMITS)
        else:
            entries = entries.filter(
                Q(status=word.replace(" ", "_")) | Q(label__iexact=words.get(word, value))
            )
        return set(entries.values_list("card", flat=True))

    def _format(self, typed: str) -> models.Format:
        try:
            return find_format(self.scope, typed)
        except NotFound as error:
            raise InvalidInput(str(error)) from None

    def _sort_key(self, typed: str) -> Callable[[_Row], Any]:
        """Empty for a card that has none."""
        if _key(typed) == "name":
            places = {pk: place for place, pk in enumerate(self._rows, 1)}
            return lambda row: (False, places[row.pk])
        if _key(typed) == "type":
            return lambda row: row.type_line and (False, _key(row.type_line))
        if _key(typed) == "set":
            return lambda row: next(((False, name) for name in self._sets.get(row.pk, {})), ())
        if not (names := self.stat_names(typed)):
            known = ["name", "type", "set", *sorted({_key(one) for one in self._labels.values()})]
            raise InvalidInput(
                f"There is no stat “{typed[:60]}” to sort by. There are: {', '.join(known[:80])}."
            )
        return lambda row: next(
            (_rank(one[n]) for one in row.stats for n in names if one.get(n) is not None), ()
        )

    @cached_property
    def _rows(self) -> dict[int, _Row]:
        cards = models.Card.objects.readable_by(self.scope.reader).filter(game=self.scope.game)
        rows = {
            pk: _Row(pk, type_line, [stats, *(face["stats"] for face in faces)])
            for pk, type_line, stats, faces in cards.values_list("pk", "type_line", "stats", "faces")
        }
        changed = cards.filter(~Q(wordings=[]) | Q(pk__in=self.scope.game.errata.values("card")))
        for one in self.scope.rules.cards(list(changed.defer("imported"))):
            faces = [face["stats"] for face in one.card.faces]
            rows[one.card.pk] = _Row(one.card.pk, one.type_line, [one.stats, *faces])
        return rows

    @cached_property
    def _labels(self) -> dict[str, str]:
        """Of the stats that readers see, in order."""
        stats = self.scope.rules.stats
        found = {name for row in self._rows.values() for one in row.stats for name in one}
        stored = {name: one.label for name, one in stats.stored.items() if not (one.hidden or one.is_prose)}
        unstored = {name: label_for(name) for name in sorted(found - stats.stored.keys())}
        return {name: label for name, label in (stored | unstored).items() if name in found}

    @cached_property
    def _sets(self) -> dict[int, dict[str, str]]:
        """By card, the names of its sets under their keys."""
        sets: dict[int, dict[str, str]] = defaultdict(dict)
        printings = models.Printing.objects.filter(card__game=self.scope.game).exclude(set_name="")
        keys: dict[str, str] = {}
        for card, name in printings.values_list("card", "set_name"):
            sets[card][keys.get(name) or keys.setdefault(name, _key(name))] = name
        return sets

    def _facets(self) -> list[Facet]:
        rows = self._rows.values()
        types = Counter(written(row.type_line) for row in rows if row.type_line)
        if len(types) > MOST_VALUES:  # Such lines list several types, of which the commonest are offered.
            types = Counter(word for line in types.elements() for word in re.findall(r"[^\W\d]{2,}", line))
        sets = {name for own in self._sets.values() for name in own.values()}
        facets = [
            Facet("type", "Type", sorted(name for name, _ in types.most_common(MOST_VALUES))),
            Facet("set", "Set", sorted(sets, key=name_key)),
        ]
        found: dict[str, list[Any]] = defaultdict(list)
        for name, value in (pair for row in rows for one in row.stats for pair in one.items()):
            found[name] += value if isinstance(value, list) else [value]
        for name, label in self._labels.items():
            if name.startswith(BACK) or (
                re.search(r" \d$", label) and self.stat_names(label[:-2])[:1] != [name]
            ):
                continue
            distinct = {str(one): one for one in found[name] if one not in (None, "") and one is not False}
            values = {part for one in distinct.values() for part in _PARTS.split(written(one)) if part}
            is_number = all(isinstance(one, int | float) for one in distinct.values())
            offered = sorted(values, key=_rank) if len(values) <= MOST_VALUES else []
            facets.append(Facet(name, label, offered, is_number))
        return facets


def _key(text: str) -> str:
    return name_key(text.replace("_", " "))


def _number(value: Any) -> float | None:
    if isinstance(value, bool) or not re.fullmatch(_NUMBER, str(value)):
        return None
    return float(value)


def _rank(value: Any) -> tuple[bool, float, str]:
    number = _number(value)
    return number is None, number or 0, _key(written(value))


def _matcher(typed: str) -> Callable[[list[Any]], bool]:
    """Of all the values that a card has for the stat."""
    span = _RANGE.fullmatch(typed)
    if span or _number(typed) is not None:
        low, high = (span[1] or "-inf", span[2] or "inf") if span else (typed, typed)
        return lambda values: any(
            (number := _number(one)) is not None and float(low) <= number <= float(high) for one in values
        )
    key = _key(typed)
    flag = {"yes": True, "true": True, "no": False, "false": False}.get(key)

    def fits(values: list[Any]) -> bool:
        if flag is not None and all(isinstance(one, bool) for one in values):
            return any(values) == flag
        texts = [written(one) for one in values]
        return any(key == _key(part) for text in texts for part in (text, *_PARTS.split(text)))

    return fits
