"""Reads one page, with no knowledge of the others."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from itertools import groupby
from math import inf

import pypdfium2 as pdfium

from importing.documents.readers.lines import LeftOut
from importing.documents.readers.pdf.annotations import Corrections, corrected_page
from importing.documents.readers.pdf.artwork import Artwork, read_artwork
from importing.documents.readers.pdf.figures import find_figures
from importing.documents.readers.pdf.fonts import UNKNOWN, embolden_medium
from importing.documents.readers.pdf.geometry import Box, Doubt, Piece, Sheet, Word, around
from importing.documents.readers.pdf.glyphs import Ink, read_words
from importing.documents.readers.pdf.grids import merged, ruled_tables
from importing.documents.readers.pdf.icons import with_icons
from importing.documents.readers.pdf.labels import PageText
from importing.documents.readers.pdf.omissions import holes, omissions
from importing.documents.readers.pdf.opening import PDFIUM_LOCK
from importing.documents.readers.pdf.painting import Painter
from importing.documents.readers.pdf.pieces import make_pieces
from importing.documents.readers.pdf.tags import read_tags
from importing.documents.readers.pdf.visibility import (
    DUPLICATE,
    INVISIBLE,
    STRUCK,
    lie_over_print,
    looks_printed,
    struck_out,
    unseen,
)

_STAMP_WORDS = 15  # a scan may carry this much real text: a page number, or a line added by a library
_OUTLINED_LETTERS = 150
_DISCS = re.compile("[①-⑳❶-➓ ]+")


def read_sheet(pdf: pdfium.PdfDocument, number: int) -> Sheet:
    try:
        with PDFIUM_LOCK:
            page, corrections = corrected_page(pdf, number)
            with closing(page):
                return _read(page, Sheet(number), corrections)
    except pdfium.PdfiumError:
        return Sheet(number, damaged=True)


def _read(page: pdfium.PdfPage, sheet: Sheet, corrections: Corrections) -> Sheet:
    words, inks = read_words(page)
    art, tags = read_artwork(page), read_tags(page)
    painter = Painter(page, art)
    sheet.blank, sheet.rotation = not painter.everything, painter.rotation
    words = corrections.apply(_seen(sheet, painter, words, inks, art, corrections))
    sheet.box = painter.paper.turned(sheet.angle)
    for box in corrections.typed:
        sheet.doubts.append(Doubt(box, f"Words were typed onto page {sheet.number} as a correction.", inf))
    sheet.garbled = _is_garbled(words)
    sheet.needs_ocr = sheet.garbled or (
        _is_pictured(painter.paper, art) and len(words) <= _STAMP_WORDS and not sheet.ocr
    )
    sheet.looks_printed = sheet.needs_ocr and looks_printed(painter)
    if tags:
        tags.give_roles(words)
    embolden_medium(words)
    _arrange(sheet, words, art)
    if sheet.ocr or sheet.garbled:
        return sheet

    text = PageText(sheet.pieces, sheet.turned)
    sheet.figures = find_figures(painter, art, text, tags.described(art) if tags else [])
    sheet.asides = text.asides([figure.place for figure in sheet.figures]) if sheet.figures else []
    sheet.is_chart = len(sheet.figures) >= 3 and not text.has_prose
    labels = [(piece.angle, piece.box.grown(0.5)) for figure in sheet.figures for piece in figure.taken]
    if labels:
        words = [w for w in words if not any(w.angle == a and box.holds(*w.box.centre) for a, box in labels)]
    marks = [m for m in art.marks if not any(_is_part(m.box, f.place, text) for f in sheet.figures)]
    words = with_icons(painter, words, marks, sheet)
    if labels or sheet.icons:
        _arrange(sheet, words, art)
    _drop_callouts(sheet)
    sheet.doubts += holes(words, sheet)
    return sheet


def _seen(
    sheet: Sheet, painter: Painter, words: list[Word], inks: dict[int, Ink], art: Artwork, fixes: Corrections
) -> list[Word]:
    """The words that stand on the page. The sheet is told of the rest, and which way its text runs."""
    reasons = unseen(painter, words, inks, art)
    hidden = [word for word in words if reasons.get(word.order) == INVISIBLE]
    mostly_hidden = len(hidden) > 2 * (len(words) - len(reasons))
    if mostly_hidden and _is_pictured(painter.paper, art) and lie_over_print(painter, hidden):
        reasons = {order: reason for order, reason in reasons.items() if reason != INVISIBLE}
        sheet.ocr = True
    angles: Counter[int] = Counter()
    for word in words:
        if word.order not in reasons:
            angles[word.angle] += len(word.text)
    sheet.angle = max((angle for angle in angles if angle % 90 == 0), key=angles.__getitem__, default=0)
    if art.lines:
        lines = [line.turned(sheet.angle) for line in art.lines]
        reasons = struck_out([word for word in words if word.angle == sheet.angle], lines) | reasons
    if fixes.deleted:
        reasons = {word.order: STRUCK for word in words if fixes.deletes(word)} | reasons
    if not reasons:
        return words
    for reason, group in groupby(words, lambda word: reasons.get(word.order)):
        if reason:
            sheet.left_out.append(LeftOut(reason, " ".join(word.text for word in group), sheet.number))
    sheet.doubts += omissions(words, reasons, sheet.number)
    return _closed_up(words, reasons)


def _closed_up(words: list[Word], reasons: dict[int, str]) -> list[Word]:
    """The word before a gap takes up its room, so that the line is not parted there."""
    kept: list[Word] = []
    in_gap = False
    for word in words:
        if word.order in reasons:
            is_copy = reasons[word.order] == DUPLICATE and word.order + 1 < len(words)
            if is_copy and words[word.order + 1].text == word.text:
                words[word.order + 1].spaced |= word.spaced
            in_gap = bool(kept) and word.level_with(kept[-1]) and word.left >= kept[-1].right - 1
            continue
        if in_gap and word.level_with(kept[-1]) and word.left > kept[-1].right:
            gone = around(other.box for other in words[kept[-1].order + 1 : word.order])
            if max(gone.left - kept[-1].right, word.left - gone.right) < word.size:
                kept[-1].right, word.spaced = word.left, word.spaced or word.text[0].isalnum()
        kept.append(word)
        in_gap = False
    return kept


def _is_garbled(words: list[Word]) -> bool:
    letters = "".join(word.text for word in words)
    return letters.count(UNKNOWN) > max(0.3 * len(letters), 20)


def _is_pictured(paper: Box, art: Artwork) -> bool:
    """Whether the page might show text that is not stored as text."""
    area = sum(panel.box.area for panel in art.panels if panel.colour is None)
    return area > 0.4 * paper.area or art.shapes > _OUTLINED_LETTERS


def _is_part(mark: Box, figure: Box, text: PageText) -> bool:
    """Text that flows round a figure reaches into its box, with its icons."""
    return figure.holds(*mark.centre) and not any(line.holds(*mark.centre) for line in text.prose)


def _arrange(sheet: Sheet, words: list[Word], art: Artwork) -> None:
    by_angle = defaultdict(list)
    for order, word in enumerate(words):
        word.order = order
        by_angle[word.angle].append(word)
    lines = [line.turned(sheet.angle) for line in art.lines]
    curves = [curve.turned(sheet.angle) for curve in art.curves]
    tables, loose = ruled_tables(by_angle.pop(sheet.angle, []), lines, curves)
    sheet.pieces = tables + make_pieces(loose, [mark.box.turned(sheet.angle) for mark in art.marks])
    sheet.rules = merged([line for line in lines if line.width > max(line.height, 20)])
    sheet.turned = []
    curved = []
    for angle, group in by_angle.items():
        if angle % 90 and all(len(word.text) == 1 for word in group):
            curved += group
        else:
            tables, loose = ruled_tables(
                group, [] if angle % 90 else [line.turned(angle) for line in art.lines]
            )
            sheet.turned.append(tables + make_pieces(loose))
    for _, run in groupby(enumerate(sorted(curved, key=lambda w: w.order)), lambda at: at[1].order - at[0]):
        sheet.turned.append([_along_curve([letter for _, letter in run])])


def _along_curve(letters: list[Word]) -> Piece:
    """Text set along a curve has an angle for each letter."""
    first, box = letters[0], around(letter.place for letter in letters)
    text = first.text + "".join(" " * letter.spaced + letter.text for letter in letters[1:])
    depth = max(box.height - first.size, 0)
    return Piece(
        text, box.left, box.right, box.bottom - depth, first.size, first.order, first.bold, depth=depth
    )


def _drop_callouts(sheet: Sheet) -> None:
    """Numbered discs scattered over a picture, which would otherwise pass for a column of headings."""
    for disc in [piece for piece in sheet.pieces if _DISCS.fullmatch(piece.text)]:
        labels = (p for p in sheet.pieces if p.level_with(disc) and not _DISCS.fullmatch(p.text))
        if not any(0 < piece.left - disc.right < 3 * piece.size for piece in labels):
            sheet.pieces.remove(disc)
            sheet.left_out.append(LeftOut("mark on a picture", disc.text, sheet.number))
