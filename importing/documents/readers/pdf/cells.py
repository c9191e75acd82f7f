"""Gathers aligned text into the cells of a table that has no grid."""

import re
from bisect import bisect
from itertools import pairwise
from statistics import median_low

from importing.documents.readers.pdf.fonts import BULLET
from importing.documents.readers.pdf.geometry import Box, Piece, around
from importing.documents.readers.pdf.grids import Cells, table_piece
from importing.documents.readers.pdf.pieces import MARKER, cell_text, join, rows_of

Passage = list[Piece]  # whole lines, the first of which starts something new
Row = list[list[Piece]]  # a printed row: its pieces in each column

_TALLEST_CELL = 6  # lines


def is_table(cells: Cells) -> bool:
    full = [row for row in cells if sum(map(bool, row)) >= 2]
    is_mostly_full = len(full) >= 0.6 * len(cells)
    return is_mostly_full and _is_filled(cells, full) and _is_straight(full) and not _holds_rules(cells)


def cells_as_drawn(pieces: list[Piece], walls: list[float], rules: list[Box]) -> Cells:
    """Most programs draw a table cell by cell, which shows exactly where cells of several lines end."""
    rows: list[Row] = []
    before, was = pieces[0], len(walls) + 1
    for piece in sorted(pieces, key=lambda piece: piece.order):
        at = column_of(piece, walls)
        parted = piece.base - before.base > 1.6 * piece.size or piece.bold != before.bold
        if at < was or (
            at == was and not piece.level_with(before) and (parted or _is_ruled(before, piece, rules))
        ):
            rows.append([[] for _ in range(len(walls) + 1)])
        rows[-1][at].append(piece)
        before, was = piece, at
    cells = [[[join(line) for line in rows_of(cell)] for cell in row] for row in rows]
    boxes = [around(line.box for cell in row for line in cell) for row in cells]
    wraps = any(len(cell) > 1 for row in cells for cell in row)
    by_line = (
        any(row[0] and row[0][0].text[0].islower() for row in cells)
        and not cell_text(cells[0][0])[:1].islower()
    )
    return cells if wraps and not by_line and all(a.bottom <= b.top + 1 for a, b in pairwise(boxes)) else []


def column_of(piece: Piece, walls: list[float]) -> int:
    return bisect(walls, (piece.left + piece.right) / 2)


def _is_ruled(upper: Piece, lower: Piece, rules: list[Box]) -> bool:
    """Whether a line that is more than an underline runs between them."""
    return any(
        upper.base < rule.top < lower.base
        and rule.left < upper.right
        and rule.right > upper.left
        and rule.width > upper.width + upper.size
        for rule in rules
    )


def cells_by_spacing(rows: list[Row], rules: list[Box]) -> Cells:
    """Printed rows gathered into table rows, whose cells may run to several lines."""
    lines = [[join(cell) if cell else None for cell in row] for row in rows]
    firsts = [next(filter(None, row)) for row in lines]
    steps = [b.base - a.base for a, b in pairwise(firsts)]
    ruled = [_is_ruled(a, b, rules) for a, b in pairwise(firsts)]
    spaced = [
        step > max(1.2 * min(steps), 1.35 * first.size) for step, first in zip(steps, firsts, strict=False)
    ]
    is_ruled_throughout = sum(ruled) >= max(3, 0.25 * len(ruled))
    cells: Cells = []
    for at, row in enumerate(lines):
        if at == 0 or ruled[at - 1] or is_ruled_throughout:
            opens = at == 0 or ruled[at - 1]
        elif spaced[at - 1] or steps[at - 1] < 0.8 * firsts[at].size:
            opens = spaced[at - 1]
        else:
            opens = not _wraps(row, cell_text(cells[-1][0]), rows_are_spaced=sum(spaced) >= 2)
        if opens:
            cells.append([[] for _ in row])
        for cell, line in zip(cells[-1], row, strict=True):
            if line:
                cell.append(line)
    return cells


def _wraps(row: list[Piece | None], cell_above: str, rows_are_spaced: bool) -> bool:
    """Whether a printed row only carries on the cells of the one above."""
    if row[0] is None or (row[0].text[0].islower() and not cell_above[:1].islower()):
        return True
    if all(line is None or re.fullmatch(r"\([^\W\d]{3}.*\)", line.text) for line in row):
        return True
    return rows_are_spaced and any(line is None or line.text[0].islower() for line in row)


def _is_filled(cells: Cells, full: Cells) -> bool:
    """Whether the cells are many and close enough to be more than labels that happen to line up."""
    if sum(bool(cell) for row in full for cell in row) < 0.55 * len(full) * len(cells[0]):
        return False
    if len(full) != 2:
        return len(full) > 2
    head, body = ([cell[0] for cell in row if cell] for row in full)
    headed = all(line.bold for line in head) and not body[-1].bold
    return (headed or len(head) == len(body) > 2) and body[0].base - head[0].base < 4 * body[0].size


def _is_straight(cells: Cells) -> bool:
    """Whether most columns are set flush left, flush right or centred, as a diagram's labels are not."""

    def is_flush(lines: list[Piece]) -> bool:
        edges = zip(*((line.left, line.right, (line.left + line.right) / 2) for line in lines), strict=True)
        return not lines or any(
            sum(abs(x - middle) < 0.4 * lines[0].size for x in xs) >= 0.6 * len(lines)
            for xs in edges
            for middle in [median_low(xs)]
        )

    columns = [[cell[0] for cell in column if cell] for column in zip(*cells[1:], strict=True)]
    return sum(map(is_flush, columns)) > 0.6 * len(columns)


def _holds_rules(cells: Cells) -> bool:
    """Whether the last column is running text, with paragraphs or numbered rules, and no mere cell."""
    last = [row[-1] for row in cells if row[-1]]
    numbered = sum(
        line.text.count(" ") > 3 and bool(MARKER.fullmatch(line.text.split()[0])) and line.text[0] != BULLET
        for cell in last
        for line in cell[:1]
    )
    return max(map(len, last), default=0) > _TALLEST_CELL or numbered >= max(2, 0.4 * len(last))


def table_passages(cells: Cells) -> list[Passage]:
    """Rows of one cell above and below a table are plain lines, and so is a heading inside it."""
    full = [at for at, row in enumerate(cells) if sum(map(bool, row)) >= 2]
    size = _row_size(cells[full[-1]])
    blocks: list[Passage] = []
    table: Cells = []
    for at, row in enumerate(cells):
        if at in full or (full[0] < at < full[-1] and _row_size(row) < 1.1 * size):
            table.append(row)
            continue
        if table:
            blocks.append([table_piece(table)])
            table = []
        blocks.append([line for cell in row for line in cell])
    return [*blocks, [table_piece(table)]] if table else blocks


def _row_size(row: list[list[Piece]]) -> float:
    return max(line.size for cell in row for line in cell)
