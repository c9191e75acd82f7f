"""Takes running heads, feet, page numbers, thumb tabs and watermarks off the pages.

A line goes only if the same place on other pages holds its like. What it says is never enough, since a
running head may read just like a rule.
"""

import re
from collections import Counter, defaultdict
from math import inf

from importing.documents.readers.lines import LeftOut
from importing.documents.readers.pdf.edges import MARGIN, OUTER_MARGIN, Edge, is_sentence, outermost, slots_of
from importing.documents.readers.pdf.geometry import Piece, Sheet
from importing.documents.readers.pdf.pieces import MARKER
from importing.documents.readers.pdf.tags import FURNITURE
from importing.documents.readers.pdf.visibility import PRINTERS_MARK

_HEAD, _NUMBER = "running head", "page number"
_MOST_ROWS = 3
_SIDE = 0.09  # of the page's width
_PART_TITLE = re.compile(r"index|glossary|definitions|(table of )?contents|(appendix|annex) \w+")
_SLUG = re.compile(r"(?i)\.(indd|indb|qxd|qxp)\b.*\d[/.-]\d")


def strip_margins(sheets: list[Sheet], body_size: float) -> None:
    sheets = [sheet for sheet in sheets if sheet.pieces or sheet.turned]
    for sheet in sheets:
        _drop(
            sheet,
            [piece for piece in sheet.pieces if _SLUG.search(piece.text) and not piece.rows],
            PRINTERS_MARK,
        )
    _strip_sides(sheets)
    for top in (True, False):
        remaining = sheets
        for layer in range(_MOST_ROWS):
            edges = [edge for sheet in remaining if (edge := outermost(sheet, top, body_size))]
            running = [edge for slot in slots_of(edges) for edge in _running(slot, top, layer, len(sheets))]
            if top and layer == 0:
                running = _without_titles(running, len(sheets))
            for edge in running:
                _drop(edge.sheet, edge.pieces, _NUMBER if edge.is_number else _HEAD)
            remaining = [edge.sheet for edge in running]
    _strip_boxed(sheets)
    _strip_turned(sheets, body_size)


def _strip_boxed(sheets: list[Sheet]) -> None:
    """What stands near the top or the foot of many pages, however it is laid out there.

    It has to be at the very edge, unless the file's tags leave it out of the book's text.
    """
    found = defaultdict(list)
    for sheet in sheets:
        for piece in sheet.pieces:
            offset = min(piece.base - sheet.box.top, sheet.box.bottom - piece.base) / (sheet.box.height or 1)
            if offset < (MARGIN if piece.role == FURNITURE else OUTER_MARGIN) and not _is_item(piece.text):
                wording = re.sub(r"\d+", "#", piece.text)
                found[wording, piece.base < sheet.box.centre[1], round(piece.size)].append((sheet, piece))
    for places in found.values():
        if len({sheet.number for sheet, _ in places}) >= max(4, 0.5 * len(sheets)):
            for sheet, piece in places:
                _drop(sheet, [piece], _HEAD)


def _drop(sheet: Sheet, pieces: list[Piece], reason: str) -> None:
    if pieces:
        gone = {id(piece) for piece in pieces}
        sheet.pieces = [piece for piece in sheet.pieces if id(piece) not in gone]
        sheet.left_out.append(LeftOut(reason, " ".join(piece.text for piece in pieces), sheet.number))


def _running(slot: list[Edge], top: bool, layer: int, pages: int) -> list[Edge]:
    """Those of the rows in one place that are not the book's text. `layer` rows lay outside them."""
    widespread = len(slot) >= max(3, 0.3 * pages)
    numbers = _page_numbers(slot, top, layer)
    heads = _constant_heads(slot, layer, widespread, pages)
    if len(numbers | heads) < 0.5 * len(slot):
        heads = set()
    modest = [edge for edge in slot if edge.is_modest]
    if layer == 0 and _is_changing_head(slot, top, widespread):
        heads |= set(modest)
    heads |= _with_page_numbers(slot, top)
    # The head of a one-page chapter never repeats, but it is in the type of those that do.
    styles = Counter(edge.style for edge in heads)
    heads |= {edge for edge in modest if styles[edge.style] >= max(2, 0.5 * len(slot))}
    # A large title or a table's head, repeated on the pages that follow, is text where it first appears.
    if top:
        heads -= {
            edge
            for edge in heads
            if not edge.echo and not edge.is_outer and (edge.is_large or _heads_table(edge))
        }
    return [edge for edge in slot if edge in numbers or edge in heads]


def _page_numbers(slot: list[Edge], top: bool, layer: int) -> set[Edge]:
    numbers = [e for e in slot if e.is_number and not (e.is_large and top and not e.is_outer)]
    lone = {e for e in numbers if e.apart and not e.is_large and layer == 0 and (e.is_outer or not top)}
    found = lone | {edge for edge in numbers if edge.numbered}
    return (
        found if len(found) >= 0.5 * len(slot) else {edge for edge in found if edge.apart and edge.numbered}
    )


