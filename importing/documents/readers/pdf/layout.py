"""Puts a page's pieces in reading order, by cutting it along the gutters between its columns."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from importing.documents.readers.pdf.alignment import across_gutters, crossings, with_hanging_numbers
from importing.documents.readers.pdf.geometry import Box, Piece
from importing.documents.readers.pdf.pieces import join, rows_of

_NARROWEST_GUTTER = 4.0  # points
_DEEPEST_CUT = 60

Band = list[Piece]  # pieces with clear paper above and below them, right across the region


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
    return _keep_paragraphs_whole(_order(pieces, rules, column, 0))


def _order(pieces: list[Piece], rules: list[Box], column: Column, depth: int) -> list[Placed]:
    bands = _bands(pieces)
    gutter = _tallest_gutter(bands) if depth < _DEEPEST_CUT else None
    if gutter is None:
        return _top_down(pieces, column)
    above, beside, below = bands[: gutter.start], bands[gutter.start : gutter.end], bands[gutter.end :]
    return [
        *_order(_flat(above), rules, column, depth + 1),
        *_side_by_side(beside, gutter.x, rules, column, depth + 1),
        *_order(_flat(below), rules, column, depth + 1),
    ]


def _flat(bands: list[Band]) -> list[Piece]:
    return [piece for band in bands for piece in band]


def _top_down(pieces: list[Piece], column: Column) -> list[Placed]:
    placed = []
    for row in rows_of(pieces):
        lines = [[row[0]]]
        for before, piece in pairwise(row):
            if before.rows or piece.rows or piece.left < before.right - piece.size:
                lines.append([])
            lines[-1].append(piece)
        placed += [Placed(join(line), column) for line in lines]
    return placed


def _bands(pieces: list[Piece]) -> list[Band]:
    bands: list[Band] = []
    bottom = float("-inf")
    for piece in sorted(pieces, key=lambda piece: piece.top):
        if piece.top > bottom or not bands:
            bands.append([])
        bands[-1].append(piece)
        bottom = max(bottom, piece.bottom)
    return bands


def _gaps(pieces: list[Piece]) -> list[Column]:
    """The stretches between the pieces that none of them reaches into."""
    gaps, reach = [], None
    for piece in sorted(pieces, key=lambda piece: piece.left):
        if reach is not None and piece.left - reach >= _NARROWEST_GUTTER:
            gaps.append(Column(reach, piece.left))
        reach = piece.right if reach is None else max(reach, piece.right)
    return gaps


def _tallest_gutter(bands: list[Band]) -> _Gutter | None:
    pieces = _flat(bands)
    # A gutter ends where text starts. Columns whose lines share no band show only in the whole.
    edges = {round(gap.right) for group in (*bands, pieces) for gap in _gaps(group)}
    best, best_score = None, (0.0, 0)
    for x in sorted(edge - _NARROWEST_GUTTER / 2 for edge in edges):
        blocked = [at for at, band in enumerate(bands) if any(p.left < x < p.right for p in band)]
        for before, end in pairwise([-1, *blocked, len(bands)]):
            gutter = _trimmed(bands, _Gutter(x, before + 1, end))
            if gutter is None:
                continue
            run = _flat(bands[gutter.start : gutter.end])
            height = max(piece.bottom for piece in run) - min(piece.top for piece in run)
            if (score := (height, -crossings(run, x))) > best_score:
                best, best_score = gutter, score
    return best


def _trimmed(bands: list[Band], gutter: _Gutter) -> _Gutter | None:
    """Without the short lines above and below the columns that merely fail to reach the gutter."""
    x, start, end = gutter
    left = [at for at in range(start, end) if any(piece.left < x for piece in bands[at])]
    right = [at for at in range(start, end) if any(piece.left > x for piece in bands[at])]
    if not left or not right:
        return None
    if left[-1] < right[0]:
        return None
    # Text wholly above the left side comes after it only if it is drawn after it, as a second column is.
    if right[-1] < left[0] and (end - start < 6 or bands[right[-1]][0].order < bands[left[0]][0].order):
        return None

    def space_above(at: int) -> float:
        return min(piece.top for piece in bands[at]) - max(piece.bottom for piece in bands[at - 1])

    if start > 0 and right[0] > start:
        start = max(range(start, right[0] + 1), key=lambda at: (round(space_above(at)), at))
    if end < len(bands) and right[-1] + 1 < end:
        end = max(range(right[-1] + 1, end + 1), key=lambda at: (round(space_above(at)), -at))
    sides = {piece.left < x for piece in _flat(bands[start:end])}
    return _Gutter(x, start, end) if len(sides) == 2 else None


def _side_by_side(bands: list[Band], x: float, rules: list[Box], column: Column, depth: int) -> list[Placed]:
    pieces = _flat(bands)
    if len(rows_of(pieces)) == 1 and not _are_strangers(pieces):
        return _top_down(pieces, column)
    if numbered := with_hanging_numbers(pieces, x):
        return _order(numbered, rules, column, depth)
    paired = [band for band in bands if len({piece.left < x for piece in band}) == 2]
    # A table's head may span its columns, so it has a say in them only where the rows are few.
    gaps = _gaps(_flat(paired[1:] if len(paired) > 4 else paired))
    walls = sorted({x, *(gap.right - 1 for gap in gaps if not gap.left < x < gap.right)})
    if blocks := across_gutters(pieces, walls, x, rules):
        return [Placed(line, column, opens=at == 0) for block in blocks for at, line in enumerate(block)]
    if cut := _storey_break(bands, x, rules):
        return _order(_flat(bands[:cut]), rules, column, depth) + _order(
            _flat(bands[cut:]), rules, column, depth
        )
    left, right = [p for p in pieces if p.left < x], [p for p in pieces if p.left > x]
    first = Column(column.left, max(piece.right for piece in left))
    second = Column(min(piece.left for piece in right), max(piece.right for piece in right))
    # A column of short lines says nothing of its own width, but its neighbour does.
    room = min(column.right - second.left, first.right - first.left)
    second = Column(second.left, max(second.right, second.left + room))
    first = Column(
        first.left, max(first.right, min(x - 2 * left[0].size, first.left + second.right - second.left))
    )
    top = min(piece.top for piece in right)
    captions = [piece for piece in left if piece.bottom > top]
    if captions and _are_captions(captions, right):
        heading = _order([piece for piece in left if piece.bottom <= top], rules, column, depth)
        return heading + _order(right, rules, second, depth) + _order(captions, rules, first, depth)
    return _order(left, rules, first, depth) + _order(right, rules, second, depth)


def _are_captions(left: list[Piece], right: list[Piece]) -> bool:
    """Small print beside the text, which would otherwise come between a heading and that text."""
    return max(piece.size for piece in left) < 0.9 * min(piece.size for piece in right) and max(
        piece.width for piece in left
    ) < 0.5 * max(piece.width for piece in right)


def _are_strangers(row: list[Piece]) -> bool:
    """Whether pieces on one baseline are the only lines of separate columns."""
    return any(
        b.order != a.last + 1 and min(len(a.text.split()), len(b.text.split())) > 2 for a, b in pairwise(row)
    )


def _storey_break(bands: list[Band], x: float, rules: list[Box]) -> int | None:
    """The band at which the columns start afresh, under a line or a heading too short to cross them."""
    pieces = _flat(bands)
    size = sorted(piece.size for piece in pieces)[len(pieces) // 2]
    by_column = crossings(pieces, x) < len(rows_of(pieces)) / 2
    for at in range(1, len(bands)):
        top, bottom = max(piece.bottom for piece in bands[at - 1]), min(piece.top for piece in bands[at])
        if bottom - top < 0.8 * size:
            continue
        above, below = _flat(bands[:at]), _flat(bands[at:])
        left, right = [p for p in above if p.left < x], [p for p in above if p.left > x]
        if not right or all(piece.left > x for piece in below):
            continue
        if left and all(piece.left > x and piece.size < 1.25 * size for piece in bands[at]):
            continue
        ruled = any(top < r.top < bottom and r.left < x - 4 * size and r.right > x + 4 * size for r in rules)
        if ruled and len(rows_of(above)) > 1:
            return at
        drawn_first = max(piece.order for piece in above) < min(piece.order for piece in below)
        if not left:
            if drawn_first and all(piece.size > 1.25 * size for piece in right):
                return at
            continue
        if by_column and drawn_first and max(p.order for p in left) < max(p.order for p in right):
            return at
        # Headings may be drawn apart from the text, and then only the text shows which column goes on.
        text = max((p.order for p in left if p.size < 1.25 * size), default=0)
        goes_on = min((p.order for p in _flat(bands[at + 1 :]) if p.left < x), default=0)
        if (
            len({piece.left < x for piece in bands[at]}) == 1
            and all(piece.size > 1.25 * size for piece in bands[at])
            and all(piece.size < 0.95 * bands[at][0].size for piece in _flat(bands[at + 1 : at + 2]))
            and abs(max(p.base for p in left) - max(p.base for p in right)) < 4 * size
            and (not by_column or text < min(p.order for p in right) < goes_on)
        ):
            return at
    return None


def _keep_paragraphs_whole(placed: list[Placed]) -> list[Placed]:
    """Where text flows round a caption or a box no straight cut is right, but the order of drawing is."""
    by_order = {item.piece.order: item for item in placed}
    following = {
        id(item): after
        for item in placed
        if (after := by_order.get(item.piece.last + 1)) and _runs_on(item.piece, after.piece)
    }
    followers = {id(item) for item in following.values()}
    result = []
    for item in placed:
        if id(item) not in followers:
            result.append(item)
            while id(result[-1]) in following:
                result.append(following[id(result[-1])])
    return _headings_by_their_text(result, by_order)


def _headings_by_their_text(placed: list[Placed], by_order: dict[int, Placed]) -> list[Placed]:
    headings = {}
    for item, following in pairwise(placed):
        text = by_order.get(item.piece.last + 1)
        if text is not None and text is not following and _heads(item.piece, text.piece):
            headings[id(text)] = item
    moved = {id(item) for item in headings.values()}
    result: list[Placed] = []
    for item in placed:
        if id(item) not in moved:
            at = len(result)
            result.append(item)
            while id(result[at]) in headings:
                result.insert(at, headings[id(result[at])])
    return result


def _heads(heading: Piece, text: Piece) -> bool:
    return (
        heading.size > 1.15 * text.size
        and 0 < text.top - heading.bottom < 1.5 * text.size
        and abs(heading.left - text.left) < 2 * text.size
        and text.width > heading.width
    )


def _runs_on(line: Piece, after: Piece) -> bool:
    if line.rows or after.rows:
        return False
    return (
        abs(line.size - after.size) < 0.3
        and 0.8 < (after.base - line.base) / line.size < 1.6
        and min(line.right, after.right) - max(line.left, after.left) > 0.5 * min(line.width, after.width)
        and bool(re.search(r"(\S+ ){3}", line.text))
    )
