"""A ban list with a row for each card and a column for each format."""

import re
from dataclasses import replace

from importing.tables.table import Row, Table, check_shape
from importing.tables.values import is_nothing, legality_status, line_of
from importing.tables.vocabulary import NAMES, column_key

_FIELDS = NAMES["legality"]
_CARD = {*_FIELDS["card"], *_FIELDS["card_id"]}
_SHARED = _CARD | {key for field in ("date", "announced", "reason", "url", "id") for key in _FIELDS[field]}
_OWN = {key for keys in _FIELDS.values() for key in keys}
_AMOUNT = re.compile(r"[\s,(]+(?:to )?[+-]?\d.*")


def by_format(table: Table) -> Table:
    """With a row for each card and format. Any other table stays as it is."""
    shared = [column for column in table.columns if column_key(column) in _SHARED]
    formats = [column for column in table.columns if column not in shared]
    if _CARD.isdisjoint(map(column_key, shared)) or not _OWN.isdisjoint(map(column_key, formats)):
        return table
    filled = [cells for column in formats if (cells := _cells(table, column))]
    if len(filled) < 2 or not all(map(_are_statuses, filled)):
        return table
    rows = [
        Row(row.number, {**about, "format": column, "status": row.cells[column]})
        for row in table.rows
        for about in [{column: row.cells[column] for column in shared if column in row.cells}]
        for column in formats
        if _said(row, column)
    ]
    check_shape(table.file, len(rows))
    return replace(table, columns=[*shared, "format", "status"], rows=rows)


def _said(row: Row, column: str) -> str:
    said = line_of(row.cells.get(column))
    return "" if is_nothing(said) else said


def _cells(table: Table, column: str) -> list[str]:
    return [said for row in table.rows[:500] if (said := _said(row, column))]


def _are_statuses(cells: list[str]) -> bool:
    """Some may be in the format's own words."""
    return 2 * sum(bool(legality_status(_AMOUNT.sub("", cell[:100]))) for cell in cells) >= len(cells)
