"""The first stage: a score for every passage that a search may return, from the index alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assistant.search import scoring
from assistant.search.names import Names
from assistant.search.scoring import Strategy
from assistant.search.stores import Snapshot

# In standard deviations. Most questions are about the rules, and a card or term that is meant is named.
KIND_BIAS = {"card": -1.0, "term": -0.5}
LOAN = 4.0
LOAN_TEMPERATURE = 0.5


@dataclass(frozen=True)
class Signals:
    """How like the query each of some passages is."""

    keywords: np.ndarray
    cosines: np.ndarray  # NaN without a vector


class Ranking:
    def __init__(self, index: Snapshot, rows: np.ndarray, names: Names, strategy: Strategy) -> None:
        """`rows` are the entries in force that bear on the search. Scores are in their order."""
        self.index, self.rows, self._names, self._strategy = index, rows, names, strategy
        self.kinds, self.owners = index.kinds[rows], index.owners[rows]

    def signals(self, terms: Sequence[Sequence[str]], vector: np.ndarray | None) -> Signals:
        keywords = scoring.bm25(
            self.index.counts(terms).take(self.rows, axis=1), self.index.lengths[self.rows]
        )
        cosines = np.full(len(self.rows), np.nan) if vector is None else self.index.cosines(vector)[self.rows]
        return Signals(keywords, cosines)

    def scores(self, signals: Signals) -> np.ndarray:
        """Minus infinity for a passage that nothing connects with the query."""
        scores = scoring.combined(self._strategy, signals.keywords, signals.cosines)
        scores[(signals.keywords == 0) & np.isnan(signals.cosines)] = -np.inf
        for kind, bias in KIND_BIAS.items():
            scores[self.kinds == kind] += bias
        return scores

    def loans(self, scores: np.ndarray) -> np.ndarray:
        """What each passage of a book gains because rulings on similar questions cite it."""
        lent = np.zeros(len(self.rows))
        rulings = np.flatnonzero((self.kinds == "ruling") & np.isfinite(scores))
        if not len(rulings):
            return lent
        similar: dict[int, float] = {}
        for place in rulings[scoring.best(scores[rulings], 20)]:
            similar.setdefault(int(self.owners[place]), scores[place])
        weights = np.exp((np.array(list(similar.values())) - scores.max()) / LOAN_TEMPERATURE)
        for ruling, weight in zip(similar, weights / max(weights.sum(), 1), strict=True):
            lent[self.showing(self._names.cited_rules.get(ruling, []))] += weight
        return LOAN * np.sqrt(lent)

    def showing(self, lineages: Collection[int]) -> np.ndarray:
        """The places of the passages that show any of these rules."""
        rows = {row for lineage in lineages for row in self.index.rows_of_rule.get(lineage, [])}
        places = self._places[sorted(rows)]
        return places[places >= 0]

    def owned(self, kind: str, owners: Collection[int]) -> np.ndarray:
        return (self.kinds == kind) & np.isin(self.owners, list(owners))

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.full(len(self.index.entries), -1)
        places[self.rows] = np.arange(len(self.rows))
        return places
