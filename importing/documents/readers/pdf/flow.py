"""Makes the book's lines from its pages, and marks where paragraphs start and end."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf

from importing.documents.readers.lines import Illustration, Line, table_row
from importing.documents.readers.pdf.blocks import ENDS_SENTENCE, carries_on
from importing.documents.readers.pdf.fonts import BULLET
from importing.documents.readers.pdf.geometry import Colour, Piece, Sheet
from importing.documents.readers.pdf.icons import IconCodes
from importing.documents.readers.pdf.layout import Column, Placed, reading_order
from importing.documents.readers.pdf.placing import illustration, line_for
from importing.documents.readers.pdf.tags import HEADING

_USUAL_LEADING = 1.3  # ems
_LONGEST_ASIDE = 40  # lines


def book_lines(sheets: list[Sheet], icons: IconCodes) -> list[Line]:
    areas = _text_areas(sheets)
    pages = []
    for sheet in sheets:
        placed = reading_order(sheet.pieces, sheet.rules, areas[sheet.number]) if sheet.pieces else []
        for group in filter(None, sheet.turned):
            turned = reading_order(group, [], _extent(group))
            turned[0].opens = True
            placed += turned
        pages.append(placed + (_captions(sheet) if sheet.is_chart else []))
    leading = _leading(pages)
    lines: list[Line] = []
    head: list[str] = []
    waiting: tuple[Illustration, ...] = ()  # the figures of pages without text, before the first line
    for sheet, placed in zip(sheets, pages, strict=True):
        page_lines = _page_lines(placed, sheet, leading)
        if page_lines:
            _attach(sheet, placed, page_lines)
            page_lines[0].figures, waiting = waiting + page_lines[0].figures, ()
        elif lines:
            lines[-1].figures += tuple(illustration(figure, sheet) for figure in sheet.figures)
        else:
            waiting += tuple(illustration(figure, sheet) for figure in sheet.figures)
        start = len(lines)
        for item, line in zip(placed, page_lines, strict=True):
            if rows := item.piece.rows:
                goes_on = bool(lines) and lines[-1].table and item is placed[0] and len(rows[0]) == len(head)
                goes_on &= rows[0] == head or not item.piece.bold
                lines += _table_lines(rows[1:] if goes_on and rows[0] == head else rows, line, goes_on)
                head = head if goes_on else rows[0]
                continue
            if lines and (lines[-1].table or (item is placed[0] and not _same_size(lines[-1], line))):
                line.starts_block = True
            lines.append(line)
        lines[start:] = _titles_after_stray_text(lines[start:])
        codes = icons.translation(sheet)
        for line in lines[start:] if codes else ():
            line.text, line.lead = line.text.translate(codes), line.lead.translate(codes)
    return _asides_after_paragraphs(lines)


def _attach(sheet: Sheet, placed: list[Placed], lines: list[Line]) -> None:
    """Gives each line its place on the page, and the figures and doubts that are nearest to it."""
    places = [(item.piece.place, line) for item, line in zip(placed, lines, strict=True)]
    for place, line in places:
        line.boxes = (sheet.shown(place),)
        line.aside = bool(sheet.figures) and any(box.distance(place) < -1 for box in sheet.asides)
    for figure in sheet.figures:
        line_for(figure, sheet.figures, places).figures += (illustration(figure, sheet),)
    for doubt in sheet.doubts:
        gaps = [place.distance(doubt.place) for place, _ in places]
        # One that is far from every line was about a label or a running head.
        if min(gaps) < doubt.reach:
            lines[gaps.index(min(gaps))].doubts += (doubt.text,)


def _captions(sheet: Sheet) -> list[Placed]:
    placed = []
    for figure in sheet.figures:
        if figure.caption and figure.taken:
            box, size = figure.place, min(piece.size for piece in figure.taken)
            piece = Piece(figure.caption, box.left, box.right, box.top + size, size, 0, last=-1)
            piece.depth = box.height - size
            placed.append(Placed(piece, Column(box.left, inf), opens=True))
    return placed


def _extent(pieces: list[Piece]) -> Column:
    return Column(min(piece.left for piece in pieces), max(piece.right for piece in pieces))


def _text_areas(sheets: list[Sheet]) -> dict[int, Column]:
    """Each page's margins. A page may hold only indented or short lines, so pages like it have a say."""
    alike: dict[tuple[int, int], dict[int, Column]] = defaultdict(dict)
    for sheet in sheets:
        if sheet.pieces:
            side = sheet.number % 2 if len(sheets) >= 8 else 0
            alike[round(sheet.box.right), side][sheet.number] = _extent(sheet.pieces)
    areas: dict[int, Column] = {}
    for extents in alike.values():
        lefts = Counter(round(extent.left) for extent in extents.values())
        common = min(
            (left for left, count in lefts.items() if count >= 0.1 * len(extents)), default=min(lefts)
        )
        left = min(extent.left for extent in extents.values() if round(extent.left) == common)
        right = sorted(extent.right for extent in extents.values())[len(extents) * 2 // 3]
        areas |= {
            number: Column(min(left, own.left), max(right, own.right)) for number, own in extents.items()
        }
    for sheet in sheets:
        if area := areas.get(sheet.number):
            # Where no line is long enough to show the right margin, take it to be like the left one.
            mirrored = sheet.box.right - (area.left - sheet.box.left)
            if area.right - area.left < 0.6 * (mirrored - area.left):
                areas[sheet.number] = Column(area.left, mirrored)
    return areas


def _leading(pages: list[list[Placed]]) -> dict[int, float]:
    """The distance between the lines of a paragraph, in ems, for each size of type and for all (0)."""
    steps: dict[int, Counter[float]] = defaultdict(Counter)
    for placed in pages:
        for a, b in pairwise(item.piece for item in placed):
            step = (b.base - a.base) / b.size
            if 0.8 < step < 2.6 and abs(a.size - b.size) < 0.3 and carries_on(a.text, b.text):
                steps[round(b.size)][round(step, 2)] += 1
                steps[0][round(step, 2)] += 1
    return {
        size: found.most_common(1)[0][0] for size, found in steps.items() if not size or found.total() >= 3
    }


def _same_size(a: Line | Piece, b: Line | Piece) -> bool:
    return abs(a.size - b.size) <= 0.08 * max(a.size, b.size)


def _page_lines(placed: list[Placed], sheet: Sheet, leading: dict[int, float]) -> list[Line]:
    lines: list[Line] = []
    colours = _usual_colours([item.piece for item in placed])
    for at, item in enumerate(placed):
        piece = item.piece
        line = Line(piece.text, sheet.number, round(piece.size, 1), piece.bold, piece.italic, piece.lead)
        line.indent, line.ocr = round(max(piece.left - item.column.left, 0), 1), sheet.ocr
        line.coloured, line.tagged = _differ(piece.colour, colours.get(piece.size)), piece.role == HEADING
        line.drawn = range(0) if sheet.ocr else range(piece.order, piece.last + 1)
        following = placed[at + 1].piece if at + 1 < len(placed) else None
        line.short = item.column.right - piece.right > _room_needed(piece, following)
        interrupted = at and carries_on(placed[at - 1].piece.text, piece.text) and not lines[-1].short
        line.starts_block = (item.opens and not interrupted) or piece.text.startswith(BULLET)
        if at:
            usual = leading.get(round(piece.size), leading.get(0, _USUAL_LEADING))
            line.starts_block |= _is_set_apart(placed[at - 1], item, lines[-1], usual, sheet.ocr)
        lines.append(line)
    starts = [at for at, line in enumerate(lines) if line.starts_block or not at]
    for start, end in pairwise([*starts, len(lines)]):
        _fit_to_narrow_text([item.piece for item in placed[start:end]], lines[start:end])
    return lines


def _usual_colours(pieces: list[Piece]) -> dict[float, Colour]:
    """Of the text in each size of type, since a box or a margin may have a colour of its own."""
    lengths: Counter[tuple[float, Colour]] = Counter()
    for piece in pieces:
        if piece.colour:
            lengths[piece.size, piece.colour] += len(piece.text)
    return dict(reversed([look for look, _ in lengths.most_common()]))


def _differ(colour: Colour | None, usual: Colour | None) -> bool:
    return bool(colour and usual and max(abs(a - b) for a, b in zip(colour, usual, strict=True)) > 80)


def _room_needed(piece: Piece, following: Piece | None) -> float:
    """A line is short if the next word would easily have fitted on it."""
    if following is None or following.rows:
        return 5 * piece.size
    word = following.text.partition(" ")[0]
    return max(1.2 * following.width * (len(word) + 1) / len(following.text) + piece.size, 3 * piece.size)


def _is_set_apart(before: Placed, item: Placed, previous: Line, leading: float, ocr: bool) -> bool:
    a, b = before.piece, item.piece
    step = (b.base - a.base) / max(a.size, b.size)
    runs_on = carries_on(a.text, b.text)
    if not _same_size(a, b) and not (runs_on and 0.5 < step < leading + 0.2):
        return True
    if step < 0.5 or b.left > a.right + 10 * b.size or b.right < a.left - 10 * b.size:
        is_prose = min(a.text.count(" "), 4) == 4
        return a.italic != b.italic or not is_prose or (previous.short and not runs_on)
    if runs_on and not previous.short and step < 1.6 * leading and a.text.count(" ") >= 4:
        return False
    return step > leading + (0.35 if ocr else 0.17)


def _fit_to_narrow_text(pieces: list[Piece], lines: list[Line]) -> None:
    """Beside a picture or in a box, a paragraph is narrower than its column, and its lines are not short."""
    wraps = [at for at, (a, b) in enumerate(pairwise(pieces)) if carries_on(a.text, b.text) and " " in a.text]
    for at, (piece, following) in enumerate(pairwise(pieces)):
        if lines[at].short and (near := [other for other in wraps if abs(other - at) <= 3]):
            edge = max(other.right for other in pieces[min(near[0], at) : max(near[-1], at) + 2])
            lines[at].short = at not in wraps and edge - piece.right > _room_needed(piece, following)


def _table_lines(rows: list[list[str]], like: Line, goes_on: bool) -> Iterator[Line]:
    for at, row in enumerate(rows):
        first = at == 0 and not goes_on
        line = Line(table_row(row), like.page, like.size, indent=like.indent, starts_block=first, table=True)
        line.ocr, line.boxes = like.ocr, like.boxes
        yield line if at else replace(line, figures=like.figures, doubts=like.doubts)


def _titles_after_stray_text(lines: list[Line]) -> list[Line]:
    """A title over pictures at the foot of a column does not head a separate text at the top of the next."""
    for at, (title, first) in enumerate(pairwise(lines.copy())):
        is_title = title.figures and title.starts_block and title.size > 1.1 * first.size and title.drawn
        is_apart = first.boxes[0]["bottom"] < title.boxes[0]["top"] and first.drawn.start != title.drawn.stop
        if at and is_title and is_apart:
            end = next((n for n in range(at + 1, len(lines)) if lines[n].size > 1.1 * first.size), at + 1)
            lines[at:end] = [*lines[at + 1 : end], title]
    return lines


def _asides_after_paragraphs(lines: list[Line]) -> list[Line]:
    """Moves a footnote, caption, box or table that falls in mid-sentence to the end of that paragraph."""
    for at in range(len(lines) - 2):
        line = lines[at]
        if line.table or line.text.count(" ") < 4:
            continue
        if not lines[at + 1].starts_block:
            line.short &= line.page == lines[at + 1].page or not carries_on(line.text, lines[at + 1].text)
            continue
        for resume in range(at + 1, min(at + _LONGEST_ASIDE, len(lines))):
            other = lines[resume]
            if _same_size(line, other) and (line.bold, line.italic, False) == (
                other.bold,
                other.italic,
                other.table,
            ):
                break
        else:
            continue
        if resume == at + 1 or not carries_on(line.text, other.text):
            continue
        end = resume + 1
        while end < len(lines) and not lines[end].starts_block and not _closes(lines[end - 1], lines[end]):
            end += 1
        line.short = other.starts_block = False
        if end < len(lines):
            lines[end].starts_block = True
        lines[at + 1 : end] = lines[resume:end] + lines[at + 1 : resume]
    return lines


def _closes(line: Line, following: Line) -> bool:
    return bool(ENDS_SENTENCE.search(line.text)) and (line.short or not following.text[0].isalpha())
