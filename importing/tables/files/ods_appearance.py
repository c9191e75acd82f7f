"""What an ODS file says of how far its cells reach and how they look."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from importing.tables.files.appearance import Appearance, Run, without_struck
from importing.tables.table import MAX_COLUMNS, check_shape

_TABLE, _TEXT, _STYLE, _OFFICE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "text", "style", "office")
)
_SIGNS = re.compile(rb"""visibility=["'][cf]|line-through-style=["'](?!none)|value-type=["']percentage""")
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_DEFAULT_STYLE = f"{_TABLE}default-cell-style-name"


class OdsLooks:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        parts = [archive.read(name) for name in ("styles.xml", "content.xml") if name in archive.namelist()]
        self.sheets: dict[str, Appearance] = {}
        self.struck: dict[str, bool] = {}  # by style, where it or one that it is based on says
        for part in parts if any(map(_SIGNS.search, parts)) else ():  # Most files need no parsing.
            self._read(part)

    def of(self, sheet: str) -> Appearance:
        return self.sheets.get(sheet) or Appearance()

    def _read(self, data: bytes) -> None:
        looks, row, defaults = Appearance(), 0, list[str]()
        tags = f"{_STYLE}style", f"{_TABLE}table", f"{_TABLE}table-column", f"{_TABLE}table-row"
        for _, element in etree.iterparse(io.BytesIO(data), tag=tags, resolve_entities=False):
            visibility = element.get(f"{_TABLE}visibility")
            if element.tag == tags[0]:
                self._read_style(element)
            elif element.tag == tags[1]:
                self.sheets[element.get(f"{_TABLE}name", "")] = looks
                looks, row, defaults = Appearance(), 0, []
            elif element.tag == tags[2]:
                columns = range(len(defaults), min(len(defaults) + _times(element, "columns"), MAX_COLUMNS))
                defaults += [element.get(_DEFAULT_STYLE, "")] * len(columns)
                looks.hidden_columns.update(columns if visibility in ("collapse", "filter") else ())
            else:
                rows = range(row, row := row + _times(element, "rows"))
                if any(map(_is_filled, element)):  # An empty row may be repeated a million times.
                    looks.hidden_rows.update(rows if visibility == "collapse" else ())
                    looks.filtered_rows.update(rows if visibility == "filter" else ())
                    unstruck, percentages = self._read_row(element, defaults)
                    looks.unstruck |= dict.fromkeys(rows if unstruck else (), unstruck)
                    looks.percentages |= dict.fromkeys(rows if percentages else (), percentages)
            element.clear()

    def _read_style(self, style: Any) -> None:
        text = style.find(f"{_STYLE}text-properties")
        line = None if text is None else text.get(f"{_STYLE}text-line-through-style")
        is_struck = line != "none" if line else self.struck.get(style.get(f"{_STYLE}parent-style-name"))
        if is_struck is not None:
            self.struck[style.get(f"{_STYLE}name")] = is_struck

    def _read_row(self, row: Any, defaults: list[str]) -> tuple[dict[int, str], dict[int, str]]:
        unstruck: dict[int, str] = {}
        percentages: dict[int, str] = {}
        end = 0
        for cell in row:
            columns = range(end, end := end + _times(cell, "columns"))
            if not _is_filled(cell):
                continue
            style = cell.get(f"{_TABLE}style-name") or row.get(_DEFAULT_STYLE)
            is_struck = self.struck.get(style or "".join(defaults[columns.start : columns.start + 1]), False)
            lines = cell.iterchildren(f"{_TEXT}p")
            runs = [run for line in lines for run in (*self._runs(line, is_struck), ("\n", False))]
            if runs and cell.get(f"{_OFFICE}value-type") == "percentage":
                percentages |= dict.fromkeys(columns, "".join(text for text, _ in runs).strip())
            if (rest := without_struck(runs)) is not None:
                unstruck |= dict.fromkeys(columns, rest)
        return unstruck, percentages

    def _runs(self, element: Any, is_struck: bool) -> Iterator[Run]:
        is_struck = self.struck.get(element.get(f"{_TEXT}style-name"), is_struck)
        yield _SPACES.get(element.tag) or element.text or "", is_struck
        for child in element:
            yield from self._runs(child, is_struck) if isinstance(child.tag, str) else ()
            yield child.tail or "", is_struck


def ods_extents(name: str, content: bytes) -> list[tuple[int, int]]:
    """The rows and columns of each sheet, up to its last value."""
    extents = []
    row = rows = columns = 0
    tags = (f"{_TABLE}table", f"{_TABLE}table-row")
    for _, element in etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            extents.append((rows, columns))
            row = rows = columns = 0
            continue
        row += _times(element, "rows")
        column = 0
        for cell in element:
            column += _times(cell, "columns")
            if _is_filled(cell):
                rows, columns = row, max(columns, column)
        check_shape(name, rows - 1, columns)
        element.clear()
    return extents


def _is_filled(cell: Any) -> bool:
    return bool(len(cell)) or any(key.endswith("value-type") for key in cell.attrib)


def _times(element: Any, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}-repeated", 1)), 0)
