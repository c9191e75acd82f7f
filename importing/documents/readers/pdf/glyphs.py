"""Gets a page's words from PDFium, with their true sizes, in the order in which they are drawn."""

import ctypes
import math
from collections.abc import Callable
from contextlib import closing
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from importing.documents.readers.pdf.fonts import UNKNOWN, Font, describe, is_icon_font, spell
from importing.documents.readers.pdf.geometry import Word

SPACE = 0.13  # the narrowest gap, in ems, that parts two words where the file has no space
_PADDING = 0.6  # of the way from a ligature to the next letter; a real space starts further on
_BLANKS = [9, 10, 13, 32, 0xA0, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]
_LINE_END_HYPHEN = 2  # what PDFium reports in its place
_STROKED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)


def _direct(function: Any, result: Any, pointers: int = 0) -> Callable[..., Any]:
    """A call on one character that takes plain addresses, which is several times faster than the binding."""
    prototype = ctypes.PYFUNCTYPE(result, ctypes.c_void_p, ctypes.c_int, *[ctypes.c_void_p] * pointers)
    return prototype(address(function))


def address(handle: Any) -> int:
    return ctypes.c_void_p.from_buffer(handle).value or 0


_unicode = _direct(raw.FPDFText_GetUnicode, ctypes.c_uint)
_object = _direct(raw.FPDFText_GetTextObject, ctypes.c_size_t)
_generated = _direct(raw.FPDFText_IsGenerated, ctypes.c_int)
_unmapped = _direct(raw.FPDFText_HasUnicodeMapError, ctypes.c_int)
_is_hyphen = _direct(raw.FPDFText_IsHyphen, ctypes.c_int)
_box = _direct(raw.FPDFText_GetLooseCharBox, ctypes.c_int, 1)
_origin = _direct(raw.FPDFText_GetCharOrigin, ctypes.c_int, 2)


class Ink(NamedTuple):
    """How a text object is drawn."""

    font: Font
    size: float
    angle: int
    colour: tuple[int, int, int]
    painted: bool


def read_words(page: pdfium.PdfPage) -> tuple[list[Word], dict[int, Ink]]:
    """The words, and the ink of each text object by its address."""
    with closing(page.get_textpage()) as text:
        handle, count = address(text.raw), max(text.count_chars(), 0)
        codes = np.fromiter(map(_unicode, repeat(handle), range(count)), np.uint32, count)
        blank = np.isin(codes, _BLANKS)
        # PDFium's own guesses at spaces split letter-spaced words, so they count only as hints.
        typed = np.zeros(count + 1, int)
        typed[[index + 1 for index in np.flatnonzero(blank).tolist() if not _generated(handle, index)]] = 1
        places = np.flatnonzero(~blank).tolist()
        objects = list(map(_object, repeat(handle), places))
        if not all(objects):
            places = [place for place, drawn in zip(places, objects, strict=True) if drawn]
            objects = [drawn for drawn in objects if drawn]
        if not places:
            return [], {}
        fonts: dict[int, Font] = {}
        samples = dict(zip(objects, places, strict=True))
        inks = {drawn: _ink(text, drawn, place, fonts) for drawn, place in samples.items()}
        styles = list(dict.fromkeys(inks.values()))
        known = {ink: number for number, ink in enumerate(styles)}
        numbers = {drawn: known[ink] for drawn, ink in inks.items()}
        style = np.fromiter(map(numbers.__getitem__, objects), np.int64, len(objects))
        names = [ink.font.name for ink in styles]
        letters = _letters(
            handle, places, codes[places], np.array(list(map(names.index, names)), np.int64)[style]
        )
        boxes, origins = _positions(handle, places)
        spaced = np.diff(np.cumsum(typed)[places], prepend=0) > 0
        guessed = np.diff(places, prepend=places[0]) > 1
        padded = _padded(handle, places, codes[places], origins, spaced)
    return _words(letters, objects, styles, style, boxes, origins, spaced, guessed, padded), inks


