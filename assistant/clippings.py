"""Cutting parts out of a PDF's pages, with some of their words highlighted."""

import hashlib
import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from django.core.cache import cache
from PIL import Image, ImageChops, ImageDraw
from rapidfuzz import fuzz

from corpus.errors import NotFound
from corpus.folding import fold
from corpus.printed import Box
from corpus.symbols import ICON
from importing.documents.readers.pdf.ocr import find_words
from importing.documents.readers.pdf.opening import PDFIUM_LOCK, opened

WIDEST = 1200  # pixels
TALLEST = 4000
MAX_PAGES = 6
_FINEST = 3.0  # pixels to a point
_MARGIN = 3.0  # points around a part, and the widest gap within one is five times this
_GAP = 14  # pixels between parts
_MARKER = (255, 212, 120)  # nearer orange than yellow, since some pages are yellow
_LEAST_LIKENESS = 75  # of the words and the print, out of 100: an erratum may have changed some
_MOST_SCANS = 8  # parts that are recognised for one excerpt
_RECOGNISING = threading.Lock()  # readers get one Tesseract between them
_DAY = 24 * 3600

Area = tuple[float, float, float, float]  # left, top, right and bottom, in points from the top left


@dataclass
class _Part:
    page: int
    area: Area
    letters: list[tuple[str, Area]] = field(default_factory=list)
    marked: list[Area] = field(default_factory=list)


def clip(data: bytes, boxes: Sequence[Box], words: str = "", language: str = "") -> bytes:
    """One WebP picture of the boxes, one below the other. If they are too many, it starts at the words."""
    with opened("The source file", data) as pdf:
        try:
            with PDFIUM_LOCK:
                parts = list(_parts(pdf, boxes, with_letters=bool(words)))
            if not parts:
                raise NotFound("This rule has no printed excerpt.")
            for part in [part for part in parts if words and not part.letters][:_MOST_SCANS]:
                part.letters = _recognised(pdf, part, language)
            _mark(parts, words)
            scale = min(_FINEST, WIDEST / max(part.area[2] - part.area[0] for part in parts))
            scale = min(scale, TALLEST / max(part.area[3] - part.area[1] for part in parts))
            pictures = [_draw(pdf, part, scale) for part in _fitting(parts, scale)]
        except pdfium.PdfiumError:
            raise NotFound("This page of the PDF is damaged and cannot be shown.") from None
    size = max(one.width for one in pictures), sum(one.height + _GAP for one in pictures) - _GAP
    sheet, top = Image.new("RGB", size, "white"), 0
    for picture in pictures:
        sheet.paste(picture, (0, top))
        top += picture.height + _GAP
    sheet.save(out := io.BytesIO(), "WEBP", quality=75, method=2)
    return out.getvalue()


def _parts(pdf: pdfium.PdfDocument, boxes: Sequence[Box], *, with_letters: bool) -> Iterator[_Part]:
    """Boxes that follow each other down a column are one part."""
    pages = list(dict.fromkeys(box["page"] for box in boxes if 1 <= box["page"] <= len(pdf)))[:MAX_PAGES]
    for number in pages:
        with closing(pdf[number - 1]) as page:
            width, height = page.get_size()
            areas: list[Area] = []
            for box in (box for box in boxes if box["page"] == number):
                area = (
                    max(box["left"] * width - _MARGIN, 0),
                    max(box["top"] * height - _MARGIN, 0),
                    min(box["right"] * width + _MARGIN, width),
                    min(box["bottom"] * height + _MARGIN, height),
                )
                while areas and _runs_on(areas[-1], area):
                    area = _around([areas.pop(), area])
                if area[2] - area[0] > 1 and area[3] - area[1] > 1:
                    areas.append(area)
            letters = list(_letters(page)) if with_letters else []
        for area in areas:
            yield _Part(number, area, [letter for letter in letters if _holds(area, letter[1])])


