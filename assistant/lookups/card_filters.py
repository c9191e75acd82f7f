"""Choosing and ordering cards by their type, set, stats and legality."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from django.db.models import Q

from assistant.lookups.card_table import SET, TYPE, table_of
from assistant.lookups.legality import find_format
from assistant.lookups.scope import Scope
from corpus import models
from corpus.errors import InvalidInput, NotFound
from corpus.folding import name_key
from corpus.models.legality import LIMITS
from corpus.stats import BACK, label_for, written

MAX_TERMS = 12
MOST_VALUES = 60  # of a stat that is offered as a choice

_NUMBER = r"-?\d{1,15}(?:\.\d{1,6})?"
_RANGE = re.compile(rf"({_NUMBER})?\s*\.\.\s*({_NUMBER})?")
_PARTS = re.compile(r"\s*(?:[,;]|\.(?!\d)|\s[—–/-]+\s|(?<=[^\W\d]{2})/(?=[^\W\d]{2}))\s*")
_COMPARED = re.compile(r"([<>]=?|[≤≥])\s*(.*)", re.DOTALL)
_COMPARISONS = {"<": operator.lt, "<=": operator.le, "≤": operator.le}
_COMPARISONS |= {">": operator.gt, ">=": operator.ge, "≥": operator.ge}
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}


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
        self.scope, self._table = scope, table_of(scope)

    def select(self, among: set[int] | None, where: Iterable[str], sort: str) -> list[int]:
        """The order of their names settles ties."""
        for name, value in terms_of(where):
            found = self._having(name, value)
            among = found if among is None else among & found
        ids = [pk for pk in self._table.order if among is None or pk in among]
        is_falling, name = sort.startswith("-"), sort.removeprefix("-")
        if _key(name) in ("", "name"):
            return ids[::-1] if is_falling else ids
        places: dict[int, int] = {}
        values = sorted(
            self._cells(self._sorted_by(name)), key=lambda cell: _rank(cell[0]), reverse=is_falling
        )
        values.sort(key=lambda cell: _rank(cell[0])[0])  # "X" comes after the numbers either way.
        for place, (_, cards) in reversed(list(enumerate(values))):
            places |= dict.fromkeys(cards if among is None else cards & among, place)
        return sorted(ids, key=lambda pk: places.get(pk, len(values)))

    def facets(self) -> list[Facet]:
        """Type, set, and then the stats that readers see."""
        types = Counter({written(line): len(cards) for line, cards in self._cells([TYPE])})
        if len(types) > MOST_VALUES:  # Such lines list several types, of which the commonest are offered.
            lines, types = types, Counter()
            for line, count in lines.items():
                types.update(dict.fromkeys(re.findall(r"[^\W\d]{2,}", line), count))
        facets = [
            Facet("type", "Type", sorted(name for name, _ in types.most_common(MOST_VALUES))),
            Facet("set", "Set", sorted((str(name) for name, _ in self._cells([SET])), key=str.casefold)),
        ]
        for name, label in self._labels.items():
            is_second = re.search(r" \d$", label) and self.stat_names(label[:-2])[:1] != [name]
            if not (name.startswith(BACK) or is_second):
                distinct = self._table.columns[name]
                values = {
                    part for one in islice(distinct, 2000) for part in _PARTS.split(written(one)) if part
                }
                offered = sorted(values, key=_rank) if len(values) <= MOST_VALUES else []
                facets.append(
                    Facet(name, label, offered, all(isinstance(one, int | float) for one in distinct))
                )
        return facets

    def meaning(self, term: str) -> tuple[str, str]:
        """The same for two ways of writing one filter."""
        name, _, value = (side.strip() for side in term.partition(":"))
        stats = [] if _key(name) in ("type", "set") else self.stat_names(name)
        if not stats and _key(name) in ("list", "legal", *LIMITS):
            with suppress(NotFound):
                value = find_format(self.scope, value).slug
        return stats[0] if stats else _key(name), _key(value) if value[:1].isalpha() else value

    def stat_names(self, typed: str) -> list[str]:
        return [name for name, label in self._labels.items() if is_called(typed, name, label)]

    def _cells(self, names: list[str]) -> list[tuple[Any, frozenset[int]]]:
        return [cell for name in names for cell in self._table.columns.get(name, {}).items()]

    def _having(self, name: str, typed: str) -> set[int]:
        def those(names: list[str], fits: Callable[[Any], bool]) -> set[int]:
            return set().union(*(cards for value, cards in self._cells(names) if fits(value)))

        key, wanted = _key(name), _key(typed)
        if key == "type":
            return those([TYPE], lambda line: f" {wanted} " in f" {_key(line)} ")
        if key == "set":
            return those([SET], lambda one: wanted == _key(one))
        if not (names := self.stat_names(name)):
            return self._listed(key, name, typed)
        yes = written(True)
        if {value for value, _ in self._cells(names)} <= {yes, written(False)} and wanted in _FLAGS:
            flagged = those(names, lambda value: value == yes)
            return flagged if _FLAGS[wanted] else set(self._table.order) - flagged
        return those(names, _matcher(typed))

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
            entries = entries.filter(status__in=LIMITS)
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

    def _sorted_by(self, typed: str) -> list[str]:
        if names := {"type": [TYPE], "set": [SET]}.get(_key(typed)) or self.stat_names(typed):
            return names
        known = ["name", "type", "set", *sorted({_key(one) for one in self._labels.values()})]
        raise InvalidInput(f"There is no stat “{typed[:60]}” to sort by. There are: {', '.join(known[:80])}.")

    @cached_property
    def _labels(self) -> dict[str, str]:
        """Of the stats that readers see, in order."""
        stats, found = self.scope.rules.stats, self._table.columns.keys() - {TYPE, SET}
        stored = {name: one.label for name, one in stats.stored.items() if not (one.hidden or one.is_prose)}
        unstored = {name: label_for(name) for name in sorted(found - stats.stored.keys())}
        return {name: label for name, label in (stored | unstored).items() if name in found}


def _key(text: str) -> str:
    return name_key(text.replace("_", " "))


def _number(value: Any) -> float | None:
    if isinstance(value, bool) or not re.fullmatch(_NUMBER, str(value)):
        return None
    return float(value)


def _rank(value: Any) -> tuple[bool, float, str]:
    number = _number(value)
    return number is None, number or 0, _key(written(value))


def _matcher(typed: str) -> Callable[[Any], bool]:
    if (compared := _COMPARED.fullmatch(typed)) and not typed.endswith(">"):  # "<Guard>" is a value.
        holds, bound = _COMPARISONS[compared[1]], _number(compared[2])
        if bound is None:
            raise InvalidInput(f"Compare with a number, such as cost:>2, not “{typed[:60]}”.")
        return lambda value: (number := _number(value)) is not None and holds(number, bound)
    span, key = _RANGE.fullmatch(typed), _key(typed)
    if span or _number(typed) is not None:
        low, high = (span[1] or "-inf", span[2] or "inf") if span else (typed, typed)
        return lambda value: (number := _number(value)) is not None and float(low) <= number <= float(high)
    return lambda value: any(key == _key(part) for part in (written(value), *_PARTS.split(written(value))))
