"""XLSX, XLS and ODS: each visible sheet is a table."""

import io
import re
import zipfile
import zlib
from typing import Any

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from corpus.errors import InvalidInput
from importing.limits import check_zip
from importing.tables.files.grids import find_header, table_of
from importing.tables.records import Notice, Place
from importing.tables.table import MAX_CELLS, Table, check_shape

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(name: str, data: bytes, expected: list[str]) -> list[Table]:
    tables: list[Table] = []
    hidden: list[Notice] = []
    try:
        if data.startswith(b"PK"):
            _check_extent(name, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                hidden.append(Notice(Place(name, sheet=about.name), "left out, because it is hidden."))
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name)
                if grid := sheet.to_python(skip_empty_area=False):
                    _fill_merged(grid, sheet.merged_cell_ranges or [], find_header(grid, expected)[0])
                    tables.append(table_of(name, grid, expected, about.name))
    except PasswordError:
        raise InvalidInput(f"{name} is encrypted. Save a copy without the password.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, ValueError):
        raise InvalidInput(
            f"{name} is damaged, or is not a spreadsheet. Save it again as XLSX or CSV."
        ) from None
    if not tables:
        raise InvalidInput(f"{name} is empty.")
    tables[0].notices += hidden
    return tables


def _fill_merged(
    grid: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]], header: int
) -> None:
    """A cell merged down several rows, such as a card's name beside its rulings, belongs to each of them."""
    for (top, left), (bottom, _) in ranges:
        if header < top < len(grid) and left < len(grid[top]):
            for cells in grid[top + 1 : bottom + 1]:
                cells[left] = grid[top][left]


def _check_extent(name: str, data: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray value in a far corner would take all the memory."""
    members = check_zip(name, data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        extents = [_xlsx_extent(archive.read(m)) for m in members if re.search(r"worksheets/[^/]+\.xml$", m)]
        if "content.xml" in members:
            extents += _ods_extents(name, archive.read("content.xml"))
    for rows, columns in extents:
        check_shape(name, rows - 1, columns)
        if rows * columns > MAX_CELLS:
            raise InvalidInput(f"{name} has a sheet of more than {MAX_CELLS:,} cells. Split it into parts.")


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    widths = (sum((letter - 64) * 26**n for n, letter in enumerate(column[::-1])) for column in letters)
    return rows, max(widths, default=0)


def _ods_extents(name: str, content: bytes) -> list[tuple[int, int]]:
    extents = []
    row = rows = columns = 0
    tags = (f"{_ODS}table", f"{_ODS}table-row")
    for _, element in etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            extents.append((rows, columns))
            row = rows = columns = 0
            continue
        row += int(element.get(f"{_ODS}number-rows-repeated", 1))
        column = 0
        for cell in element:
            column += int(cell.get(f"{_ODS}number-columns-repeated", 1))
            if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                rows, columns = row, max(columns, column)
        check_shape(name, rows - 1, columns)
        element.clear()
    return extents
