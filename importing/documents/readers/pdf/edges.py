"""The rows at the top and bottom of pages, and what they have in common from page to page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from importing.documents.readers.pdf.geometry import Piece, Sheet
from importing.documents.readers.pdf.pieces import join, rows_of

MARGIN = 0.16  # of the page's height
OUTER_MARGIN = 0.075  # where no book puts its text
_NEARBY = (-4, -2, -1, 1, 2, 4)  # heads may alternate between left and right pages
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—•|~\[( ]*(?:page|pg?\.?)? ?(\d{{1,4}}|{_ROMAN})(?: ?(?:of|/) ?\d+)?[-–—•|~\]) ]*"
)
_LONE_NUMBER = re.compile(r"(?<![\w.])\d{1,4}(?![\w)]|\.\d)")
_LABELLED = re.compile(r"(?i)(rule|law|section|article|chapter|part|step|phase|round|scenario|no\.|§) ?$")


@dataclass(eq=False)
class Edge:
    """The outermost row at the top or bottom of a page."""

    sheet: Sheet
    pieces: list[Piece]
    line: Piece
    offset: float  # from the paper's edge to its baseline
    apart: bool  # from the text, by more than the space between lines
    inner: list[Piece]  # the next row
    scale: float  # of its type, against the book's
    wording: str = ""  # without its page number
    numbered: bool = False  # it holds the page number
    repeats: bool = False  # a page nearby has the same wording in the same place
    echo: bool = False  # and that page comes first

    @property
    def is_outer(self) -> bool:
        return self.offset < OUTER_MARGIN * self.sheet.box.height

    @property
    def is_large(self) -> bool:
        return self.scale > 1.2

    @property
    def is_small(self) -> bool:
        return self.scale < 0.93

    @property
    def is_modest(self) -> bool:
        """Whether it looks like a running head, as many a heading does too."""
        return self.apart and not (self.is_large or self.line.rows or is_sentence(self.line.text))

    @property
    def style(self) -> tuple[int, bool]:
        return round(self.line.size), self.line.bold

    @property
    def is_number(self) -> bool:
        return all(_PAGE_NUMBER.fullmatch(piece.text) for piece in self.pieces) or bool(
            _PAGE_NUMBER.fullmatch(self.line.text)
        )

    @property
    def pattern(self) -> str:
        return re.sub(r"\d\S*", "#", self.line.text)


def outermost(sheet: Sheet, top: bool, body_size: float) -> Edge | None:
    rows = rows_of(sheet.pieces)
    if not rows:
        return None
    outer, *rest = rows if top else rows[::-1]
    line, inner = join(outer), rest[0] if rest else []
    offset = line.base - sheet.box.top if top else sheet.box.bottom - line.base
    space = min(
        (p.top - line.bottom if top else line.top - p.bottom for p in inner), default=sheet.box.height
    )
    size = min(piece.size for piece in outer + inner)
    spaces = sorted(abs(b[0].base - a[0].base) - size for a, b in pairwise(rest))
    usual = spaces[len(spaces) // 4] if len(spaces) >= 4 else 0
    apart = space > max(0.8 * size, min(usual, 1.5 * size) + 0.5 * size)
    edge = Edge(sheet, outer, line, offset, apart, inner, line.size / body_size)
    if (
        line.depth > 0.1 * sheet.box.height
        or offset > (2 if edge.is_number else 1) * MARGIN * sheet.box.height
    ):
        return None
    return edge


def slots_of(edges: list[Edge]) -> list[list[Edge]]:
    """Rows at the same height on their pages, in page order."""
    slots: list[list[Edge]] = []
    for edge in sorted(edges, key=lambda edge: edge.offset):
        # Sheets never lie quite alike in a scanner.
        step, spread = (8, 30) if edge.sheet.ocr else (1.5, 4)
        if (
            slots
            and edge.offset - slots[-1][-1].offset <= step
            and edge.offset - slots[-1][0].offset <= spread
        ):
            slots[-1].append(edge)
        else:
            slots.append([edge])
    for slot in slots:
        slot.sort(key=lambda edge: edge.sheet.number)
        _find_page_numbers(slot)
        _find_repeats(slot)
    return slots


def _find_page_numbers(slot: list[Edge]) -> None:
    """Numbers that go up with the page: by one, or by two where a page of the file is a spread."""

    def numbers(edge: Edge) -> Iterator[tuple[re.Match[str], tuple[int, int]]]:
        text = edge.line.text
        for found in _LONE_NUMBER.finditer(text):
            if not _LABELLED.search(text[: found.start()]) and not re.match(r"\d+\. ", text[found.start() :]):
                yield from ((found, (step, int(found[0]) - step * edge.sheet.number)) for step in (1, 2))

    series = Counter(key for edge in slot for key in {key for _, key in numbers(edge)})
    for edge in slot:
        edge.wording = edge.line.text
        for found, key in numbers(edge):
            if series[key] >= max(2, min(0.3 * len(slot), 5)):
                edge.numbered = True
                edge.wording = (
                    edge.wording[: found.start()] + " " * len(found[0]) + edge.wording[found.end() :]
                )
        edge.wording = " ".join(sorted(re.findall(r"\w+", edge.wording.casefold())))


def _find_repeats(slot: list[Edge]) -> None:
    wordings = {edge.sheet.number: edge.wording for edge in slot}
    for edge in slot:
        steps = [step for step in _NEARBY if wordings.get(edge.sheet.number + step) == edge.wording]
        edge.repeats, edge.echo = bool(steps), any(step < 0 for step in steps)


def is_sentence(text: str) -> bool:
    return text.count(" ") >= 4 and (text[0].islower() or text[-1] in ".,;:")
