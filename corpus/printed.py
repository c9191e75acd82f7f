"""Where a section is printed, and the pictures that go with it. These shapes are stored as JSON."""

from typing import TypedDict


class Box(TypedDict):
    """A part of a page, in shares of its width and height from the top left corner, as it is shown."""

    page: int  # counted from the file's first page
    left: float
    top: float
    right: float
    bottom: float


class Figure(TypedDict):
    picture: str  # a `Picture`'s digest
    caption: str
    description: str  # for readers who cannot see it
    page: int | None
