"""Reads scanned pages with Tesseract."""

import io
import math
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median

import numpy as np
import pypdfium2 as pdfium
from lxml import etree
from PIL import Image

from corpus.language import base_language
from corpus.progress import Progress
from importing.documents.readers.pdf.geometry import ASCENT, Box, Sheet, Word
from importing.documents.readers.pdf.grids import ruled_tables
from importing.documents.readers.pdf.opening import PDFIUM_LOCK
from importing.documents.readers.pdf.pieces import make_pieces, rows_of
from importing.documents.readers.pdf.workers import cores

STEP = "Reading scanned pages"
HOW_TO_INSTALL = (
    "Install Tesseract (`apt install tesseract-ocr`, `brew install tesseract` or "
    "`winget install UB-Mannheim.TesseractOCR`), make sure it is on the PATH, and import the file again."
)
_NAMES = """
    ar:ara bg:bul ca:cat cs:ces da:dan de:deu el:ell en:eng es:spa et:est eu:eus fa:fas fi:fin fr:fra gl:glg
    he:heb hi:hin hr:hrv hu:hun id:ind is:isl it:ita ja:jpn ko:kor lt:lit lv:lav ms:msa nb:nor nl:nld nn:nor
    no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv sr:srp sv:swe th:tha tr:tur uk:ukr vi:vie zh:chi_sim
"""
_DATA = {pair[:2]: pair[3:] for pair in _NAMES.split()}
_DPI = 300
_LONGEST_SIDE = 5000  # pixels
_SHORTEST_LINE, _THICKEST_LINE = 30, 2  # points
_PAGE_SECONDS = 180
_SURE = 70  # Tesseract's confidence, out of 100
_NOISE = 35
_TALL = re.compile(r"[A-Z\dbdfhkl]")


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def data_for(language: str) -> str:
    """The name of Tesseract's data for a language, whether or not it is installed."""
    return _DATA.get(base_language(language), language)


def installed_data() -> list[str]:
    try:
        listed = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return []
    return [name for name in listed.stdout.split() if name in _DATA.values()]


def recognise(pdf: pdfium.PdfDocument, numbers: list[int], data: str, progress: Progress) -> list[Sheet]:
    """A page on which Tesseract fails comes back marked as damaged."""
    sheets = []
    progress(STEP, 0, len(numbers))
    pool = ThreadPoolExecutor(cores())
    try:
        for sheet in pool.map(lambda number: _read_page(pdf, number, data), numbers):
            sheets.append(sheet)
            progress(STEP, len(sheets), len(numbers))
    finally:
        pool.shutdown(cancel_futures=True)
    _even_out_sizes(sheets)
    return sheets


def _read_page(pdf: pdfium.PdfDocument, number: int, data: str) -> Sheet:
    try:
        with PDFIUM_LOCK, closing(pdf[number - 1]) as page:
            scale = min(_DPI / 72, _LONGEST_SIDE / max(*page.get_size(), 1))
            with closing(page.render(scale=scale, grayscale=True)) as bitmap:
                picture = bitmap.to_pil().convert("L").copy()
        sheet, confidence = _read_picture(number, _straightened(picture), scale, data)
        if confidence < _SURE and (turn := _turn_needed(picture)):
            turned = _straightened(picture.rotate(-turn, expand=True))
            other, other_confidence = _read_picture(number, turned, scale, data)
            if other_confidence > confidence:
                other.rotation = -turn
                return other
    except (pdfium.PdfiumError, OSError, subprocess.SubprocessError, etree.XMLSyntaxError):
        return Sheet(number, damaged=True)
    return sheet


def find_words(picture: Image.Image, language: str) -> list[tuple[str, Box]]:
    """Where the words of a piece of a scan are, in pixels. Nowhere, if Tesseract is missing or fails."""
    data = ["-l", data_for(language)] if data_for(language) in installed_data() else []
    try:
        root = etree.fromstring(_tesseract(picture, *data, "--psm", "6", "-c", "tessedit_create_hocr=1"))
    except (OSError, subprocess.SubprocessError, etree.XMLSyntaxError):
        return []
    found = []
    for line in root.iterfind(".//{*}p/{*}span"):
        _, top, _, bottom = _measure(line, "bbox")
        for word in line:
            left, _, right, _ = _measure(word, "bbox")
            found.append(("".join(map(str, word.itertext())), Box(left, top, right, bottom)))
    return found


def _tesseract(picture: Image.Image, *options: str) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PPM")
    return subprocess.run(
        ["tesseract", "stdin", "stdout", "--dpi", str(_DPI), *options],
        input=file.getvalue(),
        capture_output=True,
        check=True,
        timeout=_PAGE_SECONDS,
        # Pages are read side by side, and Tesseract's own threads then only get in each other's way.
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    ).stdout


