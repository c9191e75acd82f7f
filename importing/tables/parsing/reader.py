"""A table's cells by field, as text, dates, links, cards and rules."""

import datetime
import re
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from corpus.errors import InvalidInput
from importing.tables.columns import Layout
from importing.tables.files.json_lists import Decimal
from importing.tables.options import TableOptions
from importing.tables.parsing.dates import DateReader
from importing.tables.parsing.markup import plain_text
from importing.tables.records import CardRef, Notice, Place, Records, RuleRef
from importing.tables.table import MAX_CELL_LENGTH, Row, Table
from importing.tables.values import is_nothing, line_of, split_list, text_of
from importing.tables.vocabulary import column_key, words
from rulings.spreadsheets import EXPORTED, exported_uid

_DATES = ("date", "announced", "revoked", "until")
SPREADSHEET_ERROR = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|ERROR!)|#{5,}")
_validate_url = URLValidator(schemes=["http", "https"])


class Reader:
    def __init__(self, table: Table, layout: Layout, options: TableOptions, records: Records) -> None:
        self.table = table
        self.layout = layout
        self.options = options
        self.records = records
        # Our own export holds the text exactly as readers see it.
        self.verbatim = {*EXPORTED.get(layout.kind, ["?"])} <= {*table.columns}
        self._addresses: dict[str, str] = {}
        dates = (
            (self.place(row), self.raw(row, field))
            for field in _DATES
            if self.has(field)
            for row in table.rows
        )
        self._dates = DateReader(dates, options.date_order, records)

    def has(self, field: str) -> bool:
        return field in self.layout.fields

    def is_used(self, field: str) -> bool:
        return any(column in self._filled for column in self.layout.fields.get(field, ()))

    @cached_property
    def _filled(self) -> set[str]:
        return {column for row in self.table.rows for column in row.cells}

    def place(self, row: Row) -> Place:
        return self.table.place(row.number)

    def notice(self, row: Row, message: str) -> None:
        self.records.notices.append(Notice(self.place(row), message))

    def raw(self, row: Row, field: str) -> Any:
        for column in self.layout.fields.get(field, ()):
            if column in row.cells:
                return row.cells[column]
        return None

    def check_length(self, row: Row, name: str, text: str) -> None:
        if len(text) > MAX_CELL_LENGTH:
            raise InvalidInput(f"{self.place(row)}: the {name} has more than {MAX_CELL_LENGTH:,} characters.")

    def written(self, row: Row, field: str) -> str:
        text = text_of(self.raw(row, field))
        self.check_length(row, field, text)
        if SPREADSHEET_ERROR.fullmatch(text) and not self.verbatim:
            raise InvalidInput(
                f"{self.place(row)}: the {field} is the spreadsheet error {text}. Type the text again there, "
                "with an apostrophe before a leading =, + or -."
            )
        return text

    def cleaned(self, text: str, *, keep_addresses: bool = True) -> str:
        return text if self.verbatim else plain_text(text, keep_addresses=keep_addresses)

    def text(self, row: Row, field: str) -> str:
        return self.cleaned(self.written(row, field))

    def name(self, row: Row, field: str) -> str:
        return " ".join(self.cleaned(self.written(row, field), keep_addresses=False).split())

    def line(self, row: Row, field: str) -> str:
        text = self.name(row, field)
        return "" if is_nothing(text) and not self.verbatim else text

    def code(self, row: Row, field: str) -> str:
        text = line_of(self.raw(row, field))
        return "" if is_nothing(text) else text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text

    def date(self, row: Row, field: str) -> datetime.date | None:
        return self._dates.read(self.place(row), self.raw(row, field))

    def exported_cells(self, row: Row) -> dict[str, str]:
        """If the site exported the row, its cells as they would be written again."""
        if not exported_uid(self.code(row, "id")):
            return {}
        columns = filter(self.has, EXPORTED[self.layout.kind][:-1])
        return {
            column: str(self.date(row, column) or "") if column in _DATES else self.written(row, column)
            for column in columns
        }

    def source(self, row: Row) -> tuple[str, str]:
        """Its name and its link, whichever of the two columns each is in."""
        name, link = self.line(row, "source"), self.code(row, "url")
        if not link and self.address(name) and not self.verbatim:
            name, link = "", name
        if link and not self.address(link):
            self.notice(row, f"“{link[:80]}” is not a web address (http or https), so it is not linked.")
        return name, self.address(link)

    def address(self, text: str) -> str:
        if text not in self._addresses:
            address = f"https://{text}" if re.match(r"www\.|[\w.-]+\.[a-z]{2,}/", text) else text
            if address[:4].lower() == "http":
                address = address.replace(" ", "%20")
            try:
                _validate_url(address)
            except ValidationError:
                address = ""
            self._addresses[text] = address if len(address) <= 1000 else ""
        return self._addresses[text]

    def cards(self, row: Row, field: str) -> list[CardRef]:
        """A list of names stays whole, as only the game's cards show where its commas belong."""
        named: list[CardRef] = []
        for column in self.layout.fields.get(field, ()):
            value = row.cells.get(column)
            for part in value if isinstance(value, list) else text_of(value).split("\n"):
                if isinstance(part, dict):
                    about = {column_key(key): line_of(cell) for key, cell in part.items()}
                    named.append(CardRef(about.get("name") or about.get("title", ""), about.get("id", "")))
                elif not is_nothing(name := line_of(part)):
                    named.append(CardRef(self.cleaned(name, keep_addresses=False)))
        keys = [re.sub(r"^(\d+)\.0$", r"\1", key) for key in split_list(self.raw(row, "card_id"))]
        if len(keys) == len(named):
            named = [CardRef(card.name, key) for card, key in zip(named, keys, strict=True)]
        elif keys:
            named = [CardRef(key=key) for key in keys]
        if len(named) == 1:
            stats = tuple(
                (name, line_of(row.cells[c])) for c, name in self._card_stats.items() if c in row.cells
            )
            return [CardRef(named[0].name, named[0].key, stats)]
        return [card for card in named if card.name or card.key]

    @cached_property
    def _card_stats(self) -> dict[str, str]:
        """Further columns, such as "Card Pitch", which may tell namesakes apart."""
        return {column: "_".join(words(column)).removeprefix("card_") for column in self.layout.unused}

    def rules(self, row: Row, field: str) -> list[RuleRef]:
        book = self.line(row, "book") or self.options.book
        found = []
        for column in self.layout.fields.get(field, ()):
            value = row.cells.get(column)
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, datetime.date | datetime.time | datetime.timedelta):
                    self.notice(
                        row,
                        f"a spreadsheet turned the rule number into the date or time {text_of(part)}. "
                        "Format the column as text and type the number again.",
                    )
                if isinstance(part, dict):
                    about = {column_key(key): cell for key, cell in part.items()}
                    part = next(
                        (about[key] for key in ("ref", "number", "rulenumber", "rule", "id") if key in about),
                        part,
                    )
                text = part.written if isinstance(part, Decimal) else text_of(part).lstrip("'")
                text = re.sub(r'^="(.*)"$', r"\1", text)
                if not is_nothing(text):
                    numeric = type(part) in (int, float) and self.table.unit == "row"
                    found.append(RuleRef(text, book, numeric, not numeric and not self._keeps_zeros(field)))
        return found

    def _keeps_zeros(self, field: str) -> bool:
        return self.verbatim or field in self._fields_with_zeros

    @cached_property
    def _fields_with_zeros(self) -> set[str]:
        """A cell that says just 2.10 proves that its column never went through a spreadsheet as numbers."""
        return {
            field
            for field in ("rule", "rules")
            if self.has(field)
            and any(
                isinstance(cell := self.raw(row, field), str) and re.fullmatch(r"\d+\.\d+0", cell.strip())
                for row in self.table.rows
            )
        }
