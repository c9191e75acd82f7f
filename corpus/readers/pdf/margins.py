"""Takes running heads, feet, page numbers, thumb tabs and watermarks off the pages.

A line goes only if the same place on other pages holds its like. What it says is never enough, since a
running head may read just like a rule.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corpus.readers.lines import LeftOut
from corpus.readers.pdf.geometry import Piece, Sheet
from corpus.readers.pdf.pieces import MARKER, join, rows_of

_MARGIN = 0.16  # of the page's height
_OUTER_MARGIN = 0.075  # where no book puts its text
_MOST_ROWS = 3
_NEARBY = (-4, -2, -1, 1, 2, 4)  # heads may alternate between left and right pages
_ROMAN = r"(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3})"
_PAGE_NUMBER = re.compile(
    rf"(?i)[-–—•|~\[( ]*(?:page|pg?\.?)? ?(\d{{1,4}}|{_ROMAN})(?: ?(?:of|/) ?\d+)?[-–—•|~\]) ]*"
)
_LONE_NUMBER = re.compile(r"(?<![\w.])\d{1,4}(?![\w)]|\.\d)")
_LABELLED = re.compile(r"(?i)(rule|law|section|article|chapter|part|step|phase|round|scenario|no\.|§) ?$")
_PART_TITLE = re.compile(r"index|glossary|definitions|(table of )?contents|(appendix|annex) \w+")
_SLUG = re.compile(r"(?i)\.(indd|indb|qxd|qxp)\b.*\d[/.-]\d")


@dataclass(eq=False)
class _Edge:
    """The outermost row at the top or bottom of a page."""

    sheet: Sheet
    pieces: list[Piece]
    line: Piece
    offset: float  # from the paper's edge to its baseline
    apart: bool  # from the text, by more than the space between lines
    inner: list[Piece]  # the next row
    wording: str = ""  # without its page number
    numbered: bool = False

    @property
    def is_number(self) -> bool:
        return all(_PAGE_NUMBER.fullmatch(piece.text) for piece in self.pieces) or bool(
            _PAGE_NUMBER.fullmatch(self.line.text)
        )

    @property
    def pattern(self) -> str:
        return re.sub(r"\d\S*", "#", self.line.text)


def strip_margins(sheets: list[Sheet], body_size: float) -> None:
    sheets = [sheet for sheet in sheets if sheet.pieces or sheet.turned]
    for sheet in sheets:
        _drop(
            sheet,
            [piece for piece in sheet.pieces if _SLUG.search(piece.text) and not piece.rows],
            "printer's mark",
        )
    _strip_turned(sheets, body_size)
    _strip_sides(sheets)
    for top in (True, False):
        remaining = sheets
        for layer in range(_MOST_ROWS):
            edges = [edge for sheet in remaining if (edge := _edge(sheet, top))]
            running = [
                edge for slot in _slots(edges) for edge in _running(slot, top, layer, body_size, len(sheets))
            ]
            if layer == 0:
                running += _strays(edges, running)
                running = _without_titles(running, body_size, len(sheets)) if top else running
            for edge in running:
                _drop(edge.sheet, edge.pieces, "page number" if edge.is_number else "running head")
            remaining = [edge.sheet for edge in running]


def _drop(sheet: Sheet, pieces: list[Piece], reason: str) -> None:
    if pieces:
        gone = {id(piece) for piece in pieces}
        sheet.pieces = [piece for piece in sheet.pieces if id(piece) not in gone]
        sheet.left_out.append(LeftOut(reason, " ".join(piece.text for piece in pieces), sheet.number))


def _edge(sheet: Sheet, top: bool) -> _Edge | None:
    rows = rows_of(sheet.pieces)
    if not rows:
        return None
    outer, *rest = rows if top else rows[::-1]
    line, inner = join(outer), rest[0] if rest else []
    offset = line.base - sheet.box.top if top else sheet.box.bottom - line.base
    space = min(
        (p.top - line.bottom if top else line.top - p.bottom for p in inner), default=sheet.box.height
    )
    edge = _Edge(sheet, outer, line, offset, space > 0.8 * min(p.size for p in outer + inner), inner)
    if (
        line.depth > 0.1 * sheet.box.height
        or offset > (2 if edge.is_number else 1) * _MARGIN * sheet.box.height
    ):
        return None
    return edge


def _slots(edges: list[_Edge]) -> Iterator[list[_Edge]]:
    """Rows at the same height on their pages, in page order."""
    slots: list[list[_Edge]] = []
    for edge in sorted(edges, key=lambda edge: edge.offset):
        # Sheets never lie quite alike in a scanner.
        step, spread = (8, 30) if edge.sheet.ocr else (1.5, 4)
        if (
            slots
            and edge.offset - slots[-1][-1].offset <= step
            and edge.offset - slots[-1][0].offset <= spread
        ):
            slots[-1].append(edge)
        else:
            slots.append([edge])
    return (sorted(slot, key=lambda edge: edge.sheet.number) for slot in slots)


def _find_page_numbers(slot: list[_Edge]) -> None:
    """Numbers that go up with the page: by one, or by two where a page of the file is a spread."""

    def numbers(edge: _Edge) -> Iterator[tuple[re.Match[str], tuple[int, int]]]:
        text = edge.line.text
        for found in _LONE_NUMBER.finditer(text):
            if not _LABELLED.search(text[: found.start()]) and not re.match(r"\d+\. ", text[found.start() :]):
                yield from ((found, (step, int(found[0]) - step * edge.sheet.number)) for step in (1, 2))

    series = Counter(key for edge in slot for key in {key for _, key in numbers(edge)})
    for edge in slot:
        edge.wording = edge.line.text
        for found, key in numbers(edge):
            if series[key] >= max(2, min(0.3 * len(slot), 5)):
                edge.numbered = True
                edge.wording = (
                    edge.wording[: found.start()] + " " * len(found[0]) + edge.wording[found.end() :]
                )
        edge.wording = " ".join(sorted(re.findall(r"\w+", edge.wording.casefold())))


def _running(slot: list[_Edge], top: bool, layer: int, body_size: float, pages: int) -> list[_Edge]:
    """Those of the rows in one place that are not the book's text."""
    _find_page_numbers(slot)
    wordings = {edge.sheet.number: edge.wording for edge in slot}
    patterns = Counter(edge.pattern for edge in slot)

    def repeats(edge: _Edge, steps: tuple[int, ...] = _NEARBY) -> bool:
        return any(wordings.get(edge.sheet.number + step) == edge.wording for step in steps)

    def share(edges: list[_Edge]) -> float:
        return len(edges) / len(slot)

    def is_outer(edge: _Edge) -> bool:
        return edge.offset < _OUTER_MARGIN * edge.sheet.box.height

    def is_large(edge: _Edge) -> bool:
        return edge.line.size > 1.2 * body_size

    numbers = [edge for edge in slot if edge.is_number]
    lone = [e for e in numbers if e.apart and not is_large(e) and layer == 0 and (is_outer(e) or not top)]
    numbers = [
        e for e in numbers if e.numbered and not (is_large(e) and top and not is_outer(e)) or e in lone
    ]
    if share(numbers) < 0.5:
        numbers = [edge for edge in numbers if edge.apart and edge.numbered]
    apart = [edge for edge in slot if edge.apart or is_outer(edge)]
    modest = [edge for edge in apart if not is_large(edge) and not _is_sentence(edge.line.text)]
    small = [edge for edge in modest if edge.line.size < 0.93 * body_size]
    alike = [edge for edge in modest if patterns[edge.pattern] >= 3]
    repeated = [
        e for e in slot if repeats(e) and not e.is_number and not _is_rule(e) and not (e.line.rows and layer)
    ]
    wide = len(slot) >= max(3, 0.3 * pages)
    proven = [
        edge
        for edge in repeated
        if edge in apart and (wide or is_outer(edge) or edge in small or edge.numbered)
    ]
    if layer and not wide:
        proven = [edge for edge in proven if is_outer(edge)]
    if share(numbers + proven) < 0.5:
        proven = []
    if not proven and len(repeated) >= max(3, 0.8 * pages) and layer == 0:
        proven = [edge for edge in repeated if not _is_sentence(edge.line.text)]
    # A head that changes on every page gives itself away by its company, its size or its place.
    folios = [
        e
        for e in apart
        if e.numbered and not is_large(e) and (e in small or not top or not e.line.text[0].isdigit())
    ]
    interrupts = [edge for edge in modest if top and edge.inner and edge.inner[0].text[0].islower()]
    changing = (
        (share(folios) >= 0.6 and (len(slot) >= 3 or all(map(is_outer, folios))))
        or (wide and top and share(small) >= 0.8 and layer == 0)
        or (wide and share(alike) >= 0.6 and share([e for e in alike if is_outer(e) or e in small]) >= 0.6)
        or (wide and share(modest) >= 0.9 and len(interrupts) >= max(2, 0.1 * len(slot)))
    )
    if len(proven) + len(numbers) < len(slot) and (changing or proven):
        known = proven + folios + (modest if changing else [])
        styles = Counter((round(edge.line.size), edge.line.bold) for edge in known)
        proven = [
            edge
            for edge in slot
            if edge in proven
            or edge in folios
            or (edge in modest and (edge.sheet.ocr or styles[round(edge.line.size), edge.line.bold] >= 2))
        ]
    # A large title or a table's head, repeated on the pages that follow, is text where it first appears.
    kept = [
        e
        for e in proven
        if top and not is_outer(e) and (is_large(e) or _heads_table(e)) and not repeats(e, (-1, -2))
    ]
    return [edge for edge in slot if edge in numbers or (edge in proven and edge not in kept)]


