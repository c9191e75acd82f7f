"""Rows of a glossary."""

from importing.tables.parsing.reader import Reader
from importing.tables.records import TermRecord
from importing.tables.table import Row
from importing.tables.values import split_list


def read_term(reader: Reader, row: Row) -> None:
    name = reader.name(row, "name")
    if not name:
        reader.notice(row, "left out, because it names no term.")
        return
    reader.records.terms.append(
        TermRecord(
            reader.place(row),
            name,
            reader.text(row, "definition"),
            key=reader.code(row, "id"),
            short_definition=reader.text(row, "summary"),
            category=reader.line(row, "category"),
            aliases=split_list(reader.raw(row, "aliases")),
            rule=next(iter(reader.rules(row, "rule")), None),
        )
    )
