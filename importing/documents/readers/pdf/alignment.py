"""Finds text that is read across its gutters: unruled tables, contents pages, labels and side headings."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import pairwise
from statistics import median, median_low

from importing.documents.readers.pdf.fonts import BULLET
from importing.documents.readers.pdf.geometry import Box, Piece, around
from importing.documents.readers.pdf.grids import Cells, table_piece
from importing.documents.readers.pdf.pieces import MARKER, cell_text, join, rows_of

Block = list[Piece]  # whole lines, the first of which starts something new
Row = list[list[Piece]]  # a printed row: its pieces in each column

_LABEL = re.compile(r"(?i)(rule|law|section|article|chapter|part|appendix|§) ?(no\. ?)?[\dIVXA-Z][\w.-]*")
_TALLEST_CELL = 6  # lines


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


def across_gutters(pieces: list[Piece], walls: list[float], main: float, rules: list[Box]) -> list[Block]:
    """The text in reading order, or nothing if the gutter at `main` parts columns that are read in turn."""
    if any(piece.rows for piece in pieces):
        return []
    left, right = [p for p in pieces if p.left < main], [p for p in pieces if p.left > main]
    printed = rows_of(pieces)
    rows = [[[p for p in row if _column(p, walls) == at] for at in range(len(walls) + 1)] for row in printed]
    columns = [[join(row[at]) for row in rows if row[at]] for at in range(len(walls) + 1)]
    shared = sum(row[0].left < main < row[-1].left for row in printed)
    by_row = crossings(pieces, main) >= max(shared, 2)
    if _is_contents(columns) and shared >= 0.8 * len(columns[-1]):
        return [[join(row)] for row in printed]
    if by_row and _is_river(printed):
        return [[join(row) for row in printed]]
    if _has_bullets(left) and _has_bullets(right):
        return []
    if _is_prose(left) and _is_prose(right) and not (by_row and _drawn_by_cell(pieces, main)):
        return _lines(printed) if by_row and len(printed) < 3 else []
    if _is_prose(left) and not by_row:
        return []
    cells = (by_row and _cells_as_drawn(pieces, walls, rules)) or _cells(rows, rules)
    full = [row for row in cells if sum(map(bool, row)) >= 2]
    if len(columns) == 2 and sum(line.text.endswith(":") for line in columns[0]) >= max(0.8 * shared, 1):
        return _lines(printed) if by_row or shared == len(columns[0]) else []
    brief = any(median(len(line.text) for line in column) <= 8 for column in columns if len(column) > 2)
    lined_up = len(full) >= 0.6 * len(cells) and (by_row or (brief and shared >= 0.8 * len(printed)))
    if lined_up and _is_filled(cells, full) and _is_straight(full) and not _holds_rules(cells):
        return _tables(cells)
    if by_row and len(printed) < 3:
        return _lines(printed)
    if (by_row and len(full) >= 2) or _are_side_headings(left, right):
        return _by_side_heading(left, right)
    return []


def _lines(printed: list[list[Piece]]) -> list[Block]:
    blocks: list[Block] = []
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


def _is_river(printed: list[list[Piece]]) -> bool:
    """Wide spaces that happen to line up in a few lines of justified text."""
    gaps = [(a, b) for row in printed for a, b in pairwise(row)]
    return 0 < len(gaps) <= 6 and all(
        b.left - a.right < 3 * b.size and b.order == a.last + 1 and b.text[0].islower() for a, b in gaps
    )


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


def _cells_as_drawn(pieces: list[Piece], walls: list[float], rules: list[Box]) -> Cells:
    """Most programs draw a table cell by cell, which shows exactly where cells of several lines end."""
    rows: list[Row] = []
    before, was = pieces[0], len(walls) + 1
    for piece in sorted(pieces, key=lambda piece: piece.order):
        at = _column(piece, walls)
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


def _column(piece: Piece, walls: list[float]) -> int:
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


def _cells(rows: list[Row], rules: list[Box]) -> Cells:
    """Printed rows gathered into table rows, whose cells may run to several lines."""
    lines = [[join(cell) if cell else None for cell in row] for row in rows]
    firsts = [next(filter(None, row)) for row in lines]
    steps = [b.base - a.base for a, b in pairwise(firsts)]
    ruled = [_is_ruled(a, b, rules) for a, b in pairwise(firsts)]
    spaced = [
        step > max(1.2 * min(steps), 1.35 * first.size) for step, first in zip(steps, firsts, strict=False)
    ]
    cells: Cells = []
    for at, row in enumerate(lines):
        if at == 0 or ruled[at - 1]:
            opens = True
        elif sum(ruled) >= 3 and sum(ruled) >= 0.25 * len(ruled):
            opens = False
        elif spaced[at - 1] or steps[at - 1] < 0.8 * firsts[at].size:
            opens = spaced[at - 1]
        else:
            filled = [line for line in row if line]
            wraps = row[0] is None or (row[0].text[0].islower() and not cell_text(cells[-1][0])[:1].islower())
            wraps |= sum(spaced) >= 2 and (len(filled) < len(row) or any(f.text[0].islower() for f in filled))
            opens = not wraps
        if opens:
            cells.append([[] for _ in row])
        for cell, line in zip(cells[-1], row, strict=True):
            if line:
                cell.append(line)
    return cells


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


def _tables(cells: Cells) -> list[Block]:
    """Rows of one cell above and below a table are plain lines, and so is a heading inside it."""
    full = [at for at, row in enumerate(cells) if sum(map(bool, row)) >= 2]
    size = _row_size(cells[full[-1]])
    blocks: list[Block] = []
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


def _paragraphs(pieces: list[Piece]) -> list[Block]:
    blocks: list[Block] = []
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


def _by_side_heading(left: list[Piece], right: list[Piece]) -> list[Block]:
    """Each label on the left, then what stands to its right as far down as the next label."""
    text = [join(row) for row in rows_of(right)]
    labels: list[Block] = []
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
    beside: list[Block] = [[] for _ in range(len(labels) + 1)]
    for line in text:
        beside[bisect(tops, line.base)].append(line)
    blocks = [beside[0], *(block for pair in zip(labels, beside[1:], strict=True) for block in pair)]
    return [block for block in blocks if block]
