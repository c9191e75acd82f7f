"""Decides which pages are read from their pictures, and in which language."""

import pypdfium2 as pdfium

from corpus.errors import InvalidInput
from corpus.language import ENGLISH, detect_language
from corpus.progress import Progress, silent
from importing.documents.readers.lines import LeftOut
from importing.documents.readers.pdf import ocr
from importing.documents.readers.pdf.geometry import Sheet
from importing.documents.readers.pdf.labels import has_prose

MAX_SCANNED_PAGES = 500
_TRIAL_PAGES = 2


def read_scans(
    name: str, pdf: pdfium.PdfDocument, sheets: list[Sheet], language: str, progress: Progress
) -> list[str]:
    """Replaces the scanned sheets with what is recognised on them. Returns any warnings."""
    scans = [sheet for sheet in sheets if sheet.needs_ocr]
    if not scans:
        return []
    typeset = [sheet for sheet in sheets if sheet.pieces and not sheet.needs_ocr]
    is_scanned_book = len(scans) > len(typeset)
    if not ocr.is_installed():
        _leave_unread(name, scans, is_scanned_book)
        return []
    if len(scans) > MAX_SCANNED_PAGES:
        raise InvalidInput(
            f"{name} has {len(scans):,} scanned pages, and the limit is {MAX_SCANNED_PAGES}. "
            "Split it into parts."
        )
    installed, numbers = ocr.installed_data(), [scan.number for scan in scans]
    usual = ocr.data_for(ENGLISH) if ocr.data_for(ENGLISH) in installed or not installed else installed[0]
    language = language or _language_of(typeset)
    if not language and len(installed) > 1:
        trial = numbers[len(numbers) // 3 :][:_TRIAL_PAGES]
        language = _language_of(ocr.recognise(pdf, trial, usual, silent))
    data = ocr.data_for(language) if ocr.data_for(language) in installed else usual
    for scan, read in zip(scans, ocr.recognise(pdf, numbers, data, progress), strict=True):
        scan.needs_ocr = read.damaged
        # A cover, or a picture with labels, is better left with the little real text that it has.
        is_text = is_scanned_book or scan.garbled or _is_text(read, scan)
        if is_text and _word_count(read) > (0 if scan.garbled else 2 * _word_count(scan)):
            read.left_out = scan.left_out
            sheets[scan.number - 1] = read
    wanted = ocr.data_for(language or _language_of(sheets) or ENGLISH)
    if wanted == data or not any(sheet.ocr for sheet in sheets):
        return []
    return [
        f"The scans were read with Tesseract's “{data}” data, so some letters may be wrong. "
        f"Install its “{wanted}” data, and import the file again."
    ]


def _is_text(read: Sheet, scan: Sheet) -> bool:
    sentences = sum(piece.text.count(" ") >= 5 for piece in read.pieces)
    return has_prose(read.pieces) and (sentences >= 3 or (scan.looks_printed and sentences > 0))


def _leave_unread(name: str, scans: list[Sheet], is_scanned_book: bool) -> None:
    if is_scanned_book:
        garbled = any(sheet.garbled for sheet in scans)
        problem = "has fonts that do not say which letters they draw" if garbled else "is a scan"
        raise InvalidInput(f"{name} {problem}, so its text must be read from pictures. {ocr.HOW_TO_INSTALL}")
    for sheet in scans:
        if sheet.garbled:
            text = " ".join(piece.text for piece in sheet.pieces)
            sheet.left_out.append(LeftOut("unreadable text", text, sheet.number))
            sheet.pieces, sheet.turned = [], []


def _language_of(sheets: list[Sheet]) -> str:
    return detect_language(" ".join(piece.text for sheet in sheets for piece in sheet.pieces))


def _word_count(sheet: Sheet) -> int:
    return sum(len(piece.text.split()) for piece in sheet.pieces)
