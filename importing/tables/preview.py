"""How a table would be read, for the form in which an editor corrects that."""

from dataclasses import dataclass

from corpus.errors import InvalidInput
from importing.tables.columns import FIELDS, guess_kind, lay_out, recognise
from importing.tables.options import TableOptions
from importing.tables.parsing import parse
from importing.tables.reading import tables_in
from importing.tables.records import Kind
from importing.tables.table import Table
from importing.tables.values import line_of

_ROWS = 5
_CELL = 200


@dataclass(frozen=True)
class Preview:
    sheet: str  # empty if the file has only one table
    kind: Kind | None  # None if the columns do not tell
    columns: list[str]
    fields: tuple[str, ...]  # all that this kind has
    mapping: dict[str, str]  # field -> column, for the fields that have one
    rows: list[list[str]]  # the first few, with long cells cut
    row_count: int
    problem: str  # why an import with these options would be refused, or empty


def preview(name: str, data: bytes, options: TableOptions | None = None) -> list[Preview]:
    """One for each table in the file. Raises only if the file cannot be read at all."""
    options = options or TableOptions()
    return [_preview(table, options) for table in tables_in(name, data, options)]


def _preview(table: Table, options: TableOptions) -> Preview:
    kind, mapping, problem = options.kind, {}, ""
    try:
        if kind := kind or guess_kind(table, options):
            mapping = {
                field: columns[0] for field, columns in lay_out(table, kind, options.mapping).fields.items()
            }
        parse(table, recognise(table, options), options)
    except InvalidInput as refusal:
        problem = str(refusal)
    rows = [
        [line_of(row.cells.get(column))[:_CELL] for column in table.columns] for row in table.rows[:_ROWS]
    ]
    return Preview(
        table.sheet,
        kind,
        table.columns,
        FIELDS[kind] if kind else (),
        mapping,
        rows,
        len(table.rows),
        problem,
    )
