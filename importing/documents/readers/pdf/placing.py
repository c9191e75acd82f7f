"""Tells figures from the ornaments that recur from page to page, and puts each with a line of text."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

from importing.documents.readers.lines import Illustration, LeftOut, Line
from importing.documents.readers.pdf.edges import MARGIN
from importing.documents.readers.pdf.geometry import Box, Figure, Piece, Sheet, around
from importing.documents.readers.pdf.labels import has_prose

LABEL = "label of a figure"

_SAME_PLACE = 8.0  # points
_BESIDE = 40.0  # points between a figure and the text that flows round it
_LOGO = 0.2  # of the page's height, at most
_BELOW = 3  # text below a figure counts as this many times further from it than text above


def drop_ornaments(sheets: list[Sheet]) -> None:
    """Logos, borders and the cover's artwork give their words back to the page."""
    places = defaultdict(list)
    for sheet in sheets:
        for figure in sheet.figures:
            places[round(figure.place.centre[1] / _SAME_PLACE)].append(figure)
    for sheet in sheets:
        is_cover = (
            sheet.number == 1 and len(sheets) > 2 and bool(sheet.figures) and not has_prose(sheet.pieces)
        )
        for figure in list(sheet.figures):
            row = round(figure.place.centre[1] / _SAME_PLACE)
            alike = [other for near in (row - 1, row, row + 1) for other in places[near][:50]]
            if is_cover or _recurs(figure, alike, sheet, len(sheets)) or _is_logo(figure, sheet, len(sheets)):
                sheet.figures.remove(figure)
                _give_back(figure.taken, sheet)
            elif figure.taken:
                words = " ".join(piece.text for piece in figure.taken)
                sheet.left_out.append(LeftOut(LABEL, words, sheet.number))


def drop_figures(sheet: Sheet) -> None:
    for figure in sheet.figures:
        _give_back(figure.taken, sheet)
    sheet.figures, sheet.figures_dropped = [], True


def _recurs(figure: Figure, others: list[Figure], sheet: Sheet, pages: int) -> bool:
    place, paper = figure.place, sheet.box.turned(-sheet.angle)
    alike = [o for o in others if all(abs(a - b) < _SAME_PLACE for a, b in zip(place, o.place, strict=True))]
    in_margin = not paper.grown(-MARGIN / 2 * paper.width, -MARGIN * paper.height).holds(*place.centre)
    same = alike if in_margin else [other for other in alike if other.picture == figure.picture]
    return len(same) >= (2 if pages < 5 else 3) and not (figure.caption and not in_margin)


def _is_logo(figure: Figure, sheet: Sheet, pages: int) -> bool:
    """It hangs from the head of a page of text, or stands small beside the imprint at the book's end."""
    place, paper = figure.place, sheet.box
    if figure.caption or sheet.angle or place.height > _LOGO * paper.height:
        return False
    is_masthead = place.top - paper.top < 2 * _SAME_PLACE and all(p.top > place.bottom for p in sheet.pieces)
    by_imprint = any("©" in piece.text and piece.box.gap_down(place) < 0 for piece in sheet.pieces)
    is_last = sheet.number > max(pages - 3, 1)
    return (is_masthead or (by_imprint and is_last)) and has_prose(sheet.pieces)


def _give_back(pieces: list[Piece], sheet: Sheet) -> None:
    order = max((piece.last for piece in sheet.pieces), default=0)
    for piece in pieces:
        moved = replace(piece, order=order + 2 + piece.order, last=order + 2 + piece.last)
        if piece.angle == sheet.angle:
            sheet.pieces.append(moved)
        else:
            sheet.turned.append([moved])


def illustration(figure: Figure, sheet: Sheet) -> Illustration:
    return Illustration(figure.picture, figure.caption, figure.description, sheet.number)


def line_for(figure: Figure, figures: list[Figure], lines: list[tuple[Box, Line]]) -> Line:
    """The line that it goes with, among those of its page in reading order."""
    if heading := _paired_heading(figure, figures, lines):
        return heading
    at = _nearest(_row_of(figure, figures), lines)
    place, line = lines[at]
    is_heading = at + 1 < len(lines) and line.size > 1.1 * lines[at + 1][1].size
    # At the top of a column and over a heading, it closes the text of the column before.
    closes = at > 0 and is_heading and place.top > figure.place.bottom and lines[at - 1][0].right < place.left
    return lines[at - closes][1]


def _paired_heading(figure: Figure, figures: list[Figure], lines: list[tuple[Box, Line]]) -> Line | None:
    """Three or more of a kind, one below another beside as many headings, are one for each."""
    place = figure.place
    stack = [o.place for o in figures if o.place.gap_across(place) < _SAME_PLACE - place.width]
    stack.sort(key=lambda box: box.top)
    if len(stack) < 3 or any(abs(box.area - place.area) > 0.1 * place.area for box in stack):
        return None
    span = around(stack).grown(2 * _BESIDE, _BESIDE / 4)
    headings = [
        line
        for (box, line), (text, _) in pairwise(lines)
        if line.bold and span.gap_down(box) < 0 and span.gap_across(text) < 0
    ]
    return headings[stack.index(place)] if len(headings) == len(stack) else None


def _row_of(figure: Figure, figures: list[Figure]) -> Box:
    """Three or more of a kind, side by side, go with the same text even if they span its columns."""
    place = figure.place
    row = [
        o.place
        for o in figures
        if max(abs(o.place.top - place.top), abs(o.place.bottom - place.bottom)) < _SAME_PLACE
    ]
    return around(row) if len(row) >= 3 else place


def _nearest(figure: Box, lines: list[tuple[Box, Line]]) -> int:
    """The text that flows round it, or else the nearest in its column, above it if there is any."""
    middle = figure.top + 0.55 * figure.height

    def remoteness(place: Box) -> float:
        across, down = place.gap_across(figure), place.gap_down(figure)
        if down >= 0:
            out_of_column = 1000 * (across > -0.2 * min(place.width, figure.width))
            return 2 * _BESIDE + out_of_column + down * (_BELOW if place.top > figure.top else 1)
        widest = 1.25 * (place.width + figure.width) + 20
        shares_column = any(
            other.gap_across(figure) < -10 and other.gap_across(place) < -10 and other.width < widest
            for other, _ in lines
            if 0 <= other.gap_down(figure) < 100
        )
        off_centre = min(abs(place.centre[1] - middle), _BESIDE)
        across = max(across, 0)
        return off_centre + (min(across, _BESIDE) / 4 if shares_column else 4 * _BESIDE + across / 4)

    return min(range(len(lines)), key=lambda at: remoteness(lines[at][0]))
