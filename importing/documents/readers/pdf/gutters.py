"""Joins the halves of a figure that runs across the fold between two pages."""

import io
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
from PIL import Image

from corpus.pictures import encode
from importing.documents.readers.pdf.geometry import Box, Figure, Sheet, around

_AT_FOLD = 3.0  # points
_LEVEL = 0.6  # the share of the taller half that is beside the other
_SEAM = 2.0  # points on either side of the fold, which are compared
_BANDS = 32  # into which the seam is cut, from top to bottom
_ALIKE = 20  # of 255; how far the bands on the two sides may differ, on average


def join_halves(sheets: list[Sheet]) -> None:
    """The whole goes where its left half was."""
    for left, right in pairwise(sheets):
        if left.rotation or left.angle or right.rotation or right.angle:
            continue
        ending = [one for one in left.figures if one.place.right > left.box.right - _AT_FOLD]
        starting = [one for one in right.figures if one.place.left < right.box.left + _AT_FOLD]
        for first, second in product(ending, starting):
            across, down = left.box.right - right.box.left, left.box.top - right.box.top
            at = second.place
            beside = Box(at.left + across, at.top + down, at.right + across, at.bottom + down)
            is_free = first in left.figures and second in right.figures
            if is_free and (whole := _joined(first, replace(second, place=beside), left.box.right)):
                left.figures[left.figures.index(first)] = whole
                right.figures.remove(second)


def _joined(first: Figure, second: Figure, fold: float) -> Figure | None:
    """None unless the picture goes on across the fold. Both places are in the left page's frame."""
    one, other = first.place, second.place
    top, bottom = max(one.top, other.top), min(one.bottom, other.bottom)
    if bottom - top < _LEVEL * max(one.height, other.height):
        return None
    before, after = min(one.right, fold), max(other.left, fold)
    seams = [
        _part(first, Box(before - _SEAM, top, before, bottom), (1, _BANDS)),
        _part(second, Box(after, top, after + _SEAM, bottom), (1, _BANDS)),
    ]
    if np.abs(np.subtract(*(np.asarray(seam, int) for seam in seams))).mean() > _ALIKE:
        return None
    whole, scale = around([one, other]), first.picture.width / one.width
    picture = Image.new("RGBA", (round(whole.width * scale), round(whole.height * scale)))
    for half, box in ((first, one._replace(right=before)), (second, other._replace(left=after))):
        corner = round((box.left - whole.left) * scale), round((box.top - whole.top) * scale)
        picture.paste(_part(half, box, (round(box.width * scale) + 1, round(box.height * scale))), corner)
    return Figure(
        one,
        encode(picture),
        " · ".join(filter(None, [first.caption, second.caption])),
        " · ".join(filter(None, [first.description, second.description])),
        first.taken,
    )


def _part(figure: Figure, box: Box, size: tuple[int, int]) -> Image.Image:
    at, scale = figure.place, figure.picture.width / figure.place.width
    left, top, right, bottom = (
        round(scale * edge)
        for edge in (box.left - at.left, box.top - at.top, box.right - at.left, box.bottom - at.top)
    )
    with Image.open(io.BytesIO(figure.picture.data)) as picture:
        return picture.convert("RGB").crop((left, top, right, bottom)).resize(size)
