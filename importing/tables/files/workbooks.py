"""XLSX, XLS and ODS: each visible sheet is a table."""

import io
import re
import zipfile
import zlib

from lxml import etree
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from corpus.errors import InvalidInput
from importing.limits import check_zip
from importing.tables.files.appearance import Appearance, as_seen
from importing.tables.files.grids import table_of
from importing.tables.files.ods_appearance import OdsLooks, ods_extents
from importing.tables.files.xlsx_appearance import XlsxLooks, column_number
from importing.tables.records import Notice, Place
from importing.tables.table import MAX_CELLS, Table, check_shape

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_UNSEEN = "hidden rows and struck words cannot be told in this format. If it has any, save it as XLSX."


def read_workbook(name: str, data: bytes, expected: list[str]) -> list[Table]:
    tables: list[Table] = []
    notices: list[Notice] = []
    try:
        if data.startswith(b"PK"):
            _check_extent(name, data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if (looks := _looks(data)) is None:
            notices.append(Notice(Place(name), _UNSEEN))
        for about in workbook.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                notices.append(Notice(Place(name, sheet=about.name), "left out, because it is hidden."))
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name)
                if grid := sheet.to_python(skip_empty_area=False):
                    appearance = looks.of(about.name) if looks else Appearance()
                    notes = as_seen(grid, appearance, sheet.merged_cell_ranges or [], expected)
                    place = Place(name, sheet=about.name if len(workbook.sheet_names) > 1 else "")
                    notices += [Notice(place, note) for note in notes]
                    tables.append(table_of(name, grid, expected, about.name))
                    tables[-1].is_partial = bool(appearance.filtered_rows)
    except PasswordError:
        raise InvalidInput(f"{name} is encrypted. Save a copy without the password.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, etree.XMLSyntaxError, ValueError):
        raise InvalidInput(
            f"{name} is damaged, or is not a spreadsheet. Save it again as XLSX or CSV."
        ) from None
    if not tables:
        raise InvalidInput(f"{name} is empty.")
    next((table for table in tables if table.columns), tables[0]).notices += notices
    return tables


def _looks(data: bytes) -> XlsxLooks | OdsLooks | None:
    if not data.startswith(b"PK"):
        return None
    archive = zipfile.ZipFile(io.BytesIO(data))
    if "content.xml" in archive.namelist():
        return OdsLooks(archive)
    return looks if (looks := XlsxLooks(archive)).paths else None


def _check_extent(name: str, data: bytes) -> None:
    """A sheet is read as a full rectangle, so one stray value in a far corner would take all the memory."""
    members = check_zip(name, data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        extents = [_xlsx_extent(archive.read(m)) for m in members if re.search(r"worksheets/[^/]+\.xml$", m)]
        if "content.xml" in members:
            extents += ods_extents(name, archive.read("content.xml"))
    for rows, columns in extents:
        check_shape(name, rows - 1, columns)
        if rows * columns > MAX_CELLS:
            raise InvalidInput(f"{name} has a sheet of more than {MAX_CELLS:,} cells. Split it into parts.")


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    return rows, max((column_number(column.decode()) for column in letters), default=0)