def _strays(edges: list[_Edge], running: list[_Edge]) -> list[_Edge]:
    """Heads like many others that are set a little out of place, or in the wrong type."""
    offsets = defaultdict(list)
    for edge in running:
        offsets[edge.pattern].append(edge.offset)
    known = set(running)
    return [
        edge
        for edge in edges
        if edge not in known and edge.apart and len(usual := offsets[edge.pattern]) >= 10
        if abs(edge.offset - usual[len(usual) // 2]) < 0.6 * edge.line.size
    ]


def _without_titles(heads: list[_Edge], body_size: float, pages: int) -> list[_Edge]:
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
            and edge.line.size >= 0.93 * body_size
            and not any(p.text.casefold().startswith(text) for p in edge.sheet.pieces if p not in edge.pieces)
            and not (edge.inner and edge.inner[0].text[0].islower())
        ):
            titles.add(edge)
        seen.add(text)
    return [edge for edge in heads if edge not in titles]


def _is_sentence(text: str) -> bool:
    return text.count(" ") >= 4 and (text[0].islower() or text[-1] in ".,;:")


def _is_rule(edge: _Edge) -> bool:
    return bool(MARKER.fullmatch(edge.line.text.split()[0])) and _is_sentence(edge.line.text)


def _heads_table(edge: _Edge) -> bool:
    return bool(edge.line.rows and not edge.numbered) or (
        len(edge.pieces) > 1 and len(edge.inner) == len(edge.pieces) and not edge.numbered
    )


def _strip_turned(sheets: list[Sheet], body_size: float) -> None:
    """Sideways and slanted text that recurs in the same place."""

    def key(piece: Piece) -> tuple[str, int]:
        return re.sub(r"\d+", "#", piece.text), round(piece.size)

    places = defaultdict(set)
    for sheet in sheets:
        for group in sheet.turned:
            for piece in group if len(group) <= 3 else ():
                places[key(piece)].add(sheet.number)
    for sheet in sheets:
        for group in sheet.turned:
            for piece in list(group) if len(group) <= 3 else ():
                huge = piece.size > 3 * body_size
                if len(places[key(piece)]) >= 2 and not piece.rows:
                    group.remove(piece)
                    sheet.left_out.append(
                        LeftOut("watermark" if huge else "running head", piece.text, sheet.number)
                    )


def _strip_sides(sheets: list[Sheet]) -> None:
    """Thumb tabs and page numbers beside the text, at the paper's left or right edge."""
    found = defaultdict(list)
    for sheet in sheets:
        strip = 0.09 * sheet.box.width
        outer = [
            p for p in sheet.pieces if p.right < sheet.box.left + strip or p.left > sheet.box.right - strip
        ]
        for piece in outer if len(outer) <= 2 < len(sheet.pieces) else ():
            if _MARGIN < (piece.base - sheet.box.top) / sheet.box.height < 1 - _MARGIN:
                wording = int(piece.text) - sheet.number if piece.text.isdecimal() else piece.text
                found[wording, round(piece.base / 3)].append((sheet, piece))
    for (wording, _), places in found.items():
        for sheet, piece in places if len(places) >= 3 else ():
            _drop(sheet, [piece], "page number" if isinstance(wording, int) else "running head")
