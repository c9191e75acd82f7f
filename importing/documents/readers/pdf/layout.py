"""Puts a page's blocks in reading order, by cutting it along the gutters between its columns.

The order of drawing has made the blocks, and no cut goes through one. Geometry only says which comes next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from importing.documents.readers.pdf.alignment import across_gutters, crossings, with_hanging_numbers
from importing.documents.readers.pdf.blocks import Block, blocks_of
from importing.documents.readers.pdf.geometry import Box, Piece
from importing.documents.readers.pdf.pieces import join, rows_of

_NARROWEST_GUTTER = 4.0  # points
_DEEPEST_CUT = 60
_HEADING_SCALE = 1.25  # times the size of the text
_STOREY_GAP = 0.8  # ems of clear paper right across the columns

Band = list[Block]  # blocks with clear paper above and below them, right across the region


class Column(NamedTuple):
    left: float
    right: float


@dataclass(slots=True)
class Placed:
    """A whole line, or a table, and the column that it is in."""

    piece: Piece
    column: Column
    opens: bool = False  # its place alone shows that it starts something new


class _Gutter(NamedTuple):
    x: float
    start: int  # the bands that it runs through
    end: int


def reading_order(pieces: list[Piece], rules: list[Box], column: Column) -> list[Placed]:
    return _order(blocks_of(pieces), rules, column, 0)


def _order(blocks: list[Block], rules: list[Box], column: Column, depth: int) -> list[Placed]:
    bands = _bands(blocks)
    gutter = _tallest_gutter(bands) if depth < _DEEPEST_CUT else None
    if gutter is None:
        return [placed for band in bands for placed in _uncut(band, column)]
    above, beside, below = bands[: gutter.start], bands[gutter.start : gutter.end], bands[gutter.end :]
    return [
        *_order(_flat(above), rules, column, depth + 1),
        *_side_by_side(beside, gutter.x, rules, column, depth + 1),
        *_order(_flat(below), rules, column, depth + 1),
    ]


def _flat(bands: list[Band]) -> list[Block]:
    return [block for band in bands for block in band]


def _lines(blocks: list[Block]) -> list[Piece]:
    return [line for block in blocks for line in block.lines]


def _uncut(band: Band, column: Column) -> list[Placed]:
    """Blocks that no gutter parts. Each is followed by the one drawn next, if that is further down."""
    lines = _lines(band)
    if len(band) == 1:
        return [Placed(line, column) for line in lines]
    rows = rows_of(lines)
    if all(len(block.lines) == 1 for block in band) or all(_is_one_line(row) for row in rows):
        return _row_by_row(rows, column)
    stories: list[list[Piece]] = []
    for block in sorted(band, key=lambda block: block.lines[0].order):
        first = block.lines[0]
        if not stories or first.order != stories[-1][-1].last + 1 or first.bottom < stories[-1][-1].top:
            stories.append([])
        stories[-1] += block.lines
    stories.sort(key=lambda story: (round(story[0].top / (2 * lines[0].size)), story[0].left))
    return [placed for story in stories for placed in _row_by_row(rows_of(story), column)]


def _is_one_line(row: list[Piece]) -> bool:
    """Whether its pieces are a line with words set into it afterwards, and not lines of separate blocks."""
    return all(b.order == a.last + 1 or b.left - a.right < b.size for a, b in pairwise(row))


def _row_by_row(rows: list[list[Piece]], column: Column) -> list[Placed]:
    placed = []
    for row in rows:
        lines = [[row[0]]]
        for before, piece in pairwise(row):
            if before.rows or piece.rows or piece.left < before.right - piece.size:
                lines.append([])
            lines[-1].append(piece)
        placed += [Placed(join(line), column) for line in lines]
    return placed


def _bands(blocks: list[Block]) -> list[Band]:
    bands: list[Band] = []
    bottom = float("-inf")
    for block in sorted(blocks, key=lambda block: block.box.top):
        if block.box.top > bottom or not bands:
            bands.append([])
        bands[-1].append(block)
        bottom = max(bottom, block.box.bottom)
    return bands


def _gaps(boxes: list[Box]) -> list[Column]:
    """The stretches between the boxes that none of them reaches into."""
    gaps, reach = [], None
    for box in sorted(boxes):
        if reach is not None and box.left - reach >= _NARROWEST_GUTTER:
            gaps.append(Column(reach, box.left))
        reach = box.right if reach is None else max(reach, box.right)
    return gaps


def _space_above(bands: list[Band], at: int) -> float:
    return min(block.box.top for block in bands[at]) - max(block.box.bottom for block in bands[at - 1])


def _tallest_gutter(bands: list[Band]) -> _Gutter | None:
    # A gutter ends where text starts. Columns whose lines share no band show only in the whole.
    edges = {round(gap.right) for group in (*bands, _flat(bands)) for gap in _gaps([b.box for b in group])}
    best, best_score = None, (0.0, 0)
    for x in sorted(edge - _NARROWEST_GUTTER / 2 for edge in edges):
        blocked = [at for at, band in enumerate(bands) if any(b.box.left < x < b.box.right for b in band)]
        for before, end in pairwise([-1, *blocked, len(bands)]):
            gutter = _trimmed(bands, _Gutter(x, before + 1, end))
            if gutter is None:
                continue
            run = _flat(bands[gutter.start : gutter.end])
            height = max(block.box.bottom for block in run) - min(block.box.top for block in run)
            if (score := (height, -crossings(_lines(run), x))) > best_score:
                best, best_score = gutter, score
    return best


def _trimmed(bands: list[Band], gutter: _Gutter) -> _Gutter | None:
    """Without the short lines above and below the columns that merely fail to reach the gutter."""
    x, start, end = gutter
    left = [at for at in range(start, end) if any(block.box.left < x for block in bands[at])]
    right = [at for at in range(start, end) if any(block.box.left > x for block in bands[at])]
    if not left or not right or left[-1] < right[0]:
        return None
    if right[-1] < left[0]:
        # Text wholly above the left side comes after it only if it is drawn after it, as a column is.
        is_drawn_first = bands[right[-1]][0].lines[0].order < bands[left[0]][0].lines[0].order
        if is_drawn_first or len(_lines(_flat(bands[start:end]))) < 6:
            return None
    if start > 0 and right[0] > start:
        start = max(range(start, right[0] + 1), key=lambda at: (round(_space_above(bands, at)), at))
    if end < len(bands) and right[-1] + 1 < end:
        # What is drawn between the two sides is the foot of the left one.
        turn = min(block.lines[0].order for block in _flat(bands[start:end]) if block.box.left > x)
        foot = [at for at in range(right[-1], end) if any(b.lines[-1].last + 1 == turn for b in bands[at])]
        ends = range(max(foot, default=right[-1]) + 1, end + 1)
        end = max(ends, key=lambda at: (round(_space_above(bands, at)), -at))
    sides = {block.box.left < x for block in _flat(bands[start:end])}
    return _Gutter(x, start, end) if len(sides) == 2 else None


def _side_by_side(bands: list[Band], x: float, rules: list[Box], column: Column, depth: int) -> list[Placed]:
    blocks = _flat(bands)
    pieces = _lines(blocks)
    rows = rows_of(pieces)
    if len(rows) == 1:
        return _row_by_row(rows, column)
    if numbered := with_hanging_numbers(pieces, x):
        return _order(blocks_of(numbered), rules, column, depth)
    if across := across_gutters(pieces, _walls(pieces, x), x, rules):
        return [Placed(line, column, opens=at == 0) for lines in across for at, line in enumerate(lines)]
    if cut := _storey_break(bands, x, rules):
        storeys = _flat(bands[:cut]), _flat(bands[cut:])
        return [placed for storey in storeys for placed in _order(storey, rules, column, depth)]
    left, right = [b for b in blocks if b.box.left < x], [b for b in blocks if b.box.left > x]
    first, second = _columns(_lines(left), _lines(right), x, column)
    return _order(left, rules, first, depth) + _order(right, rules, second, depth)


def _walls(pieces: list[Piece], x: float) -> list[float]:
    """The gutter at `x`, and any others that run beside it."""
    rows = _bands([Block([piece], piece.box) for piece in pieces])
    paired = [row for row in rows if len({block.box.left < x for block in row}) == 2]
    # A table's head may span its columns, so it has a say in them only where the rows are few.
    gaps = _gaps([block.box for block in _flat(paired[1:] if len(paired) > 4 else paired)])
    return sorted({x, *(gap.right - 1 for gap in gaps if not gap.left < x < gap.right)})


def _columns(left: list[Piece], right: list[Piece], x: float, whole: Column) -> tuple[Column, Column]:
    """A column of short lines says nothing of its own width, but its neighbour does."""
    first_end, start = max(piece.right for piece in left), min(piece.left for piece in right)
    end = max(start + min(whole.right - start, first_end - whole.left), *(piece.right for piece in right))
    first_end = max(first_end, min(x - 2 * left[0].size, whole.left + end - start))
    return Column(whole.left, first_end), Column(start, end)


class _Gap:
    """Clear paper right across two columns, below which they may start afresh."""

    def __init__(self, bands: list[Band], at: int, x: float, rules: list[Box], size: float) -> None:
        self.x, self.rules, self.size = x, rules, size
        self.above, self.below = _lines(_flat(bands[:at])), _lines(_flat(bands[at:]))
        self.left = [piece for piece in self.above if piece.left < x]
        self.right = [piece for piece in self.above if piece.left > x]
        first = min(self.below, key=lambda piece: piece.top)
        self.opening = [piece for piece in self.below if piece.top <= first.bottom]

    def is_heading(self, piece: Piece) -> bool:
        return piece.size > _HEADING_SCALE * self.size

    @cached_property
    def is_drawn_in_turn(self) -> bool:
        return max(piece.order for piece in self.above) < min(piece.order for piece in self.below)

    @cached_property
    def is_drawn_by_column(self) -> bool:
        pieces = self.above + self.below
        return crossings(pieces, self.x) < len(rows_of(pieces)) / 2

    def is_possible(self) -> bool:
        only_right_goes_on = all(p.left > self.x and not self.is_heading(p) for p in self.opening)
        has_left_below = any(piece.left < self.x for piece in self.below)
        return bool(self.right) and has_left_below and not (self.left and only_right_goes_on)

    def is_ruled_off(self) -> bool:
        top, bottom = max(piece.bottom for piece in self.above), min(piece.top for piece in self.opening)
        reach = 4 * self.size
        crossing = (r for r in self.rules if r.left < self.x - reach and r.right > self.x + reach)
        return any(top < rule.top < bottom for rule in crossing) and len(rows_of(self.above)) > 1

    def follows_a_title(self) -> bool:
        return not self.left and self.is_drawn_in_turn and all(map(self.is_heading, self.right))

    def follows_finished_columns(self) -> bool:
        if not (self.left and self.is_drawn_by_column and self.is_drawn_in_turn):
            return False
        return max(piece.order for piece in self.left) < max(piece.order for piece in self.right)

    def precedes_a_story_of_two_columns(self) -> bool:
        """The text below runs from its left column straight into its right, past the text above."""
        left, right = [p for p in self.below if p.left < self.x], [p for p in self.below if p.left > self.x]
        if len(left) < 3 or len(right) < 3 or not self.is_drawn_by_column:
            return False
        start = min(right, key=lambda piece: piece.top)
        is_level = start.top < min(piece.top for piece in left) + 3 * self.size
        return is_level and any(piece.last + 1 == start.order and piece.top > start.bottom for piece in left)


# Any one of these shows that both columns end at a gap.
_SIGNS_OF_A_NEW_STOREY: tuple[Callable[[_Gap], bool], ...] = (
    _Gap.is_ruled_off,
    _Gap.follows_a_title,
    _Gap.follows_finished_columns,
    _Gap.precedes_a_story_of_two_columns,
)


def _storey_break(bands: list[Band], x: float, rules: list[Box]) -> int | None:
    """The band at which the columns start afresh, under a line or a heading too short to cross them."""
    sizes = sorted(piece.size for piece in _lines(_flat(bands)))
    size = sizes[len(sizes) // 2]
    for at in range(1, len(bands)):
        if _space_above(bands, at) >= _STOREY_GAP * size:
            gap = _Gap(bands, at, x, rules, size)
            if gap.is_possible() and any(sign(gap) for sign in _SIGNS_OF_A_NEW_STOREY):
                return at
    return None
