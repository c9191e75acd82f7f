"""The arithmetic of the first stage. Each function takes and gives one number for each passage."""

from enum import StrEnum

import numpy as np

SATURATION, LENGTH_WEIGHT = 1.2, 0.75  # BM25's k1 and b
MEANING_WEIGHT = 0.7
FUSION_OFFSET = 60


class Strategy(StrEnum):
    """Readers always get the last. The others are there to be compared with it."""

    KEYWORDS = "keywords"
    EMBEDDINGS = "embeddings"
    FUSION = "fusion"
    BLEND = "blend"
    RERANKED = "reranked"


def rarity(counts: np.ndarray) -> np.ndarray:
    """BM25's weight for each keyword. `counts` has a row for each."""
    having = np.count_nonzero(counts, axis=1)
    return np.log1p((counts.shape[1] - having + 0.5) / (having + 0.5))


def bm25(counts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths / max(lengths.mean(), 1))
    scores = np.zeros(len(lengths))
    for weight, row in zip(rarity(counts), counts, strict=True):
        found = row.nonzero()[0]
        scores[found] += weight * row[found] * (SATURATION + 1) / (row[found] + damping[found])
    return scores


def standardised(scores: np.ndarray) -> np.ndarray:
    known = scores[~np.isnan(scores)]
    return (scores - known.mean()) / (known.std() or 1) if len(known) else scores


def combined(strategy: Strategy, keywords: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """A passage that has no vector yet is judged by its keywords, and gets minus infinity if it has none."""
    by_words, by_meaning = standardised(keywords), standardised(cosines)
    by_meaning = np.where(np.isnan(by_meaning), by_words, by_meaning)
    if strategy == Strategy.EMBEDDINGS:
        scores = by_meaning
    elif strategy == Strategy.FUSION:
        scores = standardised(_reciprocal_ranks(by_words) * (keywords > 0) + _reciprocal_ranks(by_meaning))
    else:
        scores = MEANING_WEIGHT * by_meaning + (1 - MEANING_WEIGHT) * by_words
    return np.where((keywords == 0) & np.isnan(cosines), -np.inf, scores)


def best(scores: np.ndarray, count: int) -> np.ndarray:
    """The places of the highest finite scores, from the top."""
    places = np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))
    places = places[np.lexsort((places, -scores[places]))]
    return places[np.isfinite(scores[places])]


def places_of(wanted: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Where each of `wanted` stands in `among`, or -1."""
    if not len(among):
        return np.full(len(wanted), -1)
    order, asked = np.argsort(among), np.argsort(wanted)
    places = np.empty(len(wanted), np.intp)
    # With both in order, the search stays in the processor's cache.
    places[asked] = order[np.searchsorted(among[order], wanted[asked]).clip(max=len(among) - 1)]
    return np.where(among[places] == wanted, places, -1)


def _reciprocal_ranks(scores: np.ndarray) -> np.ndarray:
    return 1 / (FUSION_OFFSET + 1 + np.argsort(np.argsort(-scores)))
