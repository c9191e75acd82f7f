"""From files to records, without the database."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from corpus.errors import InvalidInput
from rulings.tables.columns import Layout, Unrecognised, guess_kind, recognise
from rulings.tables.files import read_tables
from rulings.tables.options import TableOptions
from rulings.tables.parsing import parse
from rulings.tables.records import Notice, Place, Records
from rulings.tables.table import MAX_FILES, Table, check_shape


@dataclass
class Reading:
    records: Records = field(default_factory=Records)
    layouts: list[tuple[Place, Layout]] = field(default_factory=list)  # how each table was understood


def read_files(files: Iterable[tuple[str, bytes]], options: TableOptions) -> Reading:
    reading = Reading()
    rows = 0
    for count, (name, data) in enumerate(files, 1):
        if count > MAX_FILES:
            raise InvalidInput(f"One import takes up to {MAX_FILES:,} tables. Import the folder in parts.")
        tables = tables_in(name, data, options)
        rows += sum(len(table.rows) for table in tables)
        check_shape(name if count == 1 else "This import", rows)
        _read_file(tables, options, reading)
    return reading


def tables_in(name: str, data: bytes, options: TableOptions) -> list[Table]:
    tables = read_tables(name, data, filter(None, options.mapping.values()))
    if len(tables) == 1:
        # With one sheet, its name says what it holds but need not be in every message.
        tables[0].title, tables[0].sheet = f"{tables[0].sheet} {tables[0].title}".strip(), ""
    return tables


def _read_file(tables: list[Table], options: TableOptions, reading: Reading) -> None:
    """A workbook may have sheets of notes beside its tables, so it is refused only if no sheet can be read."""
    refusals: list[tuple[Table, Unrecognised]] = []
    for table in tables:
        try:
            if not table.rows and not table.columns:
                continue
            if options.kind and len(tables) > 1 and _is_other_kind(table, tables, options):
                raise Unrecognised(f"{table.place()} does not hold {options.kind}.")
            layout = recognise(table, options)
        except Unrecognised as refusal:
            refusals.append((table, refusal))
            continue
        reading.records.extend(parse(table, layout, options))
        reading.layouts.append((table.place(), layout))
    if len(refusals) == len(tables):
        raise max(refusals, key=lambda refusal: len(refusal[0].rows))[1]
    for table, _ in refusals:
        message = f"left out, because its columns were not recognised: {', '.join(table.columns[:12])}."
        reading.records.notices += [*table.notices, Notice(table.place(), message)]


def _is_other_kind(table: Table, tables: list[Table], options: TableOptions) -> bool:
    plain = TableOptions()
    return guess_kind(table, plain) != options.kind and any(
        guess_kind(t, plain) == options.kind for t in tables
    )