def _turn_needed(picture: Image.Image) -> int:
    """Degrees clockwise, for a page that was scanned sideways or upside down."""
    try:
        found = re.search(rb"Rotate: (\d+)", _tesseract(picture, "--psm", "0"))
    except subprocess.CalledProcessError:  # it finds too few letters to tell
        return 0
    return int(found[1]) if found else 0


def _straightened(picture: Image.Image) -> Image.Image:
    """Turned by the few degrees at which its ink falls into the sharpest rows."""
    ys, xs = np.nonzero(np.asarray(picture.reduce(4)) < 140)
    if not len(ys):
        return picture

    def sharpness(degrees: float) -> float:
        rows = np.round(ys + xs * math.tan(math.radians(degrees))).astype(int)
        return float((np.bincount(rows - rows.min()).astype(float) ** 2).sum())

    tilt = max(sorted((tenths / 10 for tenths in range(-40, 41)), key=abs), key=sharpness)
    return picture.rotate(-tilt, Image.Resampling.BILINEAR, fillcolor=255) if abs(tilt) > 0.15 else picture


def _read_picture(number: int, picture: Image.Image, scale: float, data: str) -> tuple[Sheet, float]:
    """The page, and how sure Tesseract is of it. Sideways text counts as unread."""
    lines, picture = _lift_lines(picture, scale)
    root = etree.fromstring(_tesseract(picture, "-l", data, "-c", "tessedit_create_hocr=1"))
    words: list[Word] = []
    scores: list[float] = []
    for line in root.iterfind(".//{*}p/{*}span"):
        found = list(_line_words(line, scale))
        marks = [score for _, score in found]
        sideways = "textangle" in line.get("title", "")
        scores += [0] * len(marks) if sideways else marks
        if found and not sideways and median(marks) >= (_NOISE if len(found) > 2 else _SURE):
            words += (word for word, _ in found)
    # Tesseract's order is only its guess at the layout, and must not pass for the publisher's.
    words = [word for row in rows_of(words) for word in row]
    for order, word in enumerate(words):
        word.order = order
    tables, loose = ruled_tables(words, lines)
    paper = Box(0, 0, picture.width / scale, picture.height / scale)
    return Sheet(number, paper, pieces=tables + make_pieces(loose), ocr=True), median(scores) if scores else 0


def _lift_lines(picture: Image.Image, scale: float) -> tuple[list[Box], Image.Image]:
    """The page's ruled lines, and the page without them, since Tesseract takes them for letters."""
    pixels = np.array(picture)
    ink, lines = pixels < 160, []
    for upright in (False, True):
        view, paper = (ink.T, pixels.T) if upright else (ink, pixels)
        steps = np.diff(np.pad(view, ((0, 0), (1, 1))).astype(np.int8))
        (rows, starts), (_, ends) = np.nonzero(steps == 1), np.nonzero(steps == -1)
        long, reach = ends - starts > _SHORTEST_LINE * scale, round(_THICKEST_LINE * scale)
        for row, start, end in zip(rows[long], starts[long], ends[long], strict=True):
            beside = view[[max(row - reach, 0), min(row + reach, len(view) - 1)], start:end]
            if beside.mean(axis=1).max() < 0.5:
                paper[max(row - 1, 0) : row + 2, start:end] = 255
                edges = (row, start, row, end) if upright else (start, row, end, row)
                lines.append(Box(*(float(edge) / scale for edge in edges)))
    return lines, Image.fromarray(pixels)


def _line_words(line: etree._Element, scale: float) -> Iterator[tuple[Word, float]]:
    left, _, right, bottom = _measure(line, "bbox")
    slope, rise = _measure(line, "baseline") or (0, 0)
    base = (bottom + rise + slope * (right - left) / 2) / scale
    found = [(text, word) for word in line if (text := "".join(map(str, word.itertext())).strip())]
    # Tesseract's own measure is far out on lines with no small letters, where tall letters are a sure guide.
    heights = [base - _measure(word, "bbox")[1] / scale for text, word in found if _TALL.search(text)]
    size = max(median(heights) / ASCENT if heights else sum(_measure(line, "x_size")) / scale, 1)
    for text, word in found:
        start, _, end, _ = _measure(word, "bbox")
        yield Word(text, start / scale, end / scale, base, size, 0, spaced=True), _measure(word, "x_wconf")[0]


def _measure(element: etree._Element, name: str) -> list[float]:
    found = re.search(rf"\b{name} ([-\d. ]+)", element.get("title", ""))
    return [float(number) for number in found[1].split()] if found else []


def _even_out_sizes(sheets: list[Sheet]) -> None:
    """Measured sizes vary from line to line, where the outline needs one size for each style."""
    pieces = [piece for sheet in sheets for piece in sheet.pieces]
    if not pieces:
        return
    body = median(piece.size for piece in pieces for _ in piece.text.split())
    size = round(body)
    for piece in sorted(pieces, key=lambda piece: piece.size):
        if piece.size > 1.17 * max(size, body):
            size = round(piece.size)
        piece.size = size if piece.size > 0.8 * body else max(round(0.75 * body), 1)
