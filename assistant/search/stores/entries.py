"""An index's entries, as columns of numbers, so that changing a few of very many costs little."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

KINDS = np.array(
    ["card", "erratum", "question", "ruling", "section", "term"]
)  # Entries sort by their place here.
_CODES = {str(kind): code for code, kind in enumerate(KINDS)}


class Entry(NamedTuple):
    """A passage, or, of the kind "question", a prepared question with the owner and part of its passage."""

    kind: str
    owner: int  # the item's id; for sections, the lineage of the one that heads the passage
    part: int  # its place among the owner's passages
    digest: int
    length: int  # in words
    book: int  # 0 for what belongs to no book
    start: int  # the first day in force, as an ordinal
    end: int  # the first day out of force
    rules: tuple[int, ...]  # the lineages whose text it shows


class Entries:
    """`numbers` has a row for each entry, in order. `rules` has pairs of a row and a lineage, in order."""

    def __init__(self, numbers: np.ndarray, rules: np.ndarray) -> None:
        self.numbers, self.rules = numbers, rules

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Entries":
        entries = list(entries)
        numbers = np.array([(_CODES[entry.kind], *entry[1:8]) for entry in entries], np.int64)
        rules = np.array([(row, rule) for row, entry in enumerate(entries) for rule in entry.rules], np.int64)
        return cls(numbers.reshape(-1, 8), rules.reshape(-1, 2))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, row: int) -> Entry:
        kind, *numbers = self.numbers[row].tolist()
        first, last = np.searchsorted(self.rules[:, 0], [row, row + 1])
        return Entry._make((str(KINDS[kind]), *numbers, tuple(self.rules[first:last, 1].tolist())))

    def __iter__(self) -> Iterator[Entry]:
        kinds, rules = KINDS.tolist(), dict[int, tuple[int, ...]]()
        for row, rule in self.rules.tolist():
            rules[row] = (*rules.get(row, ()), rule)
        for row, numbers in enumerate(map(np.ndarray.tolist, self.numbers)):
            yield Entry._make((kinds[numbers[0]], *numbers[1:], rules.get(row, ())))

    def owned(self, owners: Mapping[str, Collection[int]]) -> set[Entry]:
        """`owners` are by kind."""
        kinds, ids = self.numbers[:, 0], self.numbers[:, 1]
        found = (
            np.flatnonzero((kinds == _CODES[kind]) & np.isin(ids, [*some]))
            for kind, some in owners.items()
            if some
        )
        return {self[row] for rows in found for row in rows.tolist()}

    def changed(self, removed: Collection[Entry], added: Collection[Entry]) -> "Entries":
        gone, new = {*removed, *added}, Entries.of(added)
        kept = np.ones(len(self) + len(new), bool)
        for row in np.flatnonzero(np.isin(self.numbers[:, 3], [entry.digest for entry in gone])).tolist():
            kept[row] = self[row] not in gone
        numbers = np.concatenate([self.numbers, new.numbers])
        rules = np.concatenate([self.rules, new.rules + np.array([len(self), 0])])
        return Entries(numbers, rules).sorted(kept)

    def sorted(self, kept: np.ndarray | None = None) -> "Entries":
        order = np.lexsort(self.numbers[:, [6, 3, 2, 1, 0]].T)
        order = order if kept is None else order[kept[order]]
        places = np.full(len(self), -1)
        places[order] = np.arange(len(order))
        rules = np.column_stack([places[self.rules[:, 0]], self.rules[:, 1]])
        rules = rules[rules[:, 0] >= 0]
        return Entries(self.numbers[order], rules[np.argsort(rules[:, 0], kind="stable")])
