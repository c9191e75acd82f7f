"""What an XLSX file says of how its cells look. A sheet with nothing of the kind is not parsed."""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree

from importing.tables.files.appearance import Appearance, without_struck
from importing.tables.table import MAX_COLUMNS

_Runs = list[tuple[str, bool | None]]  # None for a run that has its cell's font

_PERCENT_FORMATS = {"9": "0%", "10": "0.00%"}  # built in
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_HIDDEN = re.compile(rb"""hidden=["'][1t]""")
_STRIKE = re.compile(rb"""strike(?<=[<:]strike)(?!\s+val=["'][0f])""")
_YES = ("1", "true")


class XlsxLooks:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        targets = {
            link.get("Id"): link.get("Target", "")
            for link in self._tree("xl/_rels/workbook.xml.rels").iter("{*}Relationship")
        }
        self.paths = {
            sheet.get("name"): f"xl/{targets.get(value, '').removeprefix('/').removeprefix('xl/')}"
            for sheet in self._tree("xl/workbook.xml").iter("{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }
        styles = self._tree("xl/styles.xml")
        fonts = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/{*}font")) if _is_struck(font)}
        codes = _PERCENT_FORMATS | {
            one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        self.struck: set[str] = set()  # styles
        self.decimals: dict[str, tuple[int, int]] = {}  # the fewest and the most, by style of percentage
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if style.get("fontId", "0") in fonts:
                self.struck.add(str(number))
            if decimals := _decimals(codes.get(style.get("numFmtId"), "")):
                self.decimals[str(number)] = decimals

    def of(self, sheet: str) -> Appearance:
        data, looks = self._read(self.paths.get(sheet, "")), Appearance()
        styles = self.struck | self.decimals.keys()
        has_runs = bool(data and (self._shared or _STRIKE.search(data)))
        if not data or not (has_runs or styles or _HIDDEN.search(data)):
            return looks
        row, filtered = -1, list[range]()
        for element in _each(data, "{*}row", "{*}col", "{*}autoFilter"):
            is_hidden = element.get("hidden") in _YES
            if element.tag.endswith("row"):
                row = int(element.get("r", row + 2)) - 1
                if is_hidden:
                    looks.hidden_rows.add(row)
                if has_runs or styles:
                    self._read_row(element, row, looks, None if has_runs else styles)
            elif is_hidden:
                first, last = max(int(element.get("min", 1)), 1), min(int(element.get("max", 0)), MAX_COLUMNS)
                looks.hidden_columns.update(range(first - 1, last))
            elif element.getparent().getparent() is None:  # One deeper down is of a saved view.
                filtered += _filtered(element)
        for table in self._tables(self.paths[sheet]) if looks.hidden_rows else ():
            filtered += [rows for one in table.iterfind("{*}autoFilter") for rows in _filtered(one)]
        looks.filtered_rows = {row for row in looks.hidden_rows if any(row in one for one in filtered[:20])}
        looks.hidden_rows -= looks.filtered_rows
        return looks

    def _read_row(self, element: Any, row: int, looks: Appearance, only: set[str] | None) -> None:
        """`only` are the styles of the cells that are worth a look."""
        column = -1
        for cell in element:
            column = column_number(ref.rstrip("0123456789")) - 1 if (ref := cell.get("r")) else column + 1
            style = cell.get("s", "0")
            if (only is not None and style not in only) or not len(cell):
                continue
            kind, is_struck = cell.get("t", "n"), style in self.struck
            runs: _Runs | None = None
            if kind == "s":
                runs = self._shared.get(cell.findtext("{*}v", "").strip())
            elif kind == "inlineStr":
                runs = _runs(cell[-1])
            elif kind == "n" and style in self.decimals and (value := cell.findtext("{*}v")):
                looks.percentages.setdefault(row, {})[column] = _percentage(value, *self.decimals[style])
            if runs:
                rest = without_struck((text, is_struck if own is None else own) for text, own in runs)
            else:
                rest = "" if is_struck else None
            if rest is not None:
                looks.unstruck.setdefault(row, {})[column] = rest

    @cached_property
    def _shared(self) -> dict[str, _Runs]:
        """By index, the shared strings that a strike may cut."""
        data = self._read("xl/sharedStrings.xml")
        if not data or not (self.struck or _STRIKE.search(data)):
            return {}
        strings = ((str(index), _runs(string)) for index, string in enumerate(_each(data, "{*}si")))
        return {index: runs for index, runs in strings if runs}

    def _tables(self, path: str) -> Iterator[Any]:
        """Ranges that are formatted as tables have filters of their own."""
        folder, _, name = path.rpartition("/")
        links = self._tree(f"{folder}/_rels/{name}.rels").iter("{*}Relationship")
        names = {
            link.get("Target", "").rpartition("/")[2] for link in links if "/table" in link.get("Type", "")
        }
        return (self._tree(f"xl/tables/{name}") for name in names)

    def _read(self, path: str) -> bytes:
        return self.archive.read(name) if (name := self.members.get(path.lower())) else b""

    def _tree(self, path: str) -> Any:
        return etree.fromstring(self._read(path) or b"<none/>", etree.XMLParser(resolve_entities=False))


@lru_cache(MAX_COLUMNS)
def column_number(letters: str) -> int:
    """A is 1."""
    return sum((ord(letter) - 64) * 26**n for n, letter in enumerate(letters[:7].upper()[::-1]))


def _each(data: bytes, *tags: str) -> Iterator[Any]:
    """Each is dropped once it has been seen, so that a long sheet takes little memory."""
    for _, element in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False):
        yield element
        element.clear()
        while element.getprevious() is not None and element.getparent() is not None:
            del element.getparent()[0]


def _is_struck(font: Any) -> bool:
    return any(strike.get("val", "1") in _YES for strike in font.iterchildren("{*}strike"))


def _runs(string: Any) -> _Runs:
    runs: _Runs = []
    for run in string.iterchildren("{*}r"):
        text = _ESCAPE.sub(lambda code: chr(int(code[1], 16)), run.findtext("{*}t", ""))
        runs.append((text, None if (font := run.find("{*}rPr")) is None else _is_struck(font)))
    return [(string.findtext("{*}t", ""), None), *runs] if runs else []


def _filtered(element: Any) -> list[range]:
    """The rows below a filter's header, if it has a condition."""
    ends = re.findall(r"\d+", element.get("ref", ""))
    has_condition = any(len(column) for column in element.iterchildren("{*}filterColumn"))
    return [range(int(ends[0]), int(ends[-1]))] if ends and has_condition else []


def _decimals(code: str) -> tuple[int, int] | None:
    """Of a format that shows a percentage. A sign in quotes is only a suffix, and multiplies nothing."""
    code = _LITERAL.sub("", code[:255]).partition(";")[0]
    places = found[1] if (found := re.search(r"\.([0#?]+)", code)) else ""
    return (places.count("0"), len(places)) if "%" in code else None


def _percentage(value: str, fewest: int, most: int) -> str:
    hundredths = Decimal(f"{float(value) * 100:.15g}")
    if hundredths.is_finite() and hundredths.adjusted() + most < 20:
        hundredths = hundredths.quantize(Decimal(10) ** -most, ROUND_HALF_UP) + 0
    whole, _, places = f"{hundredths:f}".partition(".")
    return f"{whole}.{places.rstrip('0').ljust(fewest, '0')}".rstrip(".") + "%"
