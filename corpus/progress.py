"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# Called with what is being done ("Reading pages"), how much of it is done, and the total (0 if unknown).
Progress = Callable[[str, int, int], None]


def silent(step: str, done: int, total: int) -> None:
    """For callers that show no progress."""