def _constant_heads(slot: list[Edge], layer: int, widespread: bool, pages: int) -> set[Edge]:
    repeated = [edge for edge in slot if edge.repeats and not edge.is_number]
    if len(repeated) >= max(3, 0.8 * pages):
        return {e for e in repeated if (e.apart and layer == 0) or e.is_outer or not is_sentence(e.line.text)}
    return {
        edge
        for edge in repeated
        if (edge.is_outer and (edge.apart or edge.is_small or layer == 0))
        or (
            edge.apart
            and (edge.is_small or edge.numbered or (widespread and not is_sentence(edge.line.text)))
        )
    }


def _with_page_numbers(slot: list[Edge], top: bool) -> set[Edge]:
    """Heads that share their line with the page number. "3 Scoring" atop page 3 may be a heading, though."""
    found = {
        edge
        for edge in slot
        if edge.numbered and edge.apart and not edge.is_large
        if edge.is_small or not top or not edge.line.text[0].isdigit() or edge.repeats
    }
    sure = len(found) >= 3 or all(edge.is_outer for edge in found)
    return found if sure and len(found) >= 0.5 * len(slot) else set()


def _is_changing_head(slot: list[Edge], top: bool, widespread: bool) -> bool:
    """A head that is new on each page shows by its size or its place."""
    modest = [edge for edge in slot if edge.is_modest]
    if not widespread or len(modest) < 0.8 * len(slot):
        return False
    patterns = Counter(edge.pattern for edge in modest)
    alike = [edge for edge in modest if patterns[edge.pattern] >= 2]
    if sum(edge.is_outer or edge.is_small for edge in alike) >= 0.6 * len(slot):
        return True
    return top and sum(edge.is_small for edge in modest) >= 0.8 * len(slot)


def _is_item(text: str) -> bool:
    return bool(MARKER.fullmatch(text.split()[0]))


def _without_titles(heads: list[Edge], pages: int) -> list[Edge]:
    """A part such as an index may have no title but its running head, which then stays on its first page."""
    heads = sorted(heads, key=lambda edge: edge.sheet.number)
    patterns = Counter(edge.pattern for edge in heads)
    seen: set[str] = set()
    titles = set()
    for edge in heads:
        text = edge.line.text.casefold()
        if (
            text not in seen
            and _PART_TITLE.fullmatch(text)
            and patterns[edge.pattern] < pages / 2
            and not edge.is_small
            and not any(p.text.casefold().startswith(text) for p in edge.sheet.pieces if p not in edge.pieces)
            and not (edge.inner and edge.inner[0].text[0].islower())
        ):
            titles.add(edge)
        seen.add(text)
    return [edge for edge in heads if edge not in titles]


def _heads_table(edge: Edge) -> bool:
    return bool(edge.line.rows and not edge.numbered) or (
        len(edge.pieces) > 1 and len(edge.inner) == len(edge.pieces) and not edge.numbered
    )


def _strip_turned(sheets: list[Sheet], body_size: float) -> None:
    """Sideways and slanted text that recurs, and the usual heads on a page whose own text is sideways."""

    def masked(text: str) -> str:
        return re.sub(r"\d+", "#", text)

    pages = Counter(
        text for sheet in sheets for text in {masked(p.text) for group in sheet.turned for p in group}
    )
    heads = {
        masked(i.text): i.reason for sheet in sheets for i in sheet.left_out if i.reason in (_HEAD, _NUMBER)
    }
    for sheet in sheets:
        for group in sheet.turned:
            few = len(group) <= 3
            for piece in [piece for piece in group if not piece.rows]:
                reason = heads.get(masked(piece.text)) if few else None
                if not reason and pages[masked(piece.text)] >= (2 if few else max(3, len(sheets) / 3)):
                    reason = "watermark" if piece.size > 3 * body_size else _HEAD
                if reason:
                    group.remove(piece)
                    sheet.left_out.append(LeftOut(reason, piece.text, sheet.number))


def _strip_sides(sheets: list[Sheet]) -> None:
    """Thumb tabs and page numbers beside the text, at the paper's left or right edge."""
    found = defaultdict(list)
    for sheet in sheets:
        left, right = sheet.box.left + _SIDE * sheet.box.width, sheet.box.right - _SIDE * sheet.box.width
        inner = [piece for piece in sheet.pieces if piece.right >= left and piece.left <= right]
        start, end = min((p.left for p in inner), default=-inf), max((p.right for p in inner), default=inf)
        outer = [p for p in sheet.pieces if p.right < min(left, start) or p.left > max(right, end)]
        for piece in outer:
            if MARGIN < (piece.base - sheet.box.top) / sheet.box.height < 1 - MARGIN:
                is_number = piece.text.isdecimal() and len(piece.text) < 5
                wording = int(piece.text) - sheet.number if is_number else piece.text
                if len(outer) <= 2 or not (is_number or _is_item(piece.text)):
                    found[wording, round(piece.base / 3)].append((sheet, piece, len(outer)))
    for (wording, _), places in found.items():
        for sheet, piece, company in places:
            if len(places) >= (3 if company <= 2 else max(4, len(sheets) / 3)):
                _drop(sheet, [piece], _NUMBER if isinstance(wording, int) else _HEAD)
