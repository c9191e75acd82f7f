"""Dates as people and spreadsheets write them. A table settles day against month for all its rows at once."""

import datetime
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from dateutil import parser

from corpus.errors import InvalidInput, Remedy
from corpus.folding import fold
from importing.tables.records import Notice, Place, Records
from importing.tables.values import is_nothing, line_of

_NUMERIC = re.compile(r"(?:[^\W\d]+,? )?(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d./-]\d|\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)|(\d{4})(\d\d)(\d\d)(?:$|T)")
_MONTH_FIRST = Remedy("Read the month first", {"date_order": "mdy"})
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_OTHER_MONTHS = (
    "januar janvier janv enero ene janeiro gennaio januari",
    "februar fevrier fevr febrero fevereiro febbraio februari",
    "marz mrz mars marzo marco maart",
    "avril avr abril abr aprile",
    "mai mayo maio maggio mei",
    "juni juin junio junho giugno",
    "juli juillet juil julio julho luglio",
    "aout agosto ago augustus",
    "septembre septiembre setembro settembre",
    "oktober okt octobre octubre outubro ottobre",
    "novembre noviembre novembro",
    "dezember dez decembre diciembre dic dezembro dicembre",
)


class _Words(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "de", "er", "the"]
    MONTHS: list[Any] = [
        (*own, *other.split()) for own, other in zip(parser.parserinfo.MONTHS, _OTHER_MONTHS, strict=True)
    ]


_PARSER = parser.parser(_Words())


class DateReader:
    def __init__(self, cells: Iterable[tuple[Place, Any]], order: str | None, records: Records) -> None:
        """`cells` are all the dates of one table."""
        self.order = order
        self.records = records
        if order:
            return
        proofs: dict[str, tuple[Place, str]] = {}
        for place, value in cells:
            if isinstance(value, str) and (match := _NUMERIC.match(line_of(value))):
                first, second = int(match[1]), int(match[3])
                if (first > 12) != (second > 12):
                    proofs.setdefault("dmy" if first > 12 else "mdy", (place, match[0]))
        if len(proofs) == 2:
            (place, day_first), (other, month_first) = proofs["dmy"], proofs["mdy"]
            raise InvalidInput(
                f"{place}: the date {day_first} puts the day first, but {month_first} in {other.unit} "
                f"{other.number} puts the month first. Write them all as YYYY-MM-DD."
            )
        self.order = next(iter(proofs), None)
        records.date_order = self.order or ""

    def read(self, place: Place, value: Any) -> datetime.date | None:
        if isinstance(value, datetime.date):
            return value.date() if isinstance(value, datetime.datetime) else value
        text = line_of(value).lstrip("'")
        if is_nothing(text):
            return None
        try:
            day = self._parse(place, text)
        except (ValueError, OverflowError):
            day = None
        if day is None or not 1800 <= day.year <= 2200:
            raise InvalidInput(
                f"{place}: “{text[:40]}” is not a date. Write it as YYYY-MM-DD, or leave it empty."
            )
        return day

    def _parse(self, place: Place, text: str) -> datetime.date | None:
        if match := _YEAR_FIRST.match(text):
            year, month, day = (int(part) for part in match.groups() if part)
            return datetime.date(year, month, day)
        if match := _NUMERIC.match(text):
            return self._numeric(place, match)
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):
            return _SPREADSHEET_EPOCH + datetime.timedelta(int(text[:5]))
        if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text):
            seconds = int(text[:-3]) if text.isdigit() and len(text) > 10 else float(text)
            return datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
        early, late = _worded(text)
        if early.year != late.year:
            return None
        if early != late:
            message = f"the date “{text}” names no day, so it was read as {early}."
            self.records.notices.append(Notice(place, message))
        return early

    def _numeric(self, place: Place, match: re.Match[str]) -> datetime.date:
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if year < 100:
            year += 2000 if year < 70 else 1900
        if self.order is None and first != second and max(first, second) <= 12:
            if match[2] != ".":
                raise InvalidInput(
                    f"{place}: the date {match[0]} is ambiguous: "
                    f"it may be {year}-{second:02}-{first:02} or {year}-{first:02}-{second:02}.",
                    code="ambiguous_date",
                    remedies=[Remedy("Read the day first", {"date_order": "dmy"}), _MONTH_FIRST],
                )
            self.order = "dmy"
            self.records.notices.append(Notice(place, f"dates such as {match[0]} were read day first."))
            self.records.remedies.append(_MONTH_FIRST)
        return (
            datetime.date(year, first, second) if self.order == "mdy" else datetime.date(year, second, first)
        )


@lru_cache(maxsize=1024)
def _worded(text: str) -> tuple[datetime.date, datetime.date]:
    """Read against two defaults, which differ in whatever the text leaves out."""
    early, late = (
        _PARSER.parse(fold(text[:80]).upper(), default=default, ignoretz=True, dayfirst=True).date()
        for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 12, 28))
    )
    return early, late
