"""Searches take turns, so that a crowd of them leaves the processor some time for plain pages."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from corpus.errors import Throttled

AT_ONCE = 1  # One search uses every core.
HURRY_AFTER_SECONDS = 1
REFUSE_AFTER_SECONDS = 15

_turns = threading.BoundedSemaphore(AT_ONCE)


@contextmanager
def turn() -> Iterator[bool]:
    """True if the wait was so long that the search should skip the reranker."""
    asked = time.monotonic()
    if not _turns.acquire(timeout=REFUSE_AFTER_SECONDS):
        raise Throttled("The site has more searches than it can answer. Try again in a moment.", 5)
    try:
        yield time.monotonic() - asked > HURRY_AFTER_SECONDS
    finally:
        _turns.release()
