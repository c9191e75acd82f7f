"""A file's rows under their column names, whatever its format, and how many of them there may be."""

from dataclasses import dataclass, field
from typing import Any

from corpus.errors import InvalidInput
from importing.limits import MEGABYTE
from importing.tables.records import Notice, Place

MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_CELLS = 10_000_000  # of one sheet, counting the empty ones above and left of its last value
MAX_CELL_LENGTH = 100_000
MAX_JSON_BYTES = 200 * MEGABYTE


@dataclass(slots=True)
class Row:
    number: int
    cells: dict[str, Any]  # by column; empty ones are left out


@dataclass
class Table:
    file: str
    columns: list[str]
    rows: list[Row]
    sheet: str = ""  # or the name of a JSON file's list, where it has several
    unit: str = "row"
    only_sheet: str = ""  # its name, in place of `sheet`, if the workbook has no other
    title: str = ""  # what stands above the header
    is_partial: bool = False  # A filter hides some of its rows, or it is one page of several.
    notices: list[Notice] = field(default_factory=list)

    def place(self, number: int = 0) -> Place:
        return Place(self.file, number, self.unit, self.sheet)


def check_shape(name: str, rows: int, columns: int = 0) -> None:
    if rows > MAX_ROWS:
        raise InvalidInput(f"{name} has more than {MAX_ROWS:,} rows. Split it into parts.")
    if columns > MAX_COLUMNS:
        raise InvalidInput(f"{name} has more than {MAX_COLUMNS} columns. Delete those that are not needed.")
