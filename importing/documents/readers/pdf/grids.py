"""Reads tables whose cells are ruled off."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from importing.documents.readers.pdf.geometry import ASCENT, DESCENT, Box, Piece, Word, around
from importing.documents.readers.pdf.pieces import MARKER, cell_text, join, make_pieces, rows_of

_TOUCH = 3.0  # points; lines this close meet
_MOST_LINES = 1500  # a page with more is a drawing
_TALLEST_CELL = 25  # lines; anything taller is a framed column of prose

Cells = list[list[list[Piece]]]  # rows, of cells, of lines


def ruled_tables(
    words: list[Word], lines: list[Box], curves: Sequence[Box] = ()
) -> tuple[list[Piece], list[Word]]:
    """The tables, and the words that are in none. Lines round a circle or an arc are a diagram's."""
    level = merged([line for line in lines if line.width > line.height])
    upright = [
        _swapped(line) for line in merged([_swapped(line) for line in lines if line.width <= line.height])
    ]
    tables = []
    if level and upright and len(level) + len(upright) <= _MOST_LINES:
        for across, down in _grids(level, upright):
            frame = around(across + down)
            if any(frame.holds(*curve.centre) and curve.area < 0.5 * frame.area for curve in curves):
                continue
            inside = [word for word in words if frame.holds(*word.box.centre)]
            cells = _cells(inside, frame, across, down)
            if _is_table(cells):
                tables.append(table_piece(cells))
                taken = {word.order for word in inside}
                words = [word for word in words if word.order not in taken]
    return tables, words


def table_piece(cells: Cells) -> Piece:
    lines = [line for row in cells for cell in row for line in cell]
    box, size = around(line.box for line in lines), lines[-1].size
    rows = [[cell_text(cell) for cell in row] for row in cells]
    return Piece(
        " ".join(cell for row in rows for cell in row if cell),
        *(box.left, box.right, box.top + ASCENT * size, size, min(line.order for line in lines)),
        bold=all(line.bold for cell in cells[0] for line in cell),
        angle=lines[0].angle,
        role=lines[0].role if len({line.role for line in lines}) == 1 else "",
        last=max(line.last for line in lines),
        rows=rows,
        depth=box.height - (ASCENT + DESCENT) * size,
    )


def merged(lines: list[Box]) -> list[Box]:
    """Level lines, with those that continue or double one another made one."""
    tracks: list[list[Box]] = []
    for line in sorted(lines, key=lambda line: line.top + line.bottom):
        if not tracks or line.centre[1] - tracks[-1][0].centre[1] > _TOUCH:
            tracks.append([])
        tracks[-1].append(line)
    result: list[Box] = []
    for track in tracks:
        y, start = track[0].centre[1], len(result)
        for line in sorted(track):
            if len(result) > start and line.left <= result[-1].right + _TOUCH:
                result[-1] = result[-1]._replace(right=max(line.right, result[-1].right))
            else:
                result.append(Box(line.left, y, line.right, y))
    return result


def _swapped(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _grids(level: list[Box], upright: list[Box]) -> list[tuple[list[Box], list[Box]]]:
    """Sets of lines that touch one another, smallest first, so that a table in a frame is found alone."""
    across, down = np.array(level)[:, None], np.array(upright)[None]
    meet = ((across[..., :2] - _TOUCH <= down[..., 2:]) & (down[..., :2] - _TOUCH <= across[..., 2:])).all(
        axis=2
    )
    grids, waiting = [], meet.any(axis=1)
    while waiting.any():
        rows = np.arange(len(level)) == waiting.argmax()
        while True:
            columns = meet[rows].any(axis=0)
            reached = meet[:, columns].any(axis=1)
            if (reached == rows).all():
                break
            rows = reached
        waiting &= ~rows
        grids.append(
            ([level[at] for at in np.flatnonzero(rows)], [upright[at] for at in np.flatnonzero(columns)])
        )
    return sorted(grids, key=lambda grid: around(grid[0] + grid[1]).height)


def _cells(words: list[Word], frame: Box, across: list[Box], down: list[Box]) -> Cells:
    """A cell that spans several is filed under the first. Lines that cut through words make no cells."""
    xs = sorted({frame.left - 1, *(line.left for line in down)})
    ys = sorted({frame.top - 1, frame.bottom + 1, *(line.top for line in across)})
    walls = [
        sorted([xs[0], *(line.left for line in down if line.top < (top + bottom) / 2 < line.bottom)])
        for top, bottom in pairwise(ys)
    ]
    found: dict[tuple[int, float], list[Word]] = defaultdict(list)
    cut = 0
    for word in words:
        x, y = word.box.centre
        row = bisect(ys, y) - 1
        cut += any(word.left + 2 < wall < word.right - 2 for wall in walls[row])
        wall = walls[row][bisect(walls[row], x) - 1]
        while (
            row
            and wall in walls[row - 1]
            and not any(e.top == ys[row] and e.left < x < e.right for e in across)
        ):
            row -= 1
        found[row, wall].append(word)
    if cut > 0.05 * len(words):
        return []
    columns = sorted({wall for _, wall in found})
    cells = [
        [[join(line) for line in rows_of(make_pieces(found.get((row, wall), [])))] for wall in columns]
        for row in sorted({row for row, _ in found})
    ]
    return [part for row in cells for part in (_unruled_rows(row) if len(cells) <= 3 else [row])]


def _unruled_rows(row: list[list[Piece]]) -> Cells:
    """Some tables rule off only their head, so that one tall row holds a row on each of its lines."""
    brief = any(all(len(line.text.split()) <= 2 for line in cell) for cell in row)
    if brief and len(row[0]) >= 3 and all(len(cell) == len(row[0]) for cell in row):
        return [[[line] for line in lines] for lines in zip(*row, strict=True)]
    return [row]


def _is_table(cells: Cells) -> bool:
    full = [row for row in cells if sum(map(bool, row)) >= 2]
    filled = [cell for row in cells for cell in row if cell]
    if len(full) < 2 or len(filled) < 0.3 * len(cells) * len(cells[0]):
        return False
    if max(map(len, filled)) > _TALLEST_CELL or all(len(cell) > 4 for row in full[1:] for cell in row):
        return False
    # Numbered rules laid out in a grid are still rules.
    numbered = [
        row
        for row in full
        if MARKER.fullmatch(cell_text(row[0])) and re.search(r"(\w+\W+){4}", cell_text(row[1]))
    ]
    return len(cells[0]) > 2 or len(numbered) < 0.5 * len(full)
