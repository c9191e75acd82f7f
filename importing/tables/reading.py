"""From files to records, without the database."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from corpus.errors import InvalidInput, Remedy
from corpus.progress import Progress, silent
from importing.tables.columns import Layout, Unrecognised, guess_kind, recognise
from importing.tables.files import read_tables
from importing.tables.files.format_columns import by_format
from importing.tables.files.name_lists import read_names
from importing.tables.options import TableOptions
from importing.tables.parsing import parse
from importing.tables.records import Notice, Place, Records
from importing.tables.table import Table, check_shape

Read = Callable[[TableOptions], Records]


def read_files(
    files: Sequence[tuple[str, bytes]], choose: Callable[[str, Read], Records], progress: Progress = silent
) -> Records:
    """`choose` reads a file with the options that it needs. A folder may hold notes beside its tables."""
    records = Records()
    refusals: list[Unrecognised] = []
    for count, (name, data) in enumerate(files):
        progress("Reading tables", count, len(files))
        try:
            records.extend(choose(name, partial(read_file, name, data)))
        except Unrecognised as refusal:
            refusals.append(refusal)
            records.notices.append(Notice(Place(name), "left out, because its columns were not recognised."))
        check_shape("This import" if count else name, records.rows)
    if refusals and not records:
        raise refusals[0]
    if not records:
        reasons = " ".join(map(str, records.notices[:3]))
        raise InvalidInput(f"{files[0][0]} has no rows to import below its header. {reasons}".strip())
    # The same columns are left unread in each file of a folder.
    unread = {notice.message: notice for notice in reversed(records.notices) if isinstance(notice, _Unread)}
    records.notices = [one for one in records.notices if unread.get(one.message, one) is one]
    return records


def read_file(name: str, data: bytes, options: TableOptions) -> Records:
    """A workbook may hold notes beside its tables, so it is refused only if none is recognised."""
    records = Records()
    refusals: list[tuple[Table, Unrecognised]] = []
    tables = tables_in(name, data, options)
    records.rows = sum(len(table.rows) for table in tables)
    check_shape(name, records.rows)
    for table, layout in _recognised(tables, options, refusals):
        records.extend(parse(table, layout, options))
        if columns := _unread(table, layout):
            message = f"columns not read as part of the {layout.kind}: {', '.join(columns[:20])}."
            records.notices.append(_Unread(table.place(), message))
            records.remedies.append(Remedy("Say which column holds what", needs="mapping"))
    if refusals and not records:
        table, refusal = max(refusals, key=lambda refusal: len(refusal[0].rows))
        refusal.args = (" ".join(map(str, [refusal, *table.notices[-3:]])),)  # A column may be hidden.
        raise refusal
    for table, _ in refusals:
        message = f"left out, because its columns were not recognised: {', '.join(table.columns[:12])}."
        records.notices += [*table.notices, Notice(table.place(), message)]
    return records


class _Unread(Notice):
    pass


def tables_in(name: str, data: bytes, options: TableOptions) -> list[Table]:
    may_be_bans = options.kind in (None, "legality") and not options.mapping
    if may_be_bans and (options.kind or options.format) and (names := read_names(name, data)):
        return [names]
    tables = read_tables(name, data, filter(None, options.mapping.values()))
    tables = list(map(by_format, tables)) if may_be_bans else tables
    if len(tables) == 1:
        # With one sheet, its name may say what it holds, but need not be in every message.
        [table] = tables
        table.only_sheet = table.sheet if table.unit == "row" else ""
        table.title, table.sheet = f"{table.sheet} {table.title}".strip(), ""
    return tables


def _recognised(
    tables: list[Table], options: TableOptions, refusals: list[tuple[Table, Unrecognised]]
) -> Iterator[tuple[Table, Layout]]:
    if options.kind and len(tables) > 1:
        fitting = [table for table in tables if guess_kind(table, TableOptions()) == options.kind]
        others = [table for table in tables if fitting and table not in fitting]
        refusals += [
            (table, Unrecognised(f"{table.place()} does not hold {options.kind}.")) for table in others
        ]
        tables = fitting or tables
    for table in tables:
        if table.columns:
            try:
                yield table, recognise(table, options)
            except Unrecognised as refusal:
                refusals.append((table, refusal))


def _unread(table: Table, layout: Layout) -> list[str]:
    """A card takes its other columns as stats, and "Card Pitch" beside a card's name helps to find it."""
    if layout.kind == "cards":
        return []
    columns = [column for column in layout.unused if not column.lower().startswith("card")]
    return [column for column in columns if any(column in row.cells for row in table.rows)]