def _ink(text: pdfium.PdfTextPage, drawn: int, index: int, fonts: dict[int, Font]) -> Ink:
    item = ctypes.cast(drawn, raw.FPDF_PAGEOBJECT)
    handle = raw.FPDFTextObj_GetFont(item)
    key = address(handle)
    font = fonts.get(key) or fonts.setdefault(key, describe(handle))
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    a, b, c, d = matrix.a, matrix.b, matrix.c, matrix.d
    nominal, height = raw.FPDFText_GetFontSize(text.raw, index), abs(a * d - b * c)
    size = abs(nominal) * height / (math.hypot(a, b) or 1)
    angle = round(math.degrees(math.atan2(b, a)) + (180 if nominal < 0 else 0))
    if abs(angle - (square := 90 * round(angle / 90))) <= 2:
        angle = square
    mode = raw.FPDFTextObj_GetTextRenderMode(item)
    red, green, blue, alpha = ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(), ctypes.c_uint(255)
    raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    if mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE:
        font = font._replace(bold=True)
    if abs(a * c + b * d) > 0.15 * height:
        font = font._replace(italic=True)
    painted = mode != raw.FPDF_TEXTRENDERMODE_INVISIBLE and (alpha.value > 8 or mode in _STROKED)
    return Ink(font, round(size, 2), angle % 360, (red.value, green.value, blue.value), painted)


def _letters(handle: int, places: list[int], codes: np.ndarray, fonts: np.ndarray) -> str:
    """`fonts` has a number for each letter's font."""
    codes[codes > 0x10FFFF] = ord(UNKNOWN)
    for at in np.flatnonzero(codes == _LINE_END_HYPHEN).tolist():
        if _is_hyphen(handle, places[at]):
            codes[at] = ord("-")
    # For a character with no stated meaning PDFium gives its code in the font. Plain fonts use ASCII for
    # those, which shows in a fair share of vowels; the rest number their shapes as they please.
    _, samples, kinds = np.unique(fonts << 32 | codes, return_index=True, return_inverse=True)
    unmapped = np.array([_unmapped(handle, places[at]) for at in samples.tolist()], bool)[kinds]
    for font in np.unique(fonts[unmapped]):
        ats = unmapped & (fonts == font)
        found = codes[ats]
        if (found < 32).mean() > 0.02 or np.isin(found | 32, list(b"aeiou")).mean() < 0.25:
            codes[ats] = ord(UNKNOWN)
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def _positions(handle: int, places: list[int]) -> tuple[np.ndarray, np.ndarray]:
    boxes, origins = np.zeros((len(places), 4), np.float32), np.zeros((len(places), 2), np.float64)

    def slots(array: np.ndarray, offset: int = 0) -> range:
        return range(array.ctypes.data + offset, array.ctypes.data + array.nbytes, array.strides[0])

    sum(map(_box, repeat(handle), places, slots(boxes)))
    sum(map(_origin, repeat(handle), places, slots(origins), slots(origins, origins.itemsize)))
    return np.nan_to_num(boxes.astype(float)), np.nan_to_num(origins)


def _padded(
    handle: int, places: list[int], codes: np.ndarray, origins: np.ndarray, spaced: np.ndarray
) -> list[int]:
    """The ligatures that have a space drawn inside them, as some programs do for each letter but one."""
    is_ligature = (codes >= 0xFB00) & (codes <= 0xFB06)
    is_ligature[1:] |= (origins[1:] == origins[:-1]).all(axis=1)
    ats = np.flatnonzero(is_ligature[:-1] & spaced[1:])
    if not len(ats):
        return []
    spaces = _positions(handle, [places[at] + 1 for at in ats.tolist()])[1]
    to_space, to_next = (np.linalg.norm(end - origins[ats], axis=1) for end in (spaces, origins[ats + 1]))
    return list(ats[to_space < _PADDING * to_next])


