"""A passage's second score: how like the query its prepared questions are."""

from typing import NamedTuple

import numpy as np

from assistant.search import scoring
from assistant.search.scoring import Strategy
from assistant.search.stores import Snapshot

WEIGHT = 2.0  # against 1 for the passage's own text


class Nearest(NamedTuple):
    """The prepared question of a passage that is most like the query."""

    digest: int
    cosine: float


class PreparedQuestions:
    """Those of the passages in `rows`. A place is a position among these."""

    def __init__(self, index: Snapshot, in_force: np.ndarray, rows: np.ndarray) -> None:
        self._index, self._passages = index, rows
        sections = np.flatnonzero(index.kinds[rows] == "section")
        questions = np.flatnonzero(in_force & (index.kinds == "question"))
        keys = index.owners << 32 | index.parts
        found = scoring.places_of(keys[questions], keys[rows[sections]])
        self._rows, self._places = questions[found >= 0], sections[found[found >= 0]]
        self._coverage = len(np.unique(self._places)) / max(len(sections), 1)
        self._cosines = np.full(len(self._rows), np.nan)

    def added_to(
        self, own: np.ndarray, strategy: Strategy, counts: np.ndarray, cosines: np.ndarray
    ) -> np.ndarray:
        """The passages' `own` scores with the second. `counts` and `cosines` are of the whole index.

        A passage's text counts among its questions, so one that has few or none is not held back.
        """
        if not len(self._rows):
            return own
        self._cosines, nearest = cosines[self._rows], cosines[self._passages]
        np.fmax.at(nearest, self._places, self._cosines)
        size, lengths = len(own), self._index.lengths
        asked = [np.bincount(self._places, row[self._rows], size) for row in (lengths, *counts)]
        keywords = np.maximum(
            scoring.bm25(np.array(asked)[1:], asked[0]),
            scoring.bm25(counts.take(self._passages, axis=1), lengths[self._passages]),
        )
        second = scoring.combined(strategy, keywords, nearest)
        # Two scores that agree are surer than one, so the later steps have less say in a prepared game.
        scale = (1 + WEIGHT * self._coverage) / (1 + WEIGHT)
        return scale * (np.where(np.isinf(own) & np.isfinite(second), 0, own) + WEIGHT * second)

    def nearest(self, place: int) -> Nearest | None:
        found = np.flatnonzero((self._places == place) & ~np.isnan(self._cosines))
        if not len(found):
            return None
        best = found[self._cosines[found].argmax()]
        return Nearest(int(self._index.digests[self._rows[best]]), float(self._cosines[best]))

    def at_least(self, cosine: float) -> list[Nearest]:
        """The questions that are this like the query, the nearest first."""
        found = np.flatnonzero(self._cosines >= cosine)
        digests = self._index.digests[self._rows[found]].tolist()
        return sorted(map(Nearest, digests, self._cosines[found].tolist()), key=lambda one: -one.cosine)
