"""A part of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.db.models import QuerySet
from pydantic import BaseModel

from corpus.errors import InvalidInput

T = TypeVar("T")


@dataclass(frozen=True)
class Window:
    offset: int = 0
    limit: int = 50

    def __post_init__(self) -> None:
        if not (0 <= self.offset < 2**31 and 0 < self.limit < 2**31):
            raise InvalidInput("The offset must be 0 or more, and the limit 1 or more.")


FIRST = Window()
EVERYTHING = Window(0, 2**31 - 1)


class Listing(BaseModel, Generic[T]):
    count: int  # in the whole list
    results: list[T]


def listing(
    rows: "Sequence[Any] | QuerySet[Any]", window: Window, describe: Callable[[Any], list[T]]
) -> Listing[T]:
    """`describe` gets the window's rows together, so that its queries do not grow with their number."""
    shown = list(rows[window.offset : window.offset + window.limit])
    if not window.offset and len(shown) < window.limit:
        return Listing(count=len(shown), results=describe(shown))
    return Listing(count=rows.count() if isinstance(rows, QuerySet) else len(rows), results=describe(shown))
