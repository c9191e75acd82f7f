"""The things on a page. Lengths are in points, in a frame where text runs rightward and y grows downward."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from importing.documents.readers.lines import LeftOut

# How far letters reach above and below their baseline, as shares of their size.
ASCENT, DESCENT = 0.72, 0.16


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.top <= y <= self.bottom

    def turned(self, degrees: float) -> "Box":
        """This box as seen by text that runs `degrees` anticlockwise from the present frame."""
        if not degrees:
            return self
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        corners = [(x, y) for x in (self.left, self.right) for y in (self.top, self.bottom)]
        xs, ys = [x * cos - y * sin for x, y in corners], [x * sin + y * cos for x, y in corners]
        return Box(min(xs), min(ys), max(xs), max(ys))


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


@dataclass(slots=True)
class Span:
    """Text on one baseline."""

    text: str
    left: float
    right: float
    base: float
    size: float
    order: int  # its place in the order in which the page is drawn
    bold: bool = False
    italic: bool = False

    @property
    def top(self) -> float:
        return self.base - ASCENT * self.size

    @property
    def bottom(self) -> float:
        return self.base + DESCENT * self.size

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def box(self) -> Box:
        return Box(self.left, self.top, self.right, self.bottom)

    def level_with(self, other: "Span") -> bool:
        return abs(self.base - other.base) < 0.45 * min(self.size, other.size)


@dataclass(slots=True)
class Word(Span):
    """A word, or the part of one that is in one style. Its frame is the page's, turned by `angle`."""

    angle: int = 0
    spaced: bool = False  # the file puts a space before it
    font: str = ""
    objects: tuple[int, ...] = ()  # addresses of the PDFium text objects that draw it


@dataclass(slots=True)
class Piece(Span):
    """Words that certainly belong on one line, or a whole table."""

    lead: str = ""
    last: int = 0  # the `order` of its last word
    rows: list[list[str]] = field(default_factory=list)  # a table's cells
    depth: float = 0.0  # how far a table reaches below its first line

    @property
    def bottom(self) -> float:
        return self.base + DESCENT * self.size + self.depth


@dataclass(slots=True)
class Sheet:
    """What was read from one page."""

    number: int
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    pieces: list[Piece] = field(default_factory=list)
    turned: list[list[Piece]] = field(default_factory=list)  # text at other angles, a list for each
    rules: list[Box] = field(default_factory=list)  # horizontal lines
    left_out: list[LeftOut] = field(default_factory=list)
    needs_ocr: bool = False
    garbled: bool = False  # its fonts do not say which letters they draw
    ocr: bool = False
    damaged: bool = False
    icons: int = 0  # small pictures that stand for words in a sentence
    lettered_icons: bool = False  # it has symbols that its fonts file under ordinary letters
