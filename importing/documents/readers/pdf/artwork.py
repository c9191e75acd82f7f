"""Lists what a page draws besides letters: lines, panels, dots and pictures."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from importing.documents.readers.pdf.geometry import Box, around
from importing.documents.readers.pdf.glyphs import address

THIN = 3.0  # points; a shape no thicker is a line
SMALL = 30.0  # points; a shape no larger may be a bullet or an icon
_MOST_SEGMENTS = 400
_PANEL_SEGMENTS = 20  # enough for a rectangle with round corners
_DEEPEST_FORM = 15
_OPTIONAL_CONTENT = "OC\0".encode("utf-16-le")


class Panel(NamedTuple):
    """Something that can hide text: a picture, which has no one colour, or a filled shape."""

    box: Box
    layer: int
    colour: tuple[int, int, int] | None


class Lettering(NamedTuple):
    """A text object."""

    box: Box
    layer: int
    doubtful: bool  # it may be cut off, or on a layer that is switched off


class Mark(NamedTuple):
    """A small shape or picture."""

    box: Box
    address: int


@dataclass
class Artwork:
    lines: list[Box] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    curves: list[Box] = field(default_factory=list)  # larger shapes that have no straight side
    images: list[Box] = field(default_factory=list)
    drawings: dict[int, Box] = field(default_factory=dict)  # all but the text, by address
    lettering: dict[int, Lettering] = field(default_factory=dict)  # by address
    shapes: int = 0  # that are too intricate to be lines or panels, as letters turned to outlines are


def read_artwork(page: pdfium.PdfPage) -> Artwork:
    art = Artwork()
    items = (raw.FPDFPage_GetObject(page.raw, index) for index in range(raw.FPDFPage_CountObjects(page.raw)))
    edges = [ctypes.c_float() for _ in range(4)]
    for layer, (item, kind, outer) in enumerate(_flattened(items, None, 0)):
        if not raw.FPDFPageObj_GetBounds(item, *edges):
            continue
        bounds = edges[0].value, edges[1].value, edges[2].value, edges[3].value
        box = flipped(outer.on_rect(*bounds) if outer else bounds)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            doubtful = outer is not None or _is_optional(item) or _is_clipped(item, box)
            art.lettering[address(item)] = Lettering(box, layer, doubtful)
            continue
        art.drawings[address(item)] = box
        if max(box.width, box.height) <= SMALL:
            art.marks.append(Mark(box, address(item)))
        if kind == raw.FPDF_PAGEOBJ_IMAGE:
            art.images.append(box)
        if kind == raw.FPDF_PAGEOBJ_PATH:
            _add_path(art, item, box, layer, outer)
        else:
            art.panels.append(Panel(box, layer, None))
    return art


def flipped(rectangle: tuple[float, float, float, float]) -> Box:
    """From PDF's left, bottom, right and top, in which y grows upward."""
    left, bottom, right, top = rectangle
    return Box(min(left, right), -max(top, bottom), max(left, right), -min(top, bottom))


def _flattened(
    items: Iterator[Any], outer: pdfium.PdfMatrix | None, depth: int
) -> Iterator[tuple[Any, int, pdfium.PdfMatrix | None]]:
    for item in items:
        kind = raw.FPDFPageObj_GetType(item)
        if kind != raw.FPDF_PAGEOBJ_FORM:
            yield item, kind, outer
        elif depth < _DEEPEST_FORM:
            inner = (raw.FPDFFormObj_GetObject(item, at) for at in range(raw.FPDFFormObj_CountObjects(item)))
            yield from _flattened(inner, _matrix(item, outer), depth + 1)


def _matrix(item: Any, outer: pdfium.PdfMatrix | None) -> pdfium.PdfMatrix:
    found = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, found)
    matrix = pdfium.PdfMatrix.from_raw(found)
    return matrix.multiply(outer) if outer else matrix


def _is_optional(item: Any) -> bool:
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (ctypes.c_ushort * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, index), name, ctypes.sizeof(name), length)
        if bytes(name) == _OPTIONAL_CONTENT:
            return True
    return False


def _is_clipped(item: Any, box: Box) -> bool:
    clip = raw.FPDFPageObj_GetClipPath(item)
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        count = raw.FPDFClipPath_CountPathSegments(clip, path)
        if 0 < count <= _PANEL_SEGMENTS:
            points = [_point(raw.FPDFClipPath_GetPathSegment(clip, path, at)) for at in range(count)]
            if not around(Box(x, -y, x, -y) for x, y in points).holds(*box.centre):
                return True
    return False


def _point(segment: Any) -> tuple[float, float]:
    x, y = ctypes.c_float(), ctypes.c_float()
    raw.FPDFPathSegment_GetPoint(segment, x, y)
    return x.value, y.value


def _add_path(art: Artwork, item: Any, box: Box, layer: int, outer: pdfium.PdfMatrix | None) -> None:
    if min(box.width, box.height) <= THIN:
        if max(box.width, box.height) > THIN:
            art.lines.append(box)
        return
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(item, filled, stroked)
    count = raw.FPDFPath_CountSegments(item)
    if filled.value and count <= _PANEL_SEGMENTS:
        red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
        raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
        art.panels.append(Panel(box, layer, (red.value, green.value, blue.value)))
    elif filled.value:
        art.shapes += 1 + count // 40
    if count <= _MOST_SEGMENTS and max(box.width, box.height) > SMALL / 2:
        matrix = _matrix(item, outer)
        # A broad stroke is a band of colour, such as a highlighter's, and neither a rule nor a deletion.
        if not stroked.value or _stroke_width(item, matrix) <= THIN:
            sides = list(_straight_parts(item, count, matrix, bool(stroked.value)))
            art.lines += sides
            if stroked.value and not sides and min(box.width, box.height) > SMALL:
                art.curves.append(box)


def _stroke_width(item: Any, matrix: pdfium.PdfMatrix) -> float:
    width = ctypes.c_float()
    raw.FPDFPageObj_GetStrokeWidth(item, width)
    return width.value * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5


def _straight_parts(item: Any, count: int, matrix: pdfium.PdfMatrix, stroked: bool) -> Iterator[Box]:
    """The level and upright strokes of a path, or its thin parts if it is only filled."""
    parts: list[list[Box]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(item, index)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO and not stroked:
            return
        if kind != raw.FPDF_SEGMENT_LINETO or not parts:
            parts.append([])
        x, y = matrix.on_point(*_point(segment))
        parts[-1].append(Box(x, -y, x, -y))
    for part in parts:
        for box in map(around, pairwise(part) if stroked else [part]):
            if min(box.width, box.height) <= (1 if stroked else THIN) and max(box.width, box.height) > THIN:
                yield box
