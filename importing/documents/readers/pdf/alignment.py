"""Finds text that is read across its gutters: unruled tables, contents pages, labels and side headings."""

import re
from bisect import bisect
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from statistics import median

from importing.documents.readers.pdf.cells import (
    Passage,
    cells_as_drawn,
    cells_by_spacing,
    column_of,
    is_table,
    table_passages,
)
from importing.documents.readers.pdf.geometry import Box, Piece
from importing.documents.readers.pdf.grids import Cells
from importing.documents.readers.pdf.pieces import MARKER, join, rows_of

_LABEL = re.compile(r"(?i)(rule|law|section|article|chapter|part|appendix|§) ?(no\. ?)?[\dIVXA-Z][\w.-]*")
_MOST = 0.8  # of the rows
_BRIEF = 8  # characters in a cell of numbers or symbols


def crossings(pieces: list[Piece], x: float) -> int:
    """How often drawing crosses `x`: once for columns, and on every row for a table."""
    sides = [piece.left < x for piece in sorted(pieces, key=lambda piece: piece.order)]
    return sum(a != b for a, b in pairwise(sides))


def with_hanging_numbers(pieces: list[Piece], x: float) -> list[Piece]:
    """The pieces with each rule number left of `x` joined to its text; nothing if none hangs there."""
    left = [piece for piece in pieces if piece.left < x]
    pairs = [(a, b) for row in rows_of(pieces) for a, b in pairwise(row) if a.left < x < b.left]
    numbered = [
        (number, text)
        for number, text in pairs
        if MARKER.fullmatch(number.text) or _LABEL.fullmatch(number.text) or number.text.isdecimal()
        if re.search(r"[^\W\d]{3}", text.text) and not text.rows
    ]
    # Under a head, or with more cells after their text, the numbers are a table's.
    if len(numbered) < 0.8 * len(left) or numbered[0] != pairs[0]:
        return []
    cells = sum(any(p.left > text.left and p.level_with(text) for p in pieces) for _, text in numbered)
    if cells > len(numbered) / 2 and not _is_prose([text for _, text in numbered]):
        return []
    joined = {id(piece) for pair in numbered for piece in pair}
    lines = [replace(join(pair), order=pair[1].order) for pair in numbered]
    return lines + [piece for piece in pieces if id(piece) not in joined]


class _Region:
    """Text on both sides of a gutter: the evidence on how it is read, and the ways to read it."""

    def __init__(self, pieces: list[Piece], walls: list[float], gutter: float, rules: list[Box]) -> None:
        self.pieces, self.walls, self.rules = pieces, walls, rules
        self.left, self.right = [p for p in pieces if p.left < gutter], [p for p in pieces if p.left > gutter]
        self.printed = rows_of(pieces)
        places = range(len(walls) + 1)
        self.rows = [[[p for p in row if column_of(p, walls) == at] for at in places] for row in self.printed]
        self.columns = [[join(row[at]) for row in self.rows if row[at]] for at in places]
        self.shared = sum(row[0].left < gutter < row[-1].left for row in self.printed)  # rows on both sides
        self.drawn_by_cell = _drawn_by_cell(pieces, gutter)
        self.drawn_by_row = self.drawn_by_cell or crossings(pieces, gutter) >= max(self.shared, 2)

    @cached_property
    def cells(self) -> Cells:
        drawn = cells_as_drawn(self.pieces, self.walls, self.rules) if self.drawn_by_row else []
        return drawn or cells_by_spacing(self.rows, self.rules)

    def is_contents(self) -> bool:
        return _is_contents(self.columns) and self.shared >= _MOST * len(self.columns[-1])

    def is_two_lists(self) -> bool:
        return _has_bullets(self.left) and _has_bullets(self.right)

    def is_tabbed_lines(self) -> bool:
        return self.drawn_by_row and len(self.printed) < 3

    def is_tabbed_prose(self) -> bool:
        return self.is_tabbed_lines() and self.is_columns_of_prose()

    def is_columns_of_prose(self) -> bool:
        if not self.drawn_by_row:
            return _is_prose(self.left)
        return _is_prose(self.left) and _is_prose(self.right) and not self.drawn_by_cell

    def has_colons(self) -> bool:
        colons = sum(line.text.endswith(":") for line in self.columns[0])
        return len(self.columns) == 2 and colons >= max(_MOST * self.shared, 1)

    def is_names_and_values(self) -> bool:
        return self.has_colons() and (self.drawn_by_row or self.shared == len(self.columns[0]))

    def is_table(self) -> bool:
        lengths = [median(len(line.text) for line in column) for column in self.columns if len(column) > 2]
        has_brief_column = min(lengths, default=_BRIEF + 1) <= _BRIEF
        is_lined_up = self.drawn_by_row or (has_brief_column and self.shared >= _MOST * len(self.printed))
        return is_lined_up and is_table(self.cells)

    def has_side_headings(self) -> bool:
        paired = sum(sum(map(bool, row)) >= 2 for row in self.cells)
        return (self.drawn_by_row and paired >= 2) or _are_side_headings(self.left, self.right)

    def as_entries(self) -> list[Passage]:
        return [[join(row)] for row in self.printed]

    def as_columns(self) -> list[Passage]:
        return []

    def as_lines(self) -> list[Passage]:
        return _lines(self.printed)

    def as_table(self) -> list[Passage]:
        return table_passages(self.cells)

    def as_side_headings(self) -> list[Passage]:
        return _by_side_heading(self.left, self.right)


