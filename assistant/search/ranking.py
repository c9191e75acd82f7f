"""A score for every passage that a search may return, from the index alone.

Scores are in points: standard deviations of the blend of keywords and meaning over the passages searched.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assistant.search import scoring
from assistant.search.encoders.embedding import QueryEmbedding
from assistant.search.languages import Languages
from assistant.search.prepared import PreparedQuestions
from assistant.search.scoring import Strategy
from assistant.search.stores import Snapshot
from assistant.search.words import words_of

COMPARED = 50  # passages that are compared with the query token by token
POINTS_PER_CLOSENESS = 20.0
RAREST = 7.0  # the weight of a word that the game never uses

LENDERS = 20
LOAN = 16.0  # points, shared between the rulings
LOAN_TEMPERATURE = 2.0


@dataclass(frozen=True)
class Wording:
    """One way of putting the query."""

    terms: Sequence[Sequence[str]]
    embedding: QueryEmbedding | None


class Ranking:
    def __init__(
        self, index: Snapshot, included: np.ndarray, languages: Languages, asked: Wording, general: Wording
    ) -> None:
        """`included` marks the entries that bear on the search. A place is a position among those passages.

        The books are compared with `general`, which names no card, and everything else with `asked`.
        """
        rows = np.flatnonzero(included & (index.kinds != "question"))
        self.index, self.rows, self._languages = index, rows, languages
        self.questions = PreparedQuestions(index, included, rows)
        self.cosines = np.full(len(rows), np.nan)
        self.kinds, self.owners, self.books = index.kinds[rows], index.owners[rows], index.books[rows]
        self.unembedded = 0.0  # the share of the entries that have no vector
        self._included = included
        of_books = (self.kinds == "section") | (asked is general)
        self._wordings = [
            (wording, where) for wording, where in ((asked, ~of_books), (general, of_books)) if where.any()
        ]
        self._closeness = np.full(len(rows), np.nan)

    def scores(self, strategy: Strategy) -> np.ndarray:
        """Minus infinity for a passage that nothing connects with the query."""
        scores = np.empty(len(self.rows))
        for wording, where in self._wordings:
            counts, cosines = self.index.counts(wording.terms), np.full(len(self.index.entries), np.nan)
            if wording.embedding:
                cosines = self.index.cosines(wording.embedding.vector)
            self.unembedded = float(np.isnan(cosines[self._included]).mean())
            keywords = scoring.bm25(counts.take(self.rows, axis=1), self.index.lengths[self.rows])
            found = scoring.combined(strategy, keywords, cosines[self.rows])
            found = self.questions.added_to(found, strategy, counts, cosines)
            scores[where], self.cosines[where] = found[where], cosines[self.rows][where]
        return scores

    def refined(self, scores: np.ndarray) -> np.ndarray:
        """With the leaders compared token by token, which sees a synonym that a passage's vector blurs."""
        places = scoring.best(scores, COMPARED)
        gains = self._gains(places)
        refined = scores + gains.min(initial=0)
        refined[places] = scores[places] + gains
        return refined

    def with_loans(
        self, scores: np.ndarray, cited: Mapping[int, Sequence[int]], *, rulings_shown: bool
    ) -> np.ndarray:
        """With points added to the passages that rulings on similar questions cite.

        The books' best passage bids for the same points, so a few unrelated rulings lend next to nothing.
        """
        openings = (self.kinds == "ruling") & (self.index.parts[self.rows] == 0)
        lenders = scoring.best(np.where(openings, scores, -np.inf), LENDERS if cited else 0)
        if not len(lenders):
            return scores
        rival = scoring.best(np.where(self.kinds == "section", scores, -np.inf), 1)
        bidders = np.concatenate([lenders, rival])
        bids = scores[bidders] + self._gains(bidders)
        shares = np.exp((bids - bids.max()) / LOAN_TEMPERATURE)
        lent = np.zeros(len(self.rows))
        for ruling, share in zip(self.owners[lenders].tolist(), shares / shares.sum(), strict=False):
            lent[self.showing(cited.get(ruling, []))] += LOAN * share
        raised = np.where((lent > 0) & np.isinf(scores), 0, scores) + lent
        if rulings_shown and (winner := bidders[bids.argmax()]) in lenders:
            # The ruling is the best answer, and its own rules must not push it down.
            raised = np.maximum(scores, np.minimum(raised, scores[winner] - 1 - 1 / (1 + lent)))
        return raised

    def showing(self, lineages: Collection[int]) -> np.ndarray:
        """The places of the passages that show any of these rules."""
        rows = {row for lineage in lineages for row in self.index.rows_of_rule.get(lineage, [])}
        places = self._places[sorted(rows)]
        return places[places >= 0]

    def counts(self, words: Sequence[str]) -> np.ndarray:
        """For each word, how often it occurs in each passage, in any of its forms."""
        groups = [self.index.lexicon(self._languages).forms(word) for word in words]
        return self.index.counts(groups).take(self.rows, axis=1)

    def owned(self, kind: str, owners: Collection[int]) -> np.ndarray:
        return (self.kinds == kind) & np.isin(self.owners, list(owners))

    def _gains(self, places: np.ndarray) -> np.ndarray:
        """The points by which each of these passages is closer to the query than they are on average."""
        for wording, where in self._wordings:
            new = places[where[places] & np.isnan(self._closeness[places])]
            if len(new) and (query := wording.embedding) and query.words:
                tokens = dict(zip(new.tolist(), self.index.tokens(self.rows[new].tolist()), strict=True))
                if known := [place for place in tokens if tokens[place]]:
                    self._closeness[known] = query.closeness(
                        self._weights(query.words), [tokens[place] for place in known]
                    )
        closeness = self._closeness[places]
        if np.isnan(closeness).all():
            return np.zeros(len(places))
        return POINTS_PER_CLOSENESS * np.nan_to_num(closeness - np.nanmean(closeness))

    def _weights(self, tokens: list[str]) -> np.ndarray:
        """A rare word counts most, a function word little and punctuation hardly at all."""
        words = ["".join(words_of(token)[:1]) for token in tokens]
        keywords = list(set(words) - self._languages.stop_words - {""})
        rarities = scoring.rarity(self.counts(keywords))
        weights = dict(zip(keywords, rarities.clip(1, RAREST), strict=True)) | {"": 0.01}
        return np.array([weights.get(word, 1.0) for word in words])

    @cached_property
    def _places(self) -> np.ndarray:
        places = np.full(len(self.index.entries), -1)
        places[self.rows] = np.arange(len(self.rows))
        return places
