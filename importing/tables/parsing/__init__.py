"""From a recognised table to records."""

import re
from collections.abc import Callable
from functools import partial

from corpus.errors import InvalidInput
from importing.tables.columns import FIELDS, Layout
from importing.tables.options import TableOptions
from importing.tables.parsing.cards import CardReader
from importing.tables.parsing.legality import read_legality
from importing.tables.parsing.questions import read_question
from importing.tables.parsing.reader import Reader
from importing.tables.parsing.rulings import read_erratum, read_ruling
from importing.tables.parsing.terms import read_term
from importing.tables.records import Records
from importing.tables.table import Row, Table
from importing.tables.values import line_of

MAX_PROBLEMS = 5
_READERS = {
    "rulings": read_ruling,
    "errata": read_erratum,
    "legality": read_legality,
    "terms": read_term,
    "questions": read_question,
}
_FOOTER = re.compile(
    r"(grand |sub)?totals?\b|sum$|(exported|generated|printed|created|updated) (on|at|by|from)\b|"
    r"last updated|source:|note:|page \d|end of |©|copyright\b|"
    r"\(?\d+ (rows?|records?|cards|items|entries)\b",
    re.IGNORECASE,
)


def parse(table: Table, layout: Layout, options: TableOptions) -> Records:
    """Refuses the whole table, naming its first few problems, rather than store a value that may be wrong."""
    records = Records(notices=list(table.notices), columns=list(table.columns))
    reader = Reader(table, layout, options, records)
    read: Callable[[Row], None]
    read = CardReader(reader).read if layout.kind == "cards" else partial(_READERS[layout.kind], reader)
    problems: dict[str, InvalidInput] = {}
    for row in table.rows:
        if row.number >= table.rows[-3:][0].number and _is_footer(reader, row):
            reader.notice(row, "left out, as a footer.")
            continue
        try:
            read(row)
        except InvalidInput as problem:
            # One problem of a sort is enough where one choice settles them all.
            problems.setdefault(problem.code if problem.remedies else str(problem), problem)
            if len(problems) == MAX_PROBLEMS:
                break
    if problems:
        remedies = [remedy for problem in problems.values() for remedy in problem.remedies]
        code = next(iter(problems.values())).code
        raise InvalidInput("\n".join(map(str, problems.values())), code=code, remedies=remedies)
    absent = {field for field in FIELDS[layout.kind] if field not in layout.fields}
    if options.official:
        absent.discard("official")
    if options.effective or layout.kind == "legality":
        absent.discard("date")
    records.absent[table.file, table.sheet] = absent
    return records


def _is_footer(reader: Reader, row: Row) -> bool:
    if reader.table.unit != "row" or len(row.cells) == len(reader.table.columns):
        return False
    first, *rest = map(line_of, row.cells.values())
    sums = all(re.fullmatch(r"[\d.,]+", cell) for cell in rest)
    return sums and bool(_FOOTER.match(first)) and (not first.lower().startswith("total ") or not rest)
