"""Finds the words that a reader of the printed page would not see."""

from collections import defaultdict

import numpy as np

from importing.documents.readers.pdf.artwork import Artwork
from importing.documents.readers.pdf.geometry import Box, Word, around
from importing.documents.readers.pdf.glyphs import Ink
from importing.documents.readers.pdf.painting import Painter

INVISIBLE = "invisible text"
PRINTERS_MARK = "printer's mark"
DUPLICATE = "text printed twice"
STRUCK = "struck-through text"

_TINY = 1.6  # points
_FAINT = 14  # levels out of 255: a smaller difference in colour cannot be read
_PALE = 32  # nor is it meant to be, in letters large enough to show their full colour
_SOLID = 10.0  # points
_PROOF_SIDE = 1000  # pixels


def unseen(painter: Painter, words: list[Word], inks: dict[int, Ink], art: Artwork) -> dict[int, str]:
    """Why each such word is to be ignored, by its `order`."""
    paper, trimmed = painter.paper, painter.trimmed
    # PDFium reports only the first of two objects that print the same text in one place.
    twins = {
        drawn: item.box for drawn, item in art.lettering.items() if drawn not in inks and item.box.height
    }
    doubtful = _doubtful(inks, art)
    reasons, suspects = {}, []
    inner = trimmed if paper.holds(*trimmed[:2]) and paper.holds(*trimmed[2:]) else Box(0, 0, 0, 0)
    plain = {
        drawn
        for drawn, item in art.lettering.items()
        if drawn in inks and drawn not in doubtful and inks[drawn].size >= _TINY
        if inner.holds(*item.box[:2]) and inner.holds(*item.box[2:])
    }
    for word in [word for word in words if word.objects[0] not in plain]:
        centre = (word.left + word.right) / 2, word.base - 0.3 * word.size
        if word.angle:
            centre = word.place.centre
        if word.size < _TINY or not paper.holds(*centre):
            reasons[word.order] = INVISIBLE
        elif not trimmed.holds(*centre):
            reasons[word.order] = PRINTERS_MARK
        elif not inks[word.objects[0]].painted and not any(box.holds(*centre) for box in twins.values()):
            reasons[word.order] = INVISIBLE
        elif word.objects[0] in doubtful:
            suspects.append(word)
    if suspects:
        others = painter.everything - {drawn for word in suspects for drawn in word.objects} - twins.keys()
        change = abs(painter.proof(_PROOF_SIDE, painter.everything) - painter.proof(_PROOF_SIDE, others))
        for word in suspects:
            if _patch(change, paper, word).max() < (_FAINT if word.size < _SOLID else _PALE):
                reasons[word.order] = INVISIBLE
    return reasons | _duplicates([word for word in words if word.order not in reasons])


def lie_over_print(painter: Painter, words: list[Word]) -> bool:
    """Whether hidden words stand for letters in a picture, as those of a searchable scan do."""
    proof, paper = painter.proof(_PROOF_SIDE, painter.everything), painter.paper
    return sum(np.ptp(_patch(proof, paper, word)[..., 1]) > 60 for word in words) > 0.7 * len(words)


def looks_printed(painter: Painter) -> bool:
    """Whether the page is mostly bare paper with some ink, as a scan is and artwork is not."""
    proof = painter.proof(_PROOF_SIDE / 2, painter.everything)[..., 1]
    paper = np.median(proof)
    return bool(
        paper > 170 and (abs(proof - paper) < 30).mean() > 0.65 and (proof < paper - 60).mean() > 0.001
    )


def struck_out(words: list[Word], lines: list[Box]) -> dict[int, str]:
    """Words under a line that starts and ends with them, which is how books show deleted wording."""
    rows = defaultdict(list)
    for word in words:
        rows[round(word.base - 0.28 * word.size)].append(word)
    reasons: dict[int, str] = {}
    for line in lines:
        y = line.centre[1]
        crossed = [
            word
            for row in range(round(y) - 2, round(y) + 3)
            for word in rows.get(row, ())
            if line.left - 1 < word.left + 0.2 * word.width
            and word.right - 0.2 * word.width < line.right + 1
            and 0.17 < (word.base - y) / word.size < 0.42
            and line.height < 0.25 * word.size
        ]
        if not crossed:
            continue
        extent, em = around(word.box for word in crossed), crossed[0].size
        fits = max(abs(extent.left - line.left), abs(extent.right - line.right)) < 0.6 * em
        if fits and sum(word.width + em for word in crossed) > line.width:
            reasons |= {word.order: STRUCK for word in crossed}
    return reasons


def _doubtful(inks: dict[int, Ink], art: Artwork) -> set[int]:
    """The text objects that only drawing the page can vouch for. Most pages have none, and are not drawn."""
    edges = np.array([panel.box for panel in art.panels]).reshape(-1, 4)
    found = set()
    for drawn, ink in inks.items():
        item = art.lettering.get(drawn)
        if item is None or item.doubtful or not ink.painted or min(ink.colour) > 255 - 2 * _FAINT:
            found.add(drawn)
        elif art.panels:
            x, y = item.box.centre
            meets = (edges[:, 0] < item.box.right) & (edges[:, 2] > item.box.left)
            meets &= (edges[:, 1] < y) & (edges[:, 3] > y)
            near = [art.panels[at] for at in np.flatnonzero(meets)]
            covered = any(panel.layer > item.layer for panel in near)
            ground = next((panel.colour for panel in reversed(near) if panel.box.holds(x, y)), None)
            if covered or (
                ground and max(abs(a - b) for a, b in zip(ground, ink.colour, strict=True)) < _FAINT
            ):
                found.add(drawn)
    return found


def _patch(picture: np.ndarray, paper: Box, word: Word) -> np.ndarray:
    box, scale = word.place, picture.shape[1] / paper.width
    left = min(max(round((box.left - paper.left) * scale), 0), picture.shape[1] - 1)
    top = min(max(round((box.top - paper.top) * scale), 0), picture.shape[0] - 1)
    return picture[
        top : top + max(round(box.height * scale), 1), left : left + max(round(box.width * scale), 1)
    ]


def _duplicates(words: list[Word]) -> dict[int, str]:
    """Copies drawn over a word to make a shadow, an outline or a heavier weight."""
    seen: dict[str, list[Word]] = defaultdict(list)
    reasons = {}
    for word in sorted(words, key=lambda word: word.base):
        alike = seen[word.text]
        for other in reversed(alike):
            if word.base - other.base > 0.25 * word.size:
                break
            if (
                abs(word.left - other.left) < min(0.25 * word.size, 0.5 * word.width)
                and word.angle == other.angle
            ):
                reasons[min(word.order, other.order)] = DUPLICATE
        alike.append(word)
    return reasons
