"""What both back ends provide.

An index holds no text. It has an entry for each passage and the days on which it is in force, and, under the
digest of a wording, that wording's words and its vector. A wording that two editions share is stored once.
"""

import threading
from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import date
from functools import cached_property

import numpy as np

from assistant.search.encoders.embedding import PassageEmbedding
from assistant.search.languages import Languages
from assistant.search.lexicon import Lexicon
from assistant.search.scoring import places_of
from assistant.search.stores.entries import KINDS, Entries, Entry
from corpus.errors import RulesiteError

FORMAT = 4  # raise this when passages or words are made differently, and every index rebuilds itself
CACHED_ENTRIES = 25_000  # besides those of the largest game, at about 2 kB each


class NoIndex(RulesiteError):
    """The index is missing, damaged or in an older format."""

    code = "search_unavailable"
    status = 503

    def __init__(self) -> None:
        super().__init__(
            "The search index is being rebuilt, or cannot be written. Try again; if it lasts, check the disk."
        )


class Snapshot(ABC):
    """One generation of an index. Arrays have a row for each entry. Safe to share between threads."""

    def __init__(self, stamp: str, model: str, entries: Entries) -> None:
        self.stamp = stamp
        self.model = model  # whose vectors searches use; empty until there are any
        self.entries = entries
        kinds, *numbers = entries.numbers.T.copy()
        self.kinds = KINDS[kinds]
        self.owners, self.parts, self.digests, self.lengths, self.books, self._starts, self._ends = numbers
        self._lexicons: dict[Languages, Lexicon] = {}

    def _inherit(self, earlier: "Snapshot", new_words: Collection[str]) -> None:
        self._lexicons = {
            key: lexicon.extended(new_words) for key, lexicon in earlier._lexicons.copy().items()
        }

    def in_force(self, day: date) -> np.ndarray:
        return (self._starts <= day.toordinal()) & (day.toordinal() < self._ends)

    @cached_property
    def rows_of_rule(self) -> dict[int, list[int]]:
        rows = defaultdict(list)
        for row, lineage in self.entries.rules.tolist():
            rows[lineage].append(row)
        return dict(rows)

    def lexicon(self, languages: Languages) -> Lexicon:
        if languages not in self._lexicons:
            self._lexicons[languages] = Lexicon(self.words, languages)
        return self._lexicons[languages]

    def narrowed(self, rows: np.ndarray) -> "Snapshot":
        """One whose `counts` need be right only for these entries, which may be quicker."""
        return self

    def places_in(self, stored: np.ndarray) -> np.ndarray:
        """Where each entry's digest stands in `stored`, or -1."""
        return places_of(self.digests, stored)

    @property
    @abstractmethod
    def words(self) -> list[str]:
        """Every indexed word, sorted. Some may no longer be in any entry."""

    @abstractmethod
    def counts(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        """For each group of words, how often they occur in each entry."""

    @abstractmethod
    def cosines(self, vector: np.ndarray) -> np.ndarray:
        """NaN for an entry that has no vector yet."""

    @abstractmethod
    def tokens(self, rows: Sequence[int]) -> list[bytes]:
        """The token vectors of these entries. Empty for one that has none yet."""


class Store(ABC):
    """The index of one game. Each method is atomic, and safe between threads, processes and crashes."""

    def __init__(self, game_id: int) -> None:
        self.game_id = game_id

    def read(self) -> Snapshot:
        """The latest generation, loaded only if this process does not hold it already. Raises NoIndex."""
        with _caching:
            held = _snapshots.get(self.game_id)
        latest = self._read(held)
        with _caching:
            _snapshots[self.game_id] = latest
            _snapshots.move_to_end(self.game_id)
            while (
                sum(sizes := [len(one.entries) for one in _snapshots.values()]) - max(sizes) > CACHED_ENTRIES
            ):
                _snapshots.popitem(last=False)
        return latest

    def verify(self) -> None:
        """Raises NoIndex for damage that a copy in this process's memory hides."""
        self._read(None)

    @abstractmethod
    def exists(self) -> bool:
        """Quick: it takes no lock and loads nothing."""

    @abstractmethod
    def _read(self, held: Snapshot | None) -> Snapshot: ...

    @abstractmethod
    def locked(self) -> AbstractContextManager[object]:
        """Hold this from reading the database until `replace`, so that old text never overwrites new."""

    @abstractmethod
    def worded(self, among: Collection[int] | None = None) -> set[int]:
        """The digests whose words are stored."""

    @abstractmethod
    def embedded(self, model: str, among: Collection[int] | None = None) -> set[int]:
        """The digests that have a vector of this model."""

    @abstractmethod
    def add_words(self, words: Mapping[int, list[str]]) -> None: ...

    @abstractmethod
    def add_vectors(self, model: str, vectors: Mapping[int, PassageEmbedding]) -> None: ...

    @abstractmethod
    def replace(self, removed: Collection[Entry], added: Collection[Entry]) -> None:
        """Make a new generation. The words of `added` are stored already."""

    @abstractmethod
    def use_model(self, model: str) -> None: ...

    @abstractmethod
    def tidy(self, models: Collection[str]) -> None:
        """Give back the space of wordings that no entry has, and of the vectors of other models."""

    @abstractmethod
    def clear(self) -> None: ...

    def is_untidy(self) -> bool:
        """Whether edits have made `tidy` worth running before its daily turn."""
        return False


_snapshots: OrderedDict[int, Snapshot] = OrderedDict()
_caching = threading.Lock()