def _letters(page: pdfium.PdfPage) -> Iterator[tuple[str, Area]]:
    """In the order of drawing, where they are on the page as it is shown, which may be turned or cropped."""
    width, height = page.get_size()
    shown = pdfium.PdfPosConv(page, (0, 0, round(width * 10), round(height * 10), 0))
    with closing(page.get_textpage()) as text:
        for index in range(text.count_chars()):
            code = pdfium.raw.FPDFText_GetUnicode(text, index)
            if letters := _bare(chr(min(code, 0x10FFFF))):
                left, bottom, right, top = text.get_charbox(index, loose=True)
                xs, ys = zip(shown.to_bitmap(left, top), shown.to_bitmap(right, bottom), strict=True)
                area = min(xs) / 10, min(ys) / 10, max(xs) / 10, max(ys) / 10
                yield from ((letter, area) for letter in letters)


def _recognised(pdf: pdfium.PdfDocument, part: _Part, language: str) -> list[tuple[str, Area]]:
    """The letters of a scan, which the file does not know. Each is given its word's place."""
    left, top, right, bottom = part.area
    scale = min(_FINEST, TALLEST / max(right - left, bottom - top))
    picture = _draw(pdf, part, scale).convert("L")
    key = f"scanned-words:{language}:{hashlib.sha256(picture.tobytes()).hexdigest()}"
    if (words := cache.get(key)) is None:
        with _RECOGNISING:
            cache.set(key, words := find_words(picture, language), _DAY)
    return [
        (
            letter,
            (
                left + box.left / scale,
                top + box.top / scale,
                left + box.right / scale,
                top + box.bottom / scale,
            ),
        )
        for word, box in words
        for letter in _bare(word)
    ]


def _mark(parts: list[_Part], words: str) -> None:
    letters = [(part, letter, area) for part in parts for letter, area in part.letters]
    printed, wanted = "".join(letter for _, letter, _ in letters), _bare(ICON.sub("", words))
    if not (printed and wanted):
        return
    if found := fuzz.partial_ratio_alignment(wanted, printed, score_cutoff=_LEAST_LIKENESS):
        for part, _, area in letters[found.dest_start : found.dest_end]:
            same_line = part.marked and _on_one_line(part.marked[-1], area)
            part.marked.append(_around([part.marked.pop(), area]) if same_line else area)


def _fitting(parts: list[_Part], scale: float) -> list[_Part]:
    heights = [(part.area[3] - part.area[1]) * scale + _GAP for part in parts]
    first = next((at for at, part in enumerate(parts) if part.marked), 0)
    start = 0 if sum(heights[: first + 1]) <= TALLEST else first
    end = start + 1
    while end < len(parts) and sum(heights[start : end + 1]) <= TALLEST:
        end += 1
    return parts[start:end]


def _draw(pdf: pdfium.PdfDocument, part: _Part, scale: float) -> Image.Image:
    left, top, right, bottom = part.area
    with PDFIUM_LOCK, closing(pdf[part.page - 1]) as page:
        crop = left, page.get_height() - bottom, page.get_width() - right, top
        with closing(page.render(scale=scale, crop=crop)) as bitmap:
            picture = bitmap.to_pil().convert("RGB")
    marker = Image.new("RGB", picture.size, "white")
    for area in part.marked:
        corners = [(edge - origin) * scale for edge, origin in zip(area, (left, top) * 2, strict=True)]
        ImageDraw.Draw(marker).rectangle(corners, _MARKER)
        # A marker's ink does not show on a dark page, and a line does.
        ImageDraw.Draw(picture).line([corners[0], corners[3], corners[2], corners[3]], (225, 110, 0), 3)
    return ImageChops.multiply(picture, marker)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _around(areas: Sequence[Area]) -> Area:
    lefts, tops, rights, bottoms = zip(*areas, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _runs_on(above: Area, below: Area) -> bool:
    """Not from a heading that is centred over two columns, or the part would take in the other column."""
    shared = min(above[2], below[2]) - max(above[0], below[0])
    in_line = shared > 0.8 * min(above[2] - above[0], below[2] - below[0])
    return in_line and above[1] < below[3] and below[1] < above[3] + 5 * _MARGIN


def _holds(area: Area, letter: Area) -> bool:
    x, y = (letter[0] + letter[2]) / 2, (letter[1] + letter[3]) / 2
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]


def _on_one_line(line: Area, letter: Area) -> bool:
    return line[1] < (letter[1] + letter[3]) / 2 < line[3] and letter[0] >= line[0]
