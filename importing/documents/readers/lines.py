"""What every reader produces, whatever the file's format."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from corpus.pictures import Encoded
from corpus.printed import Box

ICON = re.compile(r"\[icon-[0-9a-f]{6}\]")
# How a caption opens, and how the text refers to its figure.
FIGURE_NAME = re.compile(
    r"\b(?P<word>(?i:illus(?:tration|\.)|ill\.|fig(?:ure|ura|\.)?|diagram(?:me?|a)?|picture|image"
    r"|abb(?:ildung|\.)|bild|afbeelding|ilustración|schéma))s? ?"
    r"(?P<number>\d+(?:[.-]\d+)*[a-z]?|[A-Z]{1,3})\b"
)


@dataclass(frozen=True, slots=True)
class Illustration:
    picture: Encoded
    caption: str = ""
    description: str = ""  # what the file says of it, or else the labels on it
    page: int | None = None


@dataclass(slots=True)
class Line:
    """A printed line, or a whole paragraph where the format has paragraphs, in reading order."""

    text: str
    page: int | None = None  # counted from the file's first page
    size: float = 0.0  # of most of its letters, in points; 0 where the format has none
    bold: bool = False  # the whole line
    italic: bool = False
    lead: str = ""  # the bold or italic words that open an otherwise plain line
    indent: float = 0.0  # from its column's left edge: points in a PDF, else characters
    heading: int = 0  # the level, where the format itself marks a heading
    starts_block: bool = False  # certainly not a continuation: after a blank line, a gap or a paragraph mark
    short: bool = False  # ends well before its column's right edge
    table: bool = False  # a table row, written "| cell | cell |"; a table's first row starts a block
    ocr: bool = False
    list_depth: int = 0  # how many lists it is inside, where the format marks lists
    numbered: bool = False  # the format's automatic numbering gave it the label that it starts with
    coloured: bool = False  # the whole line, in another colour than its page's text
    aside: bool = False  # a few words by a figure, which head no text
    bookmark: int = 0  # the level of the bookmark that leads to it
    tagged: bool = False  # a PDF's tags call it a heading
    drawn: range = range(0)  # its words' places in the order in which its page is drawn
    boxes: tuple[Box, ...] = ()
    figures: tuple[Illustration, ...] = ()  # those that stand beside it or follow it
    doubts: tuple[str, ...] = ()


def combined(look: Line, parts: Sequence[Line], text: str) -> Line:
    """One line in place of several, in the type of `look`, with all that was known of each."""
    return replace(
        look,
        text=text,
        page=parts[0].page,
        ocr=any(part.ocr for part in parts),
        bookmark=max(part.bookmark for part in parts),
        boxes=tuple(box for part in parts for box in part.boxes),
        figures=tuple(figure for part in parts for figure in part.figures),
        doubts=tuple(doubt for part in parts for doubt in part.doubts),
    )


def table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def opens_as_caption(text: str) -> bool:
    """As "Figure 2: The board" does, and "Figure 2 shows the board" does not."""
    name = FIGURE_NAME.match(text)
    return bool(name and not re.match(r",? [a-z]", text[name.end() :]))


def without_icons(text: str) -> str:
    return " ".join(ICON.sub(" ", text).split()) if "[icon-" in text else text


@dataclass(frozen=True, slots=True)
class LeftOut:
    """Text of the file that is in no section, and why ("running head", "contents", "invisible text")."""

    reason: str
    text: str
    page: int | None = None


@dataclass
class Document:
    lines: list[Line]
    wrapped: bool = False  # lines are printed lines, so a paragraph may run over several
    title: str = ""
    pages: int = 0
    pdfs: list[str] = field(default_factory=list)  # the files that have those pages, in their order
    left_out: list[LeftOut] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    holds: list[str] = field(default_factory=list)  # why the book should stay a draft
    icons: dict[str, Encoded] = field(default_factory=dict)  # by the code that stands for each in the text
    unusable_pictures: dict[str, list[str]] = field(default_factory=dict)  # their names, by the cause
    language: str = ""  # if it was given
    blank_pages: list[int] = field(default_factory=list)  # on which nothing at all is drawn
    unread_pages: list[int] = field(default_factory=list)  # which are damaged, or scans that were not read


def page_list(pages: list[int]) -> str:
    """ "pages 2, 5–7" """
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs[:12])
    return f"page{'s' * (len(pages) > 1)} {listed}{' and others' * (len(runs) > 12)}"