def _words(
    letters: str,
    objects: list[int],
    styles: list[Ink],
    style: np.ndarray,
    boxes: np.ndarray,
    origins: np.ndarray,
    spaced: np.ndarray,
    guessed: np.ndarray,
    padded: list[int],
) -> list[Word]:
    """`style` has each letter's place among the `styles`."""
    angle = np.array([ink.angle for ink in styles])[style]
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    left = origins[:, 0] * cos + origins[:, 1] * sin
    base = origins[:, 0] * sin - origins[:, 1] * cos
    middle = ((boxes[:, 0] + boxes[:, 2]) * cos + (boxes[:, 1] + boxes[:, 3]) * sin) / 2
    extent = abs((boxes[:, 2] - boxes[:, 0]) * cos) + abs((boxes[:, 1] - boxes[:, 3]) * sin)
    right = np.where(angle % 90 == 0, middle + extent / 2, 2 * middle - left)
    sizes = [_true_size(ink, (right - left)[style == number]) for number, ink in enumerate(styles)]
    size = np.array(sizes)[style]

    gap = (left[1:] - right[:-1]) / size[1:]
    apart = (abs(np.diff(base)) > 0.2 * size[1:]) | (np.diff(left) < -0.3 * size[1:]) | (np.diff(style) != 0)
    # Some programs pad a ligature with a space that takes no room. An "f" may hang over a real one.
    is_f = np.frombuffer(letters.encode("utf-32-le", "surrogatepass"), np.uint32) == ord("f")
    overhangs = np.array([ink.font.italic for ink in styles])[style] | is_f
    overhangs[padded] = False
    spaced[1:] &= apart | (gap > 0.04) | overhangs[:-1]
    tracking = _tracking(letters, gap, apart, spaced[1:])
    spaced[1:] |= overhangs[:-1] & guessed[1:] & (gap > 0) & (tracking == 0)
    pictorial = np.array([is_icon_font(ink.font.name) for ink in styles])[style]
    breaks = apart | spaced[1:] | (gap > SPACE + tracking) | pictorial[1:]
    starts = [0, *(np.flatnonzero(breaks) + 1).tolist()]
    columns = (left[starts], np.maximum.reduceat(right, starts), base[starts], style[starts], spaced[starts])
    words: list[Word] = []
    for (start, end), x0, x1, y, number, space in zip(
        pairwise([*starts, len(letters)]), *(column.tolist() for column in columns), strict=True
    ):
        ink, text = styles[number], letters[start:end]
        if "\u00ad" in text:
            text = "".join(
                c for at, c in enumerate(text, start) if c != "\u00ad" or right[at] - left[at] > 0.5
            )
        name, bold, italic = ink.font
        if text := spell(text, name):
            first = objects[start]
            drawn = (first,) if first == objects[end - 1] else tuple(dict.fromkeys(objects[start:end]))
            look = bold, italic, ink.angle, ink.colour, ""
            words.append(Word(text, x0, x1, y, sizes[number], len(words), *look, space, name, drawn))
    return words


def _true_size(ink: Ink, widths: np.ndarray) -> float:
    """A font drawn from bitmaps may state any size at all, but its letters are about half an em wide."""
    if not ink.font.name:
        guess = 2 * float(np.median(widths))
        if not ink.size / 4 < guess < ink.size * 4:
            return max(round(guess), 0.01)
    return max(ink.size, 0.01)


def _tracking(letters: str, gap: np.ndarray, apart: np.ndarray, spaced: np.ndarray) -> np.ndarray:
    """The room added between all the letters of a stretch of text, for each gap."""
    tracking = np.zeros(len(gap))
    ends = apart | (gap > 1.5)
    loose = (gap > SPACE / 2) & ~ends & ~spaced
    if not loose.any():
        return tracking
    for start, end in pairwise([-1, *np.flatnonzero(ends).tolist(), len(gap)]):
        inner = slice(start + 1, end)
        gaps = gap[inner][~spaced[inner]]
        if len(gaps) >= 2 and loose[inner].sum() > 0.7 * len(gaps):
            stretch, usual = letters[start + 1 : end + 1], float(np.median(gaps))
            if usual < 0.8 and sum(map(str.isalpha, stretch)) > len(stretch) / 2:
                tracking[inner] = usual + 0.04
    return tracking
