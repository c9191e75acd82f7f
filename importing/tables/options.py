"""What the importer can say about a table that the file does not."""

import datetime
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from corpus.errors import InvalidInput
from importing.options import Options
from importing.tables.records import Kind


@dataclass(frozen=True)
class TableOptions:
    kind: Kind | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)  # field -> column; "" leaves the field unread
    official: bool = False  # for rulings whose row does not say
    format: str = ""  # for legality rows that name none
    book: str = ""  # for rule numbers whose row names no book
    effective: datetime.date | None = None  # for rows with no date
    date_order: Literal["dmy", "mdy"] | None = None
    is_unofficial: bool = False  # The importer said that they are not, whatever they credit.


def table_options(options: Options) -> TableOptions:
    kind = None if options.kind == "rules" else options.kind
    return TableOptions(
        kind,
        options.mapping,
        bool(options.official),
        options.format,
        options.book,
        options.effective,
        options.date_order,
        is_unofficial=options.official is False,
    )


def parse_mapping(values: Iterable[str]) -> dict[str, str]:
    """From `--map` values, each "field=Column" or several of those between commas."""
    mapping: dict[str, str] = {}
    for value in values:
        pairs = value.split(",")
        for pair in pairs if all("=" in pair for pair in pairs) else [value]:
            name, equals, column = pair.partition("=")
            if not equals or not name.strip():
                raise InvalidInput(
                    f'Map a column as FIELD=COLUMN, such as answer="Judge says", not "{pair}".'
                )
            mapping[name.strip()] = column.strip()
    return mapping
