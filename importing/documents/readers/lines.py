"""What every reader produces, whatever the file's format."""

from dataclasses import dataclass, field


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
    left_out: list[LeftOut] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
