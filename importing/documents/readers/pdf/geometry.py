"""The things on a page. Lengths are in points, in a frame where text runs rightward and y grows downward."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from corpus import printed
from corpus.pictures import Encoded
from importing.documents.readers.lines import LeftOut

# How far letters reach above and below their baseline, as shares of their size.
ASCENT, DESCENT = 0.72, 0.16

Colour = tuple[int, int, int]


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

    @property
    def area(self) -> float:
        return self.width * self.height

    def grown(self, across: float, down: float | None = None) -> "Box":
        down = across if down is None else down
        return Box(self.left - across, self.top - down, self.right + across, self.bottom + down)

    def gap_across(self, other: "Box") -> float:
        """Negative, by their overlap, if one is above the other."""
        return max(self.left, other.left) - min(self.right, other.right)

    def gap_down(self, other: "Box") -> float:
        return max(self.top, other.top) - min(self.bottom, other.bottom)

    def distance(self, other: "Box") -> float:
        return max(self.gap_across(other), self.gap_down(other))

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
    angle: int = 0  # its frame is the page's, turned by this
    colour: Colour | None = None  # None if it has several
    role: str = ""  # what the file's tags call it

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

    @property
    def place(self) -> Box:
        """Its box in the page's own frame."""
        return self.box.turned(-self.angle)

    def level_with(self, other: "Span") -> bool:
        return abs(self.base - other.base) < 0.45 * min(self.size, other.size)


@dataclass(slots=True)
class Word(Span):
    """A word, or the part of one that is in one style."""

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
class Figure:
    place: Box
    picture: Encoded
    caption: str
    description: str
    taken: list[Piece]  # its labels and caption, which are no longer among the page's pieces


class Icon(NamedTuple):
    picture: Encoded
    name: str  # its font and character, if it is a letter of a font
    likeness: bytes  # a thumbnail, by which the others are told apart


class Doubt(NamedTuple):
    place: Box
    text: str
    reach: float = 0.0  # how far from a line it may be, and still concern that line


@dataclass(slots=True)
class Sheet:
    """What was read from one page."""

    number: int
    box: Box = Box(0, 0, 0, 0)  # noqa: RUF009
    angle: int = 0  # of most of its text, in whose frame `box` and `pieces` are
    rotation: int = 0  # degrees clockwise by which the page is turned to be shown
    pieces: list[Piece] = field(default_factory=list)
    turned: list[list[Piece]] = field(default_factory=list)  # text at other angles, a list for each
    rules: list[Box] = field(default_factory=list)  # horizontal lines
    left_out: list[LeftOut] = field(default_factory=list)
    needs_ocr: bool = False
    garbled: bool = False  # its fonts do not say which letters they draw
    ocr: bool = False
    damaged: bool = False
    blank: bool = False  # nothing at all is drawn on it
    looks_printed: bool = False  # it is a picture of ink on paper, as artwork is not
    figures: list[Figure] = field(default_factory=list)
    asides: list[Box] = field(default_factory=list)  # words that stay in the text, but are about a figure
    is_chart: bool = False  # it has figures and no sentences, so their captions are its text
    figures_dropped: bool = False  # the book has too many
    icons: dict[str, Icon] = field(default_factory=dict)  # by the character that stands for each in its text
    doubts: list[Doubt] = field(default_factory=list)

    def shown(self, place: Box) -> printed.Box:
        paper, box = self.box.turned(self.rotation - self.angle), place.turned(self.rotation)
        width, height = paper.width or 1, paper.height or 1
        return {
            "page": self.number,
            "left": max((box.left - paper.left) / width, 0),
            "top": max((box.top - paper.top) / height, 0),
            "right": min((box.right - paper.left) / width, 1),
            "bottom": min((box.bottom - paper.top) / height, 1),
        }
