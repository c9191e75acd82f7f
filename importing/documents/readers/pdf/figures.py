"""Finds a page's figures, with their labels and captions, and cuts them out."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from corpus.pictures import LONGEST_SIDE, encode
from importing.documents.readers.lines import FIGURE_NAME
from importing.documents.readers.pdf.artwork import THIN, Artwork
from importing.documents.readers.pdf.geometry import Box, Figure, around
from importing.documents.readers.pdf.labels import PageText, is_count
from importing.documents.readers.pdf.painting import Painter
from importing.documents.readers.pdf.shapes import Grid, Patch, patches

_SMALLEST = 24.0  # points; anything narrower is an icon or an ornament
_SMALLEST_ON_A_FRAME = 42.0  # a frame's corners and clasps are smaller
_DENSE = 0.5  # of its box; a frame's flourishes fill less
_WRAPPED = 0.2  # of its box; text that flows round a picture covers less
_MARGIN = 0.05  # of the page's width
_HEAD_AND_FOOT = 0.08  # of its height
_BULLET = 12.0  # points
_NEAR = 16.0  # points between the parts of one figure
_BRIDGED = 40.0  # points between a picture and the words that join it to another
_AT_EDGE = 6.0  # points from the paper's
_LONGEST_STRIP = 14  # times its breadth; a longer one is a border
_FEWEST_CELLS = 8  # of ink, within its outline and clear of text
_MOST_PARTS = 300
_PROOF_SIDE = 1200  # pixels at most, and one to a point
_SHARPNESS = 2.5  # pixels to a point


@dataclass(eq=False)
class _Draft:
    box: Box
    parts: list[Patch] = field(default_factory=list)
    is_picture: bool = False  # some part of it is more than a line, a panel or a speck
    is_table: bool = False  # its rows are pictures with words between them


def find_figures(
    painter: Painter, art: Artwork, text: PageText, described: list[tuple[Box, str]]
) -> list[Figure]:
    paper = painter.paper
    body = paper.grown(0, -_HEAD_AND_FOOT * paper.height)
    shapes = (box for box in art.drawings.values() if min(box.width, box.height) > THIN)
    if not any(box.area > _BULLET**2 and body.holds(*box.centre) for box in shapes):
        return []
    placed = [box for box in art.images if _is_placed(box, painter.trimmed, text)]
    proof = painter.proof(min(max(paper.width, paper.height), _PROOF_SIDE), art.drawings)
    grid = Grid(proof, paper, (box.grown(2) for box in placed))
    parts, strays = _Page(grid, painter.trimmed, art, text, placed).parts()
    drafts = _bridged(_gathered(_gathered(parts, text) + strays, text), text)
    rows = {draft: min(o.box.top for o in drafts if o.box.gap_down(draft.box) < 0) for draft in drafts}
    drafts.sort(key=lambda draft: (rows[draft], draft.box.left))
    boxes = [draft.box for draft in drafts]
    figures = []
    for draft, (labels, captions) in zip(drafts, text.share_out(boxes, _hulls(grid, drafts)), strict=True):
        box = around([draft.box, *(block.place for block in labels)]).grown(grid.step)
        inside = [b.place.grown(2) for b in text.loose if b in labels or _is_within(b.place, box)]
        lettering = [
            at for at, item in art.lettering.items() if any(b.holds(*item.box.centre) for b in inside)
        ]
        showing = [*art.drawings, *lettering]
        picture = painter.paint(box, min(_SHARPNESS, LONGEST_SIDE / max(box.width, box.height)), showing)
        stated = (words for place, words in described if box.holds(*place.centre))
        worded = (block.text for block in labels if sum(map(str.isalpha, block.text)) > 2)
        named = sorted(captions, key=lambda block: not FIGURE_NAME.match(block.text))
        figures.append(
            Figure(
                box,
                encode(picture.rotate(-painter.rotation, expand=True)),
                " · ".join(block.text for block in named),
                " ".join(dict.fromkeys(stated)) or " · ".join(dict.fromkeys(worded)),
                [line for block in labels + [b for b in captions if not is_count(b)] for line in block.lines],
            )
        )
    return figures


def _is_within(inner: Box, outer: Box) -> bool:
    return outer.holds(inner.left, inner.top) and outer.holds(inner.right, inner.bottom)


def _edges_touched(box: Box, paper: Box) -> int:
    margins = box.left - paper.left, box.top - paper.top, paper.right - box.right, paper.bottom - box.bottom
    return sum(margin < _AT_EDGE for margin in margins)


def _is_placed(image: Box, paper: Box, text: PageText) -> bool:
    """Whether it stands by itself, and is no background."""
    is_clear = not _edges_touched(image, paper) and not text.lies_on(image.grown(-2))
    return is_clear and min(image.width, image.height) >= _SMALLEST


class _Page:
    """The evidence on whether a patch of ink is a picture, or a frame, a banner or part of the background."""

    def __init__(self, grid: Grid, paper: Box, art: Artwork, text: PageText, placed: list[Box]) -> None:
        self.grid, self.paper, self.text = grid, paper, text
        self.objects = np.array(list(art.drawings.values()))
        self.prose = grid.covered(text.prose + text.headings)
        # Icons, bullets and underlines lie on or just beside the lines of text.
        self.ink = (
            grid.ink & ~grid.covered(box.grown(5, 1) for box in text.prose) & grid.covered([paper.grown(-3)])
        )
        self.unlettered = self.ink & ~grid.covered(block.place.grown(1) for block in text.loose)
        self.pictured = grid.covered(box.grown(-_AT_EDGE) for box in placed)

    def parts(self) -> tuple[list[_Draft], list[_Draft]]:
        """The patches, and the small pictures that touch a frame, which may complete a figure."""
        parts, strays = [], []
        for whole in patches(self.ink):
            is_frame = self._is_frame(whole)
            for patch in self.grid.unframed(whole, self.ink) if is_frame else [whole]:
                box = self.grid.box(patch)
                if not is_frame or self._stands_out(patch, box):
                    parts.append(_Draft(box, [patch], self._is_picture(patch, box)))
                elif self._is_stray(patch, box):
                    strays.append(_Draft(box, [patch]))
        parts += [_Draft(box) for box in self.text.signs]
        return sorted(parts, key=lambda part: -part.box.area)[:_MOST_PARTS], strays[:_MOST_PARTS]

    def _holds_prose(self, patch: Patch) -> bool:
        prose = self.prose[patch.window]
        if not prose.any():
            return False
        return bool((patch.hull & prose).sum() > min(0.05 * prose.size, 150) or prose.mean() > _WRAPPED)

    def _is_frame(self, patch: Patch) -> bool:
        box = self.grid.box(patch)
        in_margin = _edges_touched(box, self.paper.grown(-_MARGIN * self.paper.width)) > 0
        is_bare = (
            patch.cells.mean() < _DENSE
            and (self.pictured[patch.window] & patch.cells).sum() < 0.15 * patch.cells.sum()
        )
        is_border = in_margin and self.text.has_prose and is_bare
        return is_border or _edges_touched(box, self.paper) > 0 or self._holds_prose(patch)

    def _stands_out(self, patch: Patch, box: Box) -> bool:
        """Of what hangs on a frame or runs off the page."""
        edges = _edges_touched(box, self.paper)
        is_large = min(box.width, box.height) >= (0.15 * self.paper.width if edges else _SMALLEST_ON_A_FRAME)
        return edges < 2 and is_large and patch.cells.mean() > _DENSE and not self._holds_prose(patch)

    def _is_stray(self, patch: Patch, box: Box) -> bool:
        is_placed = self.pictured[patch.window].mean() > 0.2 and patch.cells.mean() > 0.8
        is_clear = is_placed and not _edges_touched(box, self.paper) and not self._holds_prose(patch)
        return is_clear and self._is_picture(patch, box)

    def _is_picture(self, patch: Patch, box: Box) -> bool:
        breadth, length = sorted((box.width, box.height))
        if breadth < max(_SMALLEST, length / _LONGEST_STRIP) or self.text.fills(box):
            return False
        inner = (self.unlettered[patch.window] & patch.cells)[3:-3, 3:-3]
        has_content = inner.sum() >= _FEWEST_CELLS or self.pictured[patch.window].mean() > 0.3
        return bool(has_content) and (
            self._is_drawn_apart(box) or (self.text.has_prose and self.grid.is_on_plain_ground(box))
        )

    def _is_drawn_apart(self, box: Box) -> bool:
        """Whether it has objects of its own, and is not in the page's background picture."""
        left, top, right, bottom = self.objects.T
        x, y, area = (left + right) / 2, (top + bottom) / 2, (right - left) * (bottom - top)
        inside = (box.left < x) & (x < box.right) & (box.top < y) & (y < box.bottom)
        return bool((inside & (area < 4 * box.area)).any())


