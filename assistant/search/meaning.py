"""The models, for other uses than search. Each function gives None where there is no model to be had."""

import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING

from assistant.search.encoders import loading
from assistant.search.encoders.cache import ModelUnavailable

if TYPE_CHECKING:
    import numpy as np

CONCURRENT_RERANKS = 2  # each uses every core
PATIENCE_SECONDS = 0.3

_reranking = threading.BoundedSemaphore(CONCURRENT_RERANKS)


def embed_texts(texts: Sequence[str], model: str) -> "np.ndarray | None":
    """One unit vector a row, so that a dot product is a cosine. Paraphrases score above about 0.75."""
    import numpy as np

    try:
        return np.array([found.vector for found in loading.embedder(model, wait=False).embed_passages(texts)])
    except ModelUnavailable:
        return None


def score_pairs(model: str, pairs: Sequence[tuple[str, str]]) -> list[float] | None:
    """How well each text answers its query: from about -11 (unrelated) to 11.

    Also None when requests outrun the processor: a plainer ranking now is better than a queue.
    """
    try:
        reranker = loading.reranker(model, wait=False)
    except ModelUnavailable:
        return None
    if not _reranking.acquire(timeout=PATIENCE_SECONDS):
        return None
    try:
        return reranker.score(pairs)
    finally:
        _reranking.release()
