"""Handlers by name. A module that registers one must be imported by its app's `ready`."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from corpus.models import Job

Work = TypeVar("Work", bound=Callable[..., None])


@dataclass(frozen=True)
class Handler:
    work: Callable[..., None]
    lane: Job.Lane
    every: timedelta | None
    gave_up: Callable[[Job], None] | None


HANDLERS: dict[str, Handler] = {}


def handler(
    name: str,
    *,
    lane: Job.Lane = Job.Lane.QUICK,
    every: timedelta | None = None,
    gave_up: Callable[[Job], None] | None = None,
) -> Callable[[Work], Work]:
    """Register a function that takes ids as keyword arguments and is safe to run twice."""

    def register(work: Work) -> Work:
        HANDLERS[name] = Handler(work, lane, every, gave_up)
        return work

    return register
