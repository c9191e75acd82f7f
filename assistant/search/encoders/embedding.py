"""What the embedding model makes of a text: a vector for the whole of it, and one for each token."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_SIGNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32) * 2 - 1


class PassageEmbedding(NamedTuple):
    vector: np.ndarray  # of unit length
    tokens: bytes  # only the sign of each number, which ranks as well in a thirty-second of the space


class QueryEmbedding(NamedTuple):
    vector: np.ndarray
    tokens: np.ndarray  # a unit vector a row
    words: list[str]  # the word that each token is part of

    def closeness(self, weights: np.ndarray, passages: Sequence[bytes]) -> np.ndarray:
        """For each passage, a weighted mean of how near each token of the query comes to one of its own."""
        size = self.tokens.shape[1]
        columns = np.ascontiguousarray(self.tokens.T) / np.float32(np.sqrt(size))
        # A passage at a time: the products are then too small for BLAS to start threads, and stay in cache.
        nearest = [
            (_SIGNS.take(np.frombuffer(tokens, np.uint8), axis=0).reshape(-1, size) @ columns).max(axis=0)
            for tokens in passages
        ]
        return np.array(nearest) @ weights / weights.sum()


def packed(tokens: np.ndarray) -> bytes:
    return np.packbits(tokens > 0).tobytes()