# The first evidence that holds decides how a region is read.
_READINGS: tuple[tuple[Callable[[_Region], bool], Callable[[_Region], list[Passage]]], ...] = (
    (_Region.is_contents, _Region.as_entries),
    (_Region.is_two_lists, _Region.as_columns),
    (_Region.is_tabbed_prose, _Region.as_lines),
    (_Region.is_columns_of_prose, _Region.as_columns),
    (_Region.is_names_and_values, _Region.as_lines),
    (_Region.has_colons, _Region.as_columns),
    (_Region.is_table, _Region.as_table),
    (_Region.is_tabbed_lines, _Region.as_lines),
    (_Region.has_side_headings, _Region.as_side_headings),
)


def across_gutters(pieces: list[Piece], walls: list[float], gutter: float, rules: list[Box]) -> list[Passage]:
    """The text in reading order, or nothing if the gutter parts columns that are read in turn."""
    if any(piece.rows for piece in pieces):
        return []
    region = _Region(pieces, walls, gutter, rules)
    return next((read(region) for holds, read in _READINGS if holds(region)), [])


def _lines(printed: list[list[Piece]]) -> list[Passage]:
    blocks: list[Passage] = []
    for row in printed:
        if not blocks or (len(row) > 1 and len(printed) > 2):
            blocks.append([])
        blocks[-1].append(join(row))
    return blocks


def _is_prose(pieces: list[Piece]) -> bool:
    """Whether most of the text is in lines of several words that fill their column."""
    widest = max(piece.width for piece in pieces)
    full = [p for p in pieces if p.text.count(" ") >= 3 and p.width > 8 * p.size and p.width > 0.3 * widest]
    wrapped = sum(piece.text[0].islower() or piece.text[-1] in ".," for piece in pieces)
    return len(full) >= max(2, 0.5 * len(pieces)) and wrapped >= 0.25 * len(pieces)


def _has_bullets(pieces: list[Piece]) -> bool:
    marked = [
        p
        for p in pieces
        if " " in p.text and MARKER.fullmatch(p.text.split()[0]) and not p.text[-1].isdigit()
    ]
    return len(marked) >= 0.5 * len(pieces)


def _drawn_by_cell(pieces: list[Piece], x: float) -> bool:
    """Whether drawing goes down a few lines on the left, back up to the same line on the right, and so on."""
    drawn = sorted(pieces, key=lambda piece: piece.order)
    starts = [drawn[0], *(b for a, b in pairwise(drawn) if (a.left < x) != (b.left < x))]
    pairs = list(zip(starts[::2], starts[1::2], strict=False))
    fresh = sum(a.level_with(b) and not a.text[0].islower() and not b.text[0].islower() for a, b in pairs)
    return fresh >= max(3, 0.9 * len(pairs)) and len(starts) < 0.8 * len(pieces)


def _is_contents(columns: list[list[Piece]]) -> bool:
    """Titles, each with a page number that is never less than the one before."""
    entries = [line.text for line in columns[-1] if line.text.lower() not in ("page", "pages")]
    pages = [int(text) for text in entries if text.isdecimal() and len(text) < 5]
    titles = columns[-2]
    return (
        len(columns) <= 3
        and len(pages) >= max(3, 0.9 * len(entries))
        and entries[0].isdecimal()
        and pages == sorted(pages)
        and sum(len(re.findall(r"[^\W\d]", line.text)) > 3 for line in titles) > 0.8 * len(titles)
    )


def _paragraphs(pieces: list[Piece]) -> list[Passage]:
    blocks: list[Passage] = []
    for line in map(join, rows_of(pieces)):
        if not blocks or line.base - blocks[-1][-1].base > 1.6 * line.size:
            blocks.append([])
        blocks[-1].append(line)
    return blocks


def _are_side_headings(left: list[Piece], right: list[Piece]) -> bool:
    """Short labels in a margin, each level with the start of a paragraph."""
    labels, starts = _paragraphs(left), [block[0] for block in _paragraphs(right)]
    return (
        _is_prose(right)
        and max(piece.width for piece in left) < 0.6 * max(piece.width for piece in right)
        and all(len(label) <= 4 and not label[0].text[0].islower() for label in labels)
        and all(any(abs(label[0].top - start.top) < 0.7 * start.size for start in starts) for label in labels)
    )


def _by_side_heading(left: list[Piece], right: list[Piece]) -> list[Passage]:
    """Each label on the left, then what stands to its right as far down as the next label."""
    text = [join(row) for row in rows_of(right)]
    labels: list[Passage] = []
    for line in map(join, rows_of(left)):
        if (
            labels
            and line.base - labels[-1][-1].base < 1.6 * line.size
            and line.order == labels[-1][-1].last + 1
        ):
            labels[-1].append(line)
        else:
            labels.append([line])
    tops = [label[0].top for label in labels]
    beside: list[Passage] = [[] for _ in range(len(labels) + 1)]
    for line in text:
        beside[bisect(tops, line.base)].append(line)
    blocks = [beside[0], *(block for pair in zip(labels, beside[1:], strict=True) for block in pair)]
    return [block for block in blocks if block]
