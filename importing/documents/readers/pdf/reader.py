"""Turns a PDF's pages into one document."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby

import pypdfium2 as pdfium

from corpus.errors import InvalidInput
from corpus.progress import Progress, silent
from importing.documents.readers.lines import Document, LeftOut
from importing.documents.readers.pdf import ocr
from importing.documents.readers.pdf.flow import book_lines
from importing.documents.readers.pdf.fonts import UNKNOWN
from importing.documents.readers.pdf.geometry import Sheet
from importing.documents.readers.pdf.margins import strip_margins
from importing.documents.readers.pdf.opening import PDFIUM_LOCK, damaged, has_corrupt_parts, opened
from importing.documents.readers.pdf.visibility import STRUCK
from importing.documents.readers.pdf.workers import read_sheets

MAX_PAGES = 5000
MAX_SCANNED_PAGES = 500

_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_NOT_A_TITLE = re.compile(r"(?i)^(untitled|\(anonymous|microsoft word|document\d*$|about:)|\.\w{3,4}$|_")


def read_pdf(name: str, data: bytes, progress: Progress = silent) -> Document:
    with opened(name, data) as pdf:
        with PDFIUM_LOCK:
            pages, title = len(pdf), _title(pdf)
        if pages > MAX_PAGES:
            raise InvalidInput(
                f"{name} has {pages:,} pages, and the limit is {MAX_PAGES:,}. Split it into parts."
            )
        sheets = read_sheets(pdf, data, pages, progress)
        _read_scans(name, pdf, sheets, progress)
    if not any(sheet.pieces or sheet.turned for sheet in sheets):
        raise _no_text(name, sheets)
    strip_margins(sheets, _body_size(sheets))
    document = Document(book_lines(sheets), wrapped=True, title=title, pages=pages)
    document.left_out = [item for sheet in sheets for item in sheet.left_out]
    document.warnings = _warnings(sheets, document)
    if has_corrupt_parts(data):
        document.warnings.insert(
            0, "Parts of the file are corrupt, so text may be missing. Download or export it again."
        )
    return document


def _title(pdf: pdfium.PdfDocument) -> str:
    """The title among the file's properties, unless it is only the name of the file that it was made from."""
    try:
        title = " ".join(pdf.get_metadata_value("Title").replace("\0", "").split())
    except UnicodeDecodeError:
        return ""
    return "" if _NOT_A_TITLE.search(title) else title


def _read_scans(name: str, pdf: pdfium.PdfDocument, sheets: list[Sheet], progress: Progress) -> None:
    scans = [sheet for sheet in sheets if sheet.needs_ocr]
    if not scans:
        return
    if not ocr.is_installed():
        if len(scans) > sum(bool(sheet.pieces) for sheet in sheets if not sheet.needs_ocr):
            garbled = any(sheet.garbled for sheet in scans)
            problem = "has fonts that do not say which letters they draw" if garbled else "is a scan"
            raise InvalidInput(
                f"{name} {problem}, so its text must be read from pictures. {ocr.HOW_TO_INSTALL}"
            )
        for sheet in scans:
            if sheet.garbled:
                sheet.left_out.append(
                    LeftOut("unreadable text", " ".join(p.text for p in sheet.pieces), sheet.number)
                )
                sheet.pieces, sheet.turned = [], []
        return
    if len(scans) > MAX_SCANNED_PAGES:
        raise InvalidInput(
            f"{name} has {len(scans):,} scanned pages, and the limit is {MAX_SCANNED_PAGES}. "
            "Split it into parts."
        )
    for scan, read in zip(scans, ocr.recognise(pdf, [scan.number for scan in scans], progress), strict=True):
        scan.needs_ocr = read.damaged
        # A cover, or a picture with a caption, is better read from the little real text that it has.
        if _word_count(read) > (0 if scan.garbled else 2 * _word_count(scan)):
            read.left_out = scan.left_out
            sheets[scan.number - 1] = read


def _word_count(sheet: Sheet) -> int:
    return sum(len(piece.text.split()) for piece in sheet.pieces)


def _no_text(name: str, sheets: list[Sheet]) -> InvalidInput:
    if not sheets or any(sheet.damaged for sheet in sheets):
        return damaged(name)
    if any(sheet.needs_ocr for sheet in sheets):
        return InvalidInput(
            f"{name} is a scan, and Tesseract failed on it. Check that its English data is installed."
        )
    return InvalidInput(f"{name} has no text that can be read: its pages are blank or hold only pictures.")


def _body_size(sheets: list[Sheet]) -> float:
    sizes: Counter[float] = Counter()
    for sheet in sheets:
        for piece in sheet.pieces:
            sizes[round(piece.size, 1)] += len(piece.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def _warnings(sheets: list[Sheet], document: Document) -> list[str]:
    advice = "Tesseract failed there." if ocr.is_installed() else ocr.HOW_TO_INSTALL
    concerns: dict[str, Iterable[int | None]] = {
        "The file is damaged at {}, and nothing there was read. Download or export it again.": (
            sheet.number for sheet in sheets if sheet.damaged
        ),
        "Any text in the scans or pictures on {} was not read. " + advice: (
            sheet.number for sheet in sheets if sheet.needs_ocr
        ),
        "The text of {} was recognised from pictures (OCR). Proofread it.": (
            line.page for line in document.lines if line.ocr
        ),
        f"The file does not say what some characters on {{}} are. They appear as {UNKNOWN}: correct them.": (
            line.page for line in document.lines if UNKNOWN in line.text
        ),
        "Symbols on {} exist only in the book's own font. They were kept, but may show as empty boxes.": (
            line.page for line in document.lines if _PRIVATE_USE.search(line.text)
        ),
        "Small pictures stand inside sentences on {}, and are not in the text. Type in what they mean.": (
            sheet.number for sheet in sheets if sheet.icons
        ),
        "Symbols on {} are stored as ordinary letters, and appear as those. Type in what they mean.": (
            sheet.number for sheet in sheets if sheet.lettered_icons
        ),
        "Struck-through text on {} was taken to be deleted, and left out.": (
            item.page for item in document.left_out if item.reason == STRUCK
        ),
    }
    found = {message: sorted(set(filter(None, pages))) for message, pages in concerns.items()}
    return [message.format(_page_list(pages)) for message, pages in found.items() if pages]


def _page_list(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs[:12])
    return f"page{'s' * (len(pages) > 1)} {listed}{' and others' * (len(runs) > 12)}"
