"""Reads one page, with no knowledge of the others."""

import re
from collections import Counter, defaultdict
from contextlib import closing
from itertools import groupby, pairwise

import pypdfium2 as pdfium

from importing.documents.readers.lines import LeftOut
from importing.documents.readers.pdf.artwork import Artwork, flipped, read_artwork
from importing.documents.readers.pdf.fonts import BULLET, UNKNOWN, embolden_medium, is_lettered_icon
from importing.documents.readers.pdf.geometry import Box, Piece, Sheet, Word
from importing.documents.readers.pdf.glyphs import read_words
from importing.documents.readers.pdf.grids import merged, ruled_tables
from importing.documents.readers.pdf.opening import PDFIUM_LOCK
from importing.documents.readers.pdf.pieces import count_icons, make_pieces
from importing.documents.readers.pdf.visibility import INVISIBLE, lie_over_print, struck_out, unseen

_STAMP_WORDS = 15  # a scan may carry this much real text: a page number, or a line added by a library
_OUTLINED_LETTERS = 150
_DISCS = re.compile("[①-⑳❶-➓ ]+")


def read_sheet(pdf: pdfium.PdfDocument, number: int) -> Sheet:
    sheet = Sheet(number)
    try:
        with PDFIUM_LOCK, closing(pdf[number - 1]) as page:
            sheet.box = flipped(page.get_bbox())
            words, inks = read_words(page)
            art = read_artwork(page)
            reasons = unseen(page, words, inks, art)
            hidden = [word for word in words if reasons.get(word.order) == INVISIBLE]
            pictured = _is_pictured(sheet.box, art)
            if pictured and len(hidden) > 2 * (len(words) - len(reasons)) and lie_over_print(page, hidden):
                reasons = {order: reason for order, reason in reasons.items() if reason != INVISIBLE}
                sheet.ocr = True
    except pdfium.PdfiumError:
        sheet.damaged = True
        return sheet

    angles: Counter[int] = Counter()
    for word in words:
        if word.order not in reasons:
            angles[word.angle] += len(word.text)
    angle = max((angle for angle in angles if angle % 90 == 0), key=angles.__getitem__, default=0)
    lines = [line.turned(angle) for line in art.lines]
    if lines:
        reasons = struck_out([word for word in words if word.angle == angle], lines) | reasons
    for reason, group in groupby(words, lambda word: reasons.get(word.order)):
        if reason:
            sheet.left_out.append(LeftOut(reason, " ".join(word.text for word in group), number))
    seen = [word for word in words if word.order not in reasons]
    sheet.box = sheet.box.turned(angle)
    sheet.garbled = sum(word.text.count(UNKNOWN) for word in seen) > max(0.3 * angles.total(), 20)
    sheet.needs_ocr = sheet.garbled or (pictured and len(seen) <= _STAMP_WORDS and not sheet.ocr)
    _arrange(sheet, seen, angle, lines, [mark.turned(angle) for mark in art.marks])
    return sheet


def _is_pictured(paper: Box, art: Artwork) -> bool:
    """Whether the page might show text that is not stored as text."""
    area = sum(panel.box.width * panel.box.height for panel in art.panels if panel.colour is None)
    return area > 0.4 * paper.width * paper.height or art.shapes > _OUTLINED_LETTERS


def _arrange(sheet: Sheet, words: list[Word], angle: int, lines: list[Box], marks: list[Box]) -> None:
    embolden_medium(words)
    by_angle = defaultdict(list)
    for order, word in enumerate(words):
        word.order = order
        by_angle[word.angle].append(word)
    tables, loose = ruled_tables(by_angle.pop(angle, []), lines)
    sheet.pieces = tables + make_pieces(loose, marks)
    _drop_callouts(sheet)
    sheet.icons = count_icons(loose, marks)
    bullets = {piece.order for piece in sheet.pieces if piece.text.startswith(BULLET)}
    sheet.lettered_icons = any(is_lettered_icon(w.text, w.font) and w.order not in bullets for w in words)
    sheet.rules = merged([line for line in lines if line.width > max(line.height, 20)])
    curved = []
    for other, group in by_angle.items():
        if other % 90 and all(len(word.text) == 1 for word in group):
            curved += group
        else:
            tables, loose = ruled_tables(group, [line.turned(other - angle) for line in lines])
            sheet.turned.append(tables + make_pieces(loose))
    if curved:
        sheet.turned.append([_along_curve(sorted(curved, key=lambda word: word.order))])


def _along_curve(letters: list[Word]) -> Piece:
    """Text set along a curve has an angle for each letter."""
    first = letters[0]
    text = first.text + "".join(
        " " * (b.spaced or b.order > a.order + 2) + b.text for a, b in pairwise(letters)
    )
    return Piece(text, first.left, first.right, first.base, first.size, first.order, first.bold)


def _drop_callouts(sheet: Sheet) -> None:
    """Numbered discs scattered over a picture, which would otherwise pass for a column of headings."""
    for disc in [piece for piece in sheet.pieces if _DISCS.fullmatch(piece.text)]:
        labels = (p for p in sheet.pieces if p.level_with(disc) and not _DISCS.fullmatch(p.text))
        if not any(0 < piece.left - disc.right < 3 * piece.size for piece in labels):
            sheet.pieces.remove(disc)
            sheet.left_out.append(LeftOut("mark on a picture", disc.text, sheet.number))
