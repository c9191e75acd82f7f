"""Damages a few pages of a good PDF in a seeded way, and says whether the import notices."""

import ctypes
import io
import random
from collections import Counter
from contextlib import nullcontext
from unittest.mock import patch

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from importing.documents.outline.nodes import walk
from importing.documents.readers.pdf import sheets
from importing.documents.readers.pdf.glyphs import read_words
from tests.importing.documents.outline.importing import outline_of

PAGES, MIDDLE = 5, 2


def page_emptied(pdf, _):
    page = pdf[MIDDLE]
    for item in list(page.get_objects(max_depth=1)):
        page.remove_obj(item)
        item.close()
    page.gen_content()


def columns_swapped(pdf, chance):
    """The page's columns change places. With one column, its upper and lower parts do."""
    page = pdf[MIDDLE]
    width, height = page.get_size()
    text = [(item, item.get_bounds()) for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], max_depth=1)]
    text = [(item, box) for item, box in text if 0.09 * height < box[1] < 0.92 * height and box[3] > box[1]]
    left, bottom = (min(box[side] for _, box in text) for side in (0, 1))
    right, top = (max(box[side] for _, box in text) for side in (2, 3))
    if sum(box[0] < width / 2 - 9 and box[2] > width / 2 + 9 for _, box in text) < 2:
        step = (right - left) / 2 + 6
        moves = [(step if box[0] + box[2] < left + right else -step, 0) for _, box in text]
    else:
        clear = [y for y in range(round(0.3 * height), round(0.7 * height)) if not _crosses(text, y)]
        cut = chance.choice(clear)
        moves = [(0, bottom - cut - 2 if box[1] > cut else top - cut + 2) for _, box in text]
    for (item, _), move in zip(text, moves, strict=True):
        item.transform(pdfium.PdfMatrix().translate(*move))
    page.gen_content()


def _crosses(text, y):
    return any(box[1] - 0.5 < y < box[3] + 0.5 for _, box in text)


def footer_let_in(pdf, chance):
    """Close under each page's last line, and so never at quite the same height."""
    words = chance.choice(
        ["Printed for the spring season", "Members' copy, not for sale", "Issue of 3 March"]
    )
    for page in pdf:
        last = max(
            (w for w in read_words(page)[0] if -w.base > 0.09 * page.get_height()), key=lambda w: w.base
        )
        item = raw.FPDFPageObj_NewTextObj(pdf.raw, b"Helvetica", last.size)
        letters = f"{words}\0".encode("utf-16-le")
        raw.FPDFText_SetText(item, ctypes.cast(letters, ctypes.POINTER(ctypes.c_ushort)))
        raw.FPDFPageObj_Transform(item, 1, 0, 0, 1, 72, -last.base - chance.uniform(1.2, 1.8) * last.size)
        raw.FPDFPage_InsertObject(page.raw, item)
        page.gen_content()


def _some_word(page, chance):
    height = page.get_height()
    words = [w for w in read_words(page)[0] if 0.1 * height < -w.base < 0.9 * height]
    return chance.choice([w for w in words if w.text.isalpha() and w.text.islower() and len(w.text) > 2])


def word_painted_out(pdf, chance):
    page = pdf[MIDDLE]
    word = _some_word(page, chance)
    corner = word.left - 1.2, -word.base - 0.3 * word.size
    cover = raw.FPDFPageObj_CreateNewRect(*corner, word.width + 2.4, 1.15 * word.size)
    raw.FPDFPageObj_SetFillColor(cover, 255, 255, 255, 255)
    raw.FPDFPath_SetDrawMode(cover, raw.FPDF_FILLMODE_WINDING, False)
    raw.FPDFPage_InsertObject(page.raw, cover)
    page.gen_content()


def word_lost(pdf, chance):
    """The page's text comes without it, as when a font fails. Only its room is left."""
    lost = _some_word(pdf[MIDDLE], chance)

    def without_it(page):
        words, inks = read_words(page)
        words = [w for w in words if (w.text, w.left, w.base) != (lost.text, lost.left, lost.base)]
        for order, word in enumerate(words):
            word.order = order
        return words, inks

    return patch.object(sheets, "read_words", without_it)


KINDS = (page_emptied, columns_swapped, footer_let_in, word_painted_out, word_lost)


def _rewritten(pdf):
    """Editing a page writes all of it anew, which must not itself count as damage."""
    for page in pdf:
        raw.FPDFPage_InsertObject(page.raw, raw.FPDFPageObj_CreateNewRect(0, 0, 1, 1))
        page.gen_content()
    return pdf


def _read(pdf, reach):
    pdf.save(file := io.BytesIO())
    nodes = [node for node, _ in walk(outline_of(file.getvalue(), "rules.pdf").roots)]
    near = [node for node in nodes if any(abs(box["page"] - 1 - MIDDLE) <= reach for box in node.boxes)]
    wording = " ".join(text for node in nodes for text in (node.title, node.text, *node.examples)).split()
    return wording, {doubt for node in near for doubt in node.doubts}


def outcomes(data: bytes, pages: range, seeds: int) -> Counter[tuple[str, str]]:
    """How often each kind of damage is flagged, missed, or harmless since the text comes out the same."""
    book, counts = pdfium.PdfDocument(data), Counter[tuple[str, str]]()

    def extract(first):
        pdf = pdfium.PdfDocument.new()
        pdf.import_pages(book, list(range(first - 1, first - 1 + PAGES)))
        return pdf

    for seed in range(seeds):
        chance = random.Random(seed)
        first = chance.choice(pages[: 1 - PAGES])
        wording, doubts = _read(_rewritten(extract(first)), PAGES)
        for damage in KINDS:
            pdf = extract(first)
            with damage(pdf, chance) or nullcontext():
                read, raised = _read(pdf, reach=damage is page_emptied)
            counts[
                damage.__name__, "flagged" if raised - doubts else "missed" if read != wording else "harmless"
            ] += 1
    return counts


def share_flagged(counts) -> float:
    flagged, missed = (
        sum(n for (_, end), n in counts.items() if end == kind) for kind in ("flagged", "missed")
    )
    return flagged / (flagged + missed)
