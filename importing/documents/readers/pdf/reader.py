"""Turns a PDF's pages into one document."""

import re
from collections import Counter
from collections.abc import Iterable

import pypdfium2 as pdfium

from corpus.errors import InvalidInput
from corpus.progress import Progress, silent
from importing.documents.readers.lines import Document, page_list
from importing.documents.readers.pdf import ocr
from importing.documents.readers.pdf.bookmarks import follow_bookmarks, read_bookmarks
from importing.documents.readers.pdf.flow import book_lines
from importing.documents.readers.pdf.fonts import UNKNOWN
from importing.documents.readers.pdf.geometry import Sheet
from importing.documents.readers.pdf.gutters import join_halves
from importing.documents.readers.pdf.icons import IconCodes
from importing.documents.readers.pdf.margins import strip_margins
from importing.documents.readers.pdf.opening import (
    PDFIUM_LOCK,
    corrupt_pages,
    damaged,
    has_corrupt_parts,
    opened,
)
from importing.documents.readers.pdf.placing import drop_ornaments
from importing.documents.readers.pdf.scans import read_scans
from importing.documents.readers.pdf.visibility import STRUCK
from importing.documents.readers.pdf.workers import read_sheets

MAX_PAGES = 5000

# What programs put there when the author gives none, and the names of files.
_NOT_A_TITLE = re.compile(
    r"(?i)^(untitled|unbenannt|unnamed|sans titre|sin título|senza titolo|\(anonymous|microsoft |about:)"
    r"|powerpoint|\.\w{3,4}$|_"
    r"|^(do[ck]ument[oe]?|pr[eäé]senta[tcz]i[oó]ne?|slide|folie|diapositiv[ae]|layout|scan|print|book)? ?\d*$"
    r"|^.{1,2}$"
)
_AGAIN = "Download or export the file again."


def read_pdf(name: str, data: bytes, progress: Progress = silent, language: str = "") -> Document:
    with opened(name, data) as pdf:
        with PDFIUM_LOCK:
            pages, title, bookmarks = len(pdf), _title(pdf), read_bookmarks(pdf)
        if pages > MAX_PAGES:
            raise InvalidInput(
                f"{name} has {pages:,} pages, and the limit is {MAX_PAGES:,}. Split it into parts."
            )
        is_corrupt = has_corrupt_parts(data)
        corrupt = corrupt_pages(pdf) if is_corrupt else []
        sheets = read_sheets(pdf, data, pages, progress)
        warnings = read_scans(name, pdf, sheets, language, progress)
    for number in corrupt:
        sheets[number - 1].damaged = True
    drop_ornaments(sheets)
    join_halves(sheets, data)
    if not any(sheet.pieces or sheet.turned for sheet in sheets):
        raise _no_text(name, sheets)
    strip_margins(sheets, _body_size(sheets))
    icons = IconCodes()
    document = Document(book_lines(sheets, icons), True, title, pages, [name], icons=icons.pictures)
    follow_bookmarks(bookmarks, document.lines)
    document.left_out = [item for sheet in sheets for item in sheet.left_out]
    document.blank_pages = [sheet.number for sheet in sheets if sheet.blank and not sheet.damaged]
    document.warnings = warnings + _warnings(sheets, document)
    _hold_if_incomplete(document, sheets)
    if is_corrupt and not corrupt:
        document.warnings.append(f"Parts of the file that no page seems to need are corrupt. {_AGAIN}")
    return document


def _title(pdf: pdfium.PdfDocument) -> str:
    try:
        title = " ".join(pdf.get_metadata_value("Title").replace("\0", "").split())
    except UnicodeDecodeError:
        return ""
    return "" if _NOT_A_TITLE.search(title) else title


def _no_text(name: str, sheets: list[Sheet]) -> InvalidInput:
    if not sheets or any(sheet.damaged for sheet in sheets):
        return damaged(name)
    if any(sheet.needs_ocr for sheet in sheets):
        return InvalidInput(
            f"{name} is a scan, and Tesseract failed on it. Check that its language data is installed."
        )
    return InvalidInput(f"{name} has no text that can be read: its pages are blank or hold only pictures.")


def _body_size(sheets: list[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for piece in sheet.pieces:
            sizes[round(piece.size, 1)] += len(piece.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def _is_unread_text(sheet: Sheet, pages: int) -> bool:
    """A cover or a page of artwork is not missing content."""
    is_cover = sheet.number in (1, pages) and pages > 2
    return sheet.needs_ocr and (sheet.garbled or (sheet.looks_printed and not is_cover))


def _advice() -> str:
    return "Tesseract failed there." if ocr.is_installed() else ocr.HOW_TO_INSTALL


def _hold_if_incomplete(document: Document, sheets: list[Sheet]) -> None:
    broken = [sheet.number for sheet in sheets if sheet.damaged]
    unread = [sheet.number for sheet in sheets if _is_unread_text(sheet, len(sheets))]
    if broken:
        document.holds.append(f"The file is damaged at {page_list(broken)}, so text is missing. {_AGAIN}")
    if unread:
        document.holds.append(f"The scanned text of {page_list(unread)} was not read. {_advice()}")
    document.unread_pages = sorted({*broken, *unread})


def _warnings(sheets: list[Sheet], document: Document) -> list[str]:
    concerns: dict[str, Iterable[int | None]] = {
        "Any text in the pictures on {} was not read. " + _advice(): (
            sheet.number for sheet in sheets if sheet.needs_ocr and not _is_unread_text(sheet, len(sheets))
        ),
        "The text of {} was recognised from pictures (OCR). Proofread it.": (
            line.page for line in document.lines if line.ocr
        ),
        f"The file does not say what some characters on {{}} are. They appear as {UNKNOWN}: correct them.": (
            line.page for line in document.lines if UNKNOWN in line.text
        ),
        "Struck-through text on {} was taken to be deleted, and left out.": (
            item.page for item in document.left_out if item.reason == STRUCK
        ),
        "The book has more figures than the limit, so those on {} were left out.": (
            sheet.number for sheet in sheets if sheet.figures_dropped
        ),
    }
    found = {message: sorted(set(filter(None, pages))) for message, pages in concerns.items()}
    return [message.format(page_list(pages)) for message, pages in found.items() if pages]