def _gathered(parts: list[_Draft], text: PageText) -> list[_Draft]:
    """Each picture takes in the parts near it, as long as no text comes between them."""
    figures = [part for part in parts if part.is_picture]
    for figure in figures:
        while figure in parts and (joining := _joining(figure, parts, text)):
            figure.box = around([figure.box, *(part.box for part in joining)])
            for part in joining:
                figure.parts += part.parts
                parts.remove(part)
    return [figure for figure in figures if figure in parts]


def _joining(figure: _Draft, parts: list[_Draft], text: PageText) -> list[_Draft]:
    near = [part for part in parts if part is not figure and part.box.distance(figure.box) < _NEAR]
    barred = [part for part in near if text.comes_between(figure.box, part.box)]

    def fits(part: _Draft) -> bool:
        both = around((figure.box, part.box))
        if any(
            other.is_picture and both.distance(other.box) < 0 <= figure.box.distance(other.box)
            for other in barred
        ):
            return False
        if part.is_picture and figure.box.area > 10 * part.box.area and text.has_caption(part.box):
            return False
        is_slight = min(part.box.width, part.box.height) < _BULLET / 2
        return part.is_picture or both.area < (1.3 if is_slight else 2) * figure.box.area

    return [part for part in near if part not in barred and fits(part)]


def _bridged(figures: list[_Draft], text: PageText) -> list[_Draft]:
    """Words between two pictures, such as "= 2 points", mean nothing without both."""
    for phrase in text.phrases if len(figures) > 1 else ():
        level = [f for f in figures if f.box.top < phrase.centre[1] < f.box.bottom]
        sides = [f for f in level if 0 <= f.box.gap_across(phrase) < _BRIDGED]
        if len({figure.box.left < phrase.left for figure in sides}) < 2:
            continue
        box = around(figure.box for figure in sides)
        if not text.lies_on(box):
            taken = [figure for figure in figures if box.holds(*figure.box.centre)]
            table = _Draft(around(f.box for f in taken), [p for f in taken for p in f.parts], True, True)
            figures = [figure for figure in figures if figure not in taken] + [table]
    return figures


def _hulls(grid: Grid, drafts: list[_Draft]) -> Callable[[Box], int | None]:
    owners = np.full(grid.shape, -1)
    for number, draft in enumerate(drafts):
        for patch in draft.parts:
            owners[patch.window][patch.hull] = number
        if draft.is_table:
            owners[grid.window(draft.box)] = number

    def owner(box: Box) -> int | None:
        cells = owners[grid.window(box)]
        return int(cells.max()) if cells.size and (cells >= 0).mean() > 0.5 else None

    return owner
