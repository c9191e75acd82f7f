"""Finding the header among the rows of a sheet, and naming the cells below it."""

from collections.abc import Sequence
from typing import Any

from importing.tables.records import Notice
from importing.tables.table import Row, Table, check_shape
from importing.tables.values import legality_status, line_of
from importing.tables.vocabulary import KNOWN, column_key

HEADER_WITHIN = 30  # filled rows


def is_filled(cell: Any) -> bool:
    return cell is not None and (not isinstance(cell, str) or bool(cell.strip()))


def find_header(grid: Sequence[Sequence[Any]], expected: list[str]) -> tuple[int, int]:
    """The header's index, and how many of its names are known. Failing any, it is the first full row."""
    known = KNOWN | {column_key(name) for name in expected}
    head: list[tuple[int, int, int]] = []
    of_statuses: set[int] = set()  # "Banned" and "Legal" may name columns, but more often fill them.
    for index, cells in enumerate(grid):
        if filled := [cell for cell in cells if is_filled(cell)]:
            names = {column_key(cell) for cell in filled if isinstance(cell, str) and len(cell) < 80}
            head.append((index, len(names & known - {"no"}), len(filled)))
            if all(map(legality_status, names & known)):
                of_statuses.add(index)
            if len(head) == HEADER_WITHIN:
                break
    if not head:
        return 0, 0
    widest = max(width for *_, width in head)
    first_full = next(row for row in head if row[2] * 2 > widest)
    # Below the first full row, one known word is more likely a value ("Action", "Rules") than a name.
    candidates = [row for row in head if (row[1] >= 2 and row[0] not in of_statuses) or row is first_full]
    index, score, _ = max(candidates, key=lambda row: (row[1], -row[0]))
    return index, score


def table_of(name: str, grid: Sequence[Sequence[Any]], expected: list[str], sheet: str = "") -> Table:
    start, _ = find_header(grid, expected)
    width = max(
        (n + 1 for cells in grid[start:] for n, cell in enumerate(cells) if is_filled(cell)), default=0
    )
    check_shape(name, 0, width)
    header = [line_of(cell) for cell in grid[start][:width]] if grid else []
    header += [""] * (width - len(header))
    columns: list[str] = []
    for number, column in enumerate(header, 1):
        column = column or f"column {number}"
        columns.append(f"{column} {number}" if column in columns else column)

    title = " ".join(line_of(cell) for cells in grid[:start] for cell in cells if is_filled(cell))
    table = Table(name, columns, [], sheet, title=title)
    repeated = {column: cell for column, cell in zip(columns, header, strict=True) if cell}
    for number, cells in enumerate(grid[start + 1 :], start + 2):
        filled = {column: cell for column, cell in zip(columns, cells, strict=False) if is_filled(cell)}
        if not filled or (
            filled.keys() == repeated.keys() and all(line_of(filled[c]) == repeated[c] for c in filled)
        ):
            continue
        if len(filled) == 1 < width and str(cells[0]).startswith(("# ", "//")):
            table.notices.append(Notice(table.place(number), "left out, as a comment."))
            continue
        table.rows.append(Row(number, filled))
    check_shape(name, len(table.rows))
    used = {column for row in table.rows for column in row.cells}
    table.columns = [column for column in columns if column in repeated or column in used]
    return table
