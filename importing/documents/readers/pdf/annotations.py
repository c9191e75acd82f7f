"""The corrections that someone has made on top of a page: deletions, black boxes and typed words."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from importing.documents.readers.pdf.artwork import flipped
from importing.documents.readers.pdf.geometry import Box, Word
from importing.documents.readers.pdf.tags import text_of

_DELETING = (raw.FPDF_ANNOT_STRIKEOUT, raw.FPDF_ANNOT_REDACT)
_PRINTED = (
    *(raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_SQUARE, raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_POLYGON),
    *(raw.FPDF_ANNOT_LINE, raw.FPDF_ANNOT_INK, raw.FPDF_ANNOT_STAMP, raw.FPDF_ANNOT_HIGHLIGHT),
)


@dataclass
class Corrections:
    deleted: list[Box] = field(default_factory=list)
    typed: list[Box] = field(default_factory=list)
    inserted: list[tuple[Box, str]] = field(default_factory=list)  # words that a reader would not draw

    def deletes(self, word: Word) -> bool:
        return any(box.holds(*word.place.centre) for box in self.deleted)

    def apply(self, words: list[Word]) -> list[Word]:
        """The words with the inserted ones among them, each after the word nearest to its mark."""
        words = list(words)
        for box, text in self.inserted if words else ():
            x = box.centre[0]
            point = box._replace(left=x, right=x)
            at = min(range(len(words)), key=lambda at: (max(words[at].place.distance(point), 0), at))
            after = words[at].place.centre[0] < x
            edge = words[at].right if after else words[at].left
            words.insert(at + after, replace(words[at], text=text, left=edge, right=edge, spaced=True))
            for following in words[at + after + 1 :][:1]:
                following.spaced |= following.text[0].isalnum()
        return words


def corrected_page(pdf: pdfium.PdfDocument, number: int) -> tuple[pdfium.PdfPage, Corrections]:
    """The page, with what its annotations draw made part of it. The caller closes it."""
    page, corrections = pdf[number - 1], Corrections()
    kinds = {}
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        if annotation and not raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
            kinds[index] = raw.FPDFAnnot_GetSubtype(annotation)
            _note(corrections, annotation, kinds[index])
        raw.FPDFPage_CloseAnnot(annotation)
    if not any(kind in _PRINTED for kind in kinds.values()):
        return page, corrections
    with closing(page):
        page.render(scale=0.05).close()  # gives a shape to those that state none
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(page.raw))):
            if kinds.get(index) not in _PRINTED:
                raw.FPDFPage_RemoveAnnot(page.raw, index)
        raw.FPDFPage_Flatten(page.raw, raw.FLAT_NORMALDISPLAY)
    return pdf[number - 1], corrections


def _note(corrections: Corrections, annotation: Any, kind: int) -> None:
    if kind in _DELETING:
        corrections.deleted += list(_stretches(annotation)) or [_box(annotation)]
    elif kind in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_CARET):
        corrections.typed.append(_box(annotation))
        words = " ".join(text_of(raw.FPDFAnnot_GetStringValue, annotation, b"Contents").split())
        if words and (kind == raw.FPDF_ANNOT_CARET or not raw.FPDFAnnot_HasKey(annotation, b"AP")):
            corrections.inserted.append((_box(annotation), words))


def _box(annotation: Any) -> Box:
    edges = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(annotation, ctypes.byref(edges))
    return flipped((edges.left, edges.bottom, edges.right, edges.top))


def _stretches(annotation: Any) -> Iterator[Box]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        quad = raw.FS_QUADPOINTSF()
        raw.FPDFAnnot_GetAttachmentPoints(annotation, index, ctypes.byref(quad))
        xs, ys = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1, quad.y2, quad.y3, quad.y4)
        yield flipped((min(xs), min(ys), max(xs), max(ys)))
