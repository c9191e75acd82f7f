"""Finds the icons in a page's sentences: the letters of icon fonts, and small drawings between words."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from PIL import Image, ImageFilter

from corpus.pictures import Encoded, encode
from corpus.refs.words import level_word
from importing.documents.readers.pdf.artwork import Mark
from importing.documents.readers.pdf.fonts import UNKNOWN, is_bullet, is_icon_font
from importing.documents.readers.pdf.geometry import Box, Icon, Sheet, Word, around
from importing.documents.readers.pdf.painting import Painter
from importing.documents.readers.pdf.pieces import MARKER
from importing.documents.readers.pictures import icon_code

_STAND_IN = 0x100000  # until the whole book is read, each of a page's icons is one private character
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U000fffff]")
_EM = 64  # pixels
_HEIGHTS = 0.55, 3.2  # ems, of a drawn icon
_WIDEST = 3.5  # ems
_NEAR = 0.9  # ems from a word
_SQUARE = 0.85  # ems; few letters are as wide
_MOST_MARKS = 3000  # on a page; more are a drawing
_MOST_ICONS = 400
_LIKENESS_SIDE = 16
_ALIKE = 10, 60  # levels out of 255, on average and at most


def with_icons(painter: Painter, words: list[Word], marks: list[Mark], sheet: Sheet) -> list[Word]:
    """The words, with a character for each icon. The sheet gets their pictures."""
    icons = _Icons(painter, sheet)
    words = [part for word in words for part in _apart(word)] if _has_private(words) else list(words)
    glyphs = _glyphs(words)
    pairs = pairwise(words) if glyphs else ()
    openers = [word for before, word in pairs if not word.level_with(before) or len(before.text) == 1]
    for word in glyphs:
        box = Box(word.left, word.base - 1.1 * word.size, word.right, word.base + 0.4 * word.size)
        name = "" if word.text == UNKNOWN or not word.font else f"{word.font} {word.text}"
        word.text = icons.add(box, word, word.objects, name) or word.text
        word.font = ""
        if after := next((other for other in openers if _stands_before(word, other)), None):
            word.base, word.size = after.base, after.size
            if words.index(after) != words.index(word) + 1:
                word.right, after.spaced = after.left, True
                words.remove(word)
                words.insert(words.index(after), word)
    for at, box, objects in reversed(list(_drawn(words, marks, sheet.angle))):
        word = words[at]
        is_numbered = MARKER.fullmatch(word.text) or (word.text[0].isupper() and level_word(word.text))
        if box.left < word.left and is_numbered:
            continue  # an ornament, which would hide the number of its heading
        if text := icons.add(box.grown(0.5), word, objects):
            icon = replace(word, text=text, left=box.left, right=box.right, spaced=False, font="")
            words.insert(at + (box.left > word.left), icon)
    return words


class _Icons:
    def __init__(self, painter: Painter, sheet: Sheet) -> None:
        self._painter, self._sheet = painter, sheet
        self._named: dict[str, str] = {}

    def add(self, box: Box, word: Word, objects: tuple[int, ...], name: str = "") -> str:
        """The character that stands for it, or "" if it draws nothing."""
        if name in self._named or len(self._sheet.icons) >= _MOST_ICONS:
            return self._named.get(name, "")
        scale = min(_EM / word.size, 4 * _EM / max(box.width, box.height), 20)
        picture = self._painter.paint(box.turned(-word.angle), scale, objects, clear=True)
        if not (inked := picture.getchannel("A").getbbox()):
            return ""
        if not name and _is_blank(picture.crop(inked)):
            return ""
        # A dot must stay a dot when all icons are shown at one height.
        short = max(round(0.8 * scale * word.size) - (inked[3] - inked[1]), 0) // 2
        likeness = _likeness(picture.crop(inked))
        inked = inked[0], inked[1] - short, inked[2], inked[3] + short
        picture = _visible(picture.crop(inked).rotate(-word.angle, expand=True), is_letter=bool(name))
        character = chr(_STAND_IN + len(self._sheet.icons))
        self._sheet.icons[character] = Icon(encode(picture), name, likeness)
        if name:
            self._named[name] = character
        return character


def _is_blank(picture: Image.Image) -> bool:
    """Whether it is only a pale rectangle, such as a table's cell or a patch over a word."""
    inner = np.asarray(picture)[2:-2, 2:-2]
    return not inner.size or bool(inner.min() > 190 and np.ptp(inner, axis=(0, 1)).max() < 10)


