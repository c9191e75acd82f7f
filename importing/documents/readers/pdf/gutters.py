"""Joins the halves of a figure that runs across the fold between two pages."""

import io
from itertools import pairwise, product

import numpy as np
from PIL import Image

from corpus.pictures import encode
from importing.documents.readers.pdf.geometry import Box, Figure, Sheet, around
from importing.documents.readers.pdf.opening import render_page

_AT_FOLD = 3.0  # points
_LEVEL = 0.6  # the share of the taller half that is beside the other
_PAGE_WIDTH = 1400  # pixels
_SEAM = 4  # pixels on either side of the fold, which are compared
_BANDS = 32  # into which the seam is cut, from top to bottom
_ALIKE = 20  # of 255; how far the bands on the two sides may differ, on average


def join_halves(sheets: list[Sheet], data: bytes) -> None:
    """The whole is cut from the two pages side by side, and goes where its left half was."""
    for left, right in pairwise(sheets):
        is_turned = left.rotation or left.angle or right.rotation or right.angle
        if is_turned or abs(left.box.width - right.box.width) > _AT_FOLD:
            continue
        ending = [one for one in left.figures if one.place.right > left.box.right - _AT_FOLD]
        starting = [one for one in right.figures if one.place.left < right.box.left + _AT_FOLD]
        if not (ending and starting):
            continue
        spread = _spread(data, left.number)
        for first, second in product(ending, starting):
            one, other = _on_spread(first, left, 0), _on_spread(second, right, _PAGE_WIDTH)
            if first in left.figures and second in right.figures and _goes_on(spread, one, other):
                whole = around([one, other])
                first.picture = encode(spread.crop((whole.left, whole.top, whole.right, whole.bottom)))
                first.caption = " · ".join(filter(None, [first.caption, second.caption]))
                first.description = " · ".join(filter(None, [first.description, second.description]))
                right.figures.remove(second)


def _spread(data: bytes, number: int) -> Image.Image:
    pages = [Image.open(io.BytesIO(render_page(data, page, _PAGE_WIDTH))) for page in (number, number + 1)]
    spread = Image.new("RGB", (2 * _PAGE_WIDTH, max(page.height for page in pages)), "white")
    for at, page in enumerate(pages):
        spread.paste(page, (at * _PAGE_WIDTH, 0))
    return spread


def _on_spread(figure: Figure, sheet: Sheet, start: int) -> Box:
    """In pixels. `start` is where its page begins."""
    place, paper, scale = figure.place, sheet.box, _PAGE_WIDTH / sheet.box.width
    return Box(
        start + scale * (place.left - paper.left),
        scale * (place.top - paper.top),
        start + scale * (place.right - paper.left),
        scale * (place.bottom - paper.top),
    )


def _goes_on(spread: Image.Image, one: Box, other: Box) -> bool:
    """Whether the two are level, and their colours meet at the fold."""
    top, bottom = max(one.top, other.top), min(one.bottom, other.bottom)
    if bottom - top < _LEVEL * max(one.height, other.height):
        return False
    before, after = (
        np.asarray(spread.crop((edge, top, edge + _SEAM, bottom)).resize((1, _BANDS)), int)
        for edge in (_PAGE_WIDTH - _SEAM, _PAGE_WIDTH)
    )
    return bool(np.abs(before - after).mean() <= _ALIKE)