def _visible(picture: Image.Image, is_letter: bool) -> Image.Image:
    """An icon that is white, for a dark panel, would vanish on the site's pages."""
    pixels = np.array(picture)
    ink = pixels[pixels[..., 3] > 128][:, :3]
    if ink.size and ink.min() > (200 if is_letter else 235):
        pixels[..., :3] = 0
    return Image.fromarray(pixels)


def _likeness(picture: Image.Image) -> bytes:
    """The same for a drawing wherever it falls between pixels: its faint rim is no part of its size."""
    solid = np.asarray(picture.getchannel("A")) / 255
    solid = solid / solid.max()
    across, down = solid.max(axis=0), solid.max(axis=1)
    left, top = 1 - across[0], 1 - down[0]
    right, bottom = picture.width - 1 + across[-1], picture.height - 1 + down[-1]
    margin, half = max(picture.size), max(right - left, bottom - top, 1) / 2
    sheet = Image.new("RGB", (3 * margin, 3 * margin), "white")
    sheet.paste(picture, (margin, margin), picture)
    x, y = margin + (left + right) / 2, margin + (top + bottom) / 2
    # Stretched halfway to a square, since a browser rounds each copy of a picture to whole pixels.
    wide, high = ((half * max(side, 1) / 2) ** 0.5 for side in (right - left, bottom - top))
    frame = x - wide, y - high, x + wide, y + high
    small = sheet.resize((_LIKENESS_SIDE, _LIKENESS_SIDE), Image.Resampling.BILINEAR, frame)
    return small.filter(ImageFilter.GaussianBlur(0.8)).tobytes()


def _has_private(words: list[Word]) -> bool:
    return bool(_PRIVATE_USE.search("".join(word.text for word in words)))


def _apart(word: Word) -> list[Word]:
    """A text font may hold a few icons among its letters."""
    parts = list(filter(None, re.split(f"({_PRIVATE_USE.pattern})", word.text)))
    shares = [2 if _PRIVATE_USE.match(part) else len(part) for part in parts]
    edges = word.left + np.cumsum([0, *shares]) * word.width / sum(shares)
    return [
        replace(word, text=part, left=left, right=right, spaced=word.spaced and left == word.left)
        for part, (left, right) in zip(parts, pairwise(edges.tolist()), strict=True)
    ]


def _adjoin(before: Word, word: Word) -> bool:
    return abs(before.base - word.base) < 0.6 * word.size and -1 < (word.left - before.right) / word.size < 2


def _stands_before(icon: Word, word: Word) -> bool:
    """Whether a large icon opens the word's line, though it is set lower."""
    return (
        icon.size > word.size
        and icon.box.gap_down(word.box) < 0
        and -1 < (word.left - icon.right) / word.size < 2
    )


def _glyphs(words: list[Word]) -> list[Word]:
    """The characters that show something other than what the file calls them."""
    fonts = defaultdict(list)
    for at, word in enumerate(words):
        fonts[word.font].append(at)
    glyphs = []
    for font, places in fonts.items():
        single = [at for at in places if len(words[at].text) == 1]
        within = [at for at in single if at and _adjoin(words[at - 1], words[at])]
        pictorial = is_icon_font(font) or (
            len(single) == len(places) and _are_square([(words[at - 1], words[at]) for at in within])
        )
        in_sentences = {words[at].text for at in within}
        for word in (words[at] for at in single):
            is_unnamed = _PRIVATE_USE.match(word.text) or (
                word.text == UNKNOWN and len(single) == len(places)
            )
            if (is_unnamed or (pictorial and not _is_symbol(word.text))) and (
                word.text in in_sentences or not is_bullet(word.text, font)
            ):
                glyphs.append(word)
    return glyphs


def _are_square(pairs: list[tuple[Word, Word]]) -> bool:
    """Whether lone letters of a font, each with the word before it, are too wide to be what they claim."""
    narrow = [word for before, word in pairs if word.text.isascii() and word.text.isalnum()]
    narrow = [word for word in narrow if word.text not in "mwMW"]
    is_foreign = all(before.font[:5] != word.font[:5] or before.font == word.font for before, word in pairs)
    return bool(narrow) and is_foreign and all(word.width > _SQUARE * word.size for word in narrow)


def _is_symbol(character: str) -> bool:
    return "\u2190" <= character != UNKNOWN and unicodedata.category(character) in ("So", "Sm", "No")


def _drawn(words: list[Word], marks: list[Mark], angle: int) -> list[tuple[int, Box, tuple[int, ...]]]:
    """Each drawing that stands in a line: the word beside it, its box and its objects. In reading order."""
    upright = [at for at, word in enumerate(words) if word.angle == angle]
    if not upright or not 0 < len(marks) <= _MOST_MARKS:
        return []
    left, top, right, bottom = np.array([words[at].box for at in upright]).T
    size = np.array([words[at].size for at in upright])
    found = []
    is_long = np.array([len(words[at].text) > 2 for at in upright])

    def is_lettering(box: Box) -> bool:
        """A letter's outline or shadow, which would take in the icons that it touches."""
        x, y = box.centre
        behind = is_long & (left < x) & (x < right) & (top - size < y) & (y < bottom) & (box.bottom > top)
        return bool((behind & (box.width < 1.5 * size) & (abs(box.bottom - bottom) < 0.3 * size)).any())

    turned = (Mark(mark.box.turned(angle), mark.address) for mark in marks)
    waiting = _piles([mark for mark in turned if not is_lettering(mark.box)])
    while waiting:
        further = []
        for box, objects in waiting:
            x, y = box.centre
            gap = np.maximum(left - box.right, box.left - right) / size
            level = (top < y) & (y < bottom)
            fits = level & (_HEIGHTS[0] * size < box.height) & (box.height < _HEIGHTS[1] * size)
            fits &= (0.3 * size < box.width) & (box.width < _WIDEST * size)
            overlaps = np.minimum(right, box.right) - np.maximum(left, box.left)
            if not fits.any() or (level & (overlaps > 0.5 * np.minimum(right - left, box.width))).any():
                continue  # it lies behind a word, or rings it
            after = fits & (gap < _NEAR) & (left < x)
            near = int(np.where(after if after.any() else fits, gap, np.inf).argmin())
            if gap[near] < _NEAR:
                found.append((upright[near], box, objects))
            else:
                further.append((box, objects))
        # The next of several in a row is near only to the one before it.
        for at, box, _ in found:
            near = upright.index(at)
            right[near] = max(right[near], box.right)
        waiting = further if len(further) < len(waiting) and found else []
    return sorted(
        found, key=lambda icon: (icon[0], icon[1].left if icon[1].left > words[icon[0]].left else 0)
    )


def _piles(marks: list[Mark]) -> list[tuple[Box, tuple[int, ...]]]:
    """Shapes that are drawn in turn and overlap make one drawing."""
    piles: list[tuple[Box, tuple[int, ...]]] = []
    for box, drawn in marks:
        objects: tuple[int, ...] = (drawn,)
        while touching := [pile for pile in piles[-8:] if pile[0].distance(box) < -0.2 * min(box.width, 5)]:
            piles[-8:] = [pile for pile in piles[-8:] if pile not in touching]
            box = around([box, *(pile[0] for pile in touching)])
            objects += tuple(other for pile in touching for other in pile[1])
        piles.append((box, objects))
    return piles


class IconCodes:
    """Gives the same code to the same icon throughout a book."""

    def __init__(self) -> None:
        self.pictures: dict[str, Encoded] = {}
        self._likenesses: dict[str, np.ndarray] = {}

    def translation(self, sheet: Sheet) -> dict[int, str]:
        return {ord(character): self._code(icon) for character, icon in sheet.icons.items()}

    def _code(self, icon: Icon) -> str:
        code = icon_code(icon.name.encode() or icon.likeness)
        if not icon.name:
            likeness = np.frombuffer(icon.likeness, np.uint8).astype(np.int16)
            for known, other in self._likenesses.items():
                difference = abs(likeness - other)
                if difference.mean() < _ALIKE[0] and difference.max() < _ALIKE[1]:
                    return known
            if len(self._likenesses) < _MOST_ICONS:
                self._likenesses[code] = likeness
        self.pictures.setdefault(code, icon.picture)
        return code
