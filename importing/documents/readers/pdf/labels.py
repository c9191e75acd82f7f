"""Tells a page's running text from the labels and captions of its figures."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from importing.documents.readers.lines import opens_as_caption
from importing.documents.readers.pdf.blocks import Block, blocks_of
from importing.documents.readers.pdf.geometry import Box, Colour, Piece, around
from importing.documents.readers.pdf.pieces import MARKER

_WORD = re.compile(r"[^\W\d_]{2,}|[\u3040-\u9fff]")
_SENTENCE = 7  # words
_PARAGRAPH = 12  # a caption in a narrow column may have fewer
_LONGEST_LABEL = 4  # words in the type of the text, or half as many in larger type
_LONGEST_CAPTION = 14  # words, if it does not open with the figure's name
_SMALL = 0.78  # of the size of the page's text
_LESSER, _LARGE = 0.9, 1.3
_LEGIBLE = 7.0  # points; the smallest text on a page that has nothing to compare it with
_CAPTION_GAP = 1.8  # ems
_ASIDE_GAP = 3.0  # ems from a figure, within which a few words are about it
_CHART_GAP = 3.5  # on a page of figures, which has no text that a caption could be


def _words(block: Block) -> int:
    text = block.text
    return len(_WORD.findall(text)) + len(re.findall("[\u3040-\u9fff]{2}", text))


def is_count(block: Block) -> bool:
    """ "44 path cards" is a caption, and also part of the list of what is in the box."""
    return bool(re.match(r"\d+ [^\W\d]{3}", block.text)) and block.size >= _LEGIBLE


def has_prose(pieces: list[Piece]) -> bool:
    return any(_words(block) >= _SENTENCE for block in blocks_of(pieces))


class PageText:
    """All boxes are in the page's own frame."""

    def __init__(self, upright: list[Piece], turned: list[list[Piece]]) -> None:
        self._pieces, self._turned = upright, turned

    @cached_property
    def _upright(self) -> list[Block]:
        return blocks_of(self._pieces)

    @cached_property
    def _size(self) -> float:
        """Of the page's sentences, or 0 if it has none."""
        sizes: Counter[float] = Counter()
        for block in self._upright:
            is_sentence = _words(block) >= (_SENTENCE if len(block.lines) == 1 else _PARAGRAPH)
            if is_sentence and block.size >= (_LEGIBLE if block.text.isupper() else 5):
                sizes[block.size] += len(block.text)
        return max(sizes, key=sizes.__getitem__, default=0)

    @property
    def has_prose(self) -> bool:
        return self._size > 0

    def _is_small(self, block: Block) -> bool:
        return block.size < (_SMALL * self._size or _LEGIBLE)

    @cached_property
    def _legible(self) -> list[Block]:
        return [block for block in self._upright if not self._is_small(block) and not self._is_named(block)]

    @cached_property
    def _sentences(self) -> set[Block]:
        """With tables and list items."""
        return {
            block
            for block in self._legible
            if _words(block) >= (_SENTENCE if self.has_prose else _PARAGRAPH)
            or (block.lines[0].rows and _words(block))
            or (len(block.lines) >= 3 and all(re.search(r"\d.* .*\d", line.text) for line in block.lines))
            or (_words(block) and MARKER.fullmatch(block.text.split()[0]))
        }

    @cached_property
    def _running(self) -> set[Block]:
        """The sentences, with the headings above them."""
        return self._sentences | {
            block
            for block in self._legible
            if _words(block) and block.size >= self._size * (1 if len(block.lines) == 1 else 1.1)
            if any(_stands_over(block, text) for text in self._sentences)
        }

    @cached_property
    def prose(self) -> list[Box]:
        return [line.place for block in self._running for line in block.lines]

    @cached_property
    def loose(self) -> list[Block]:
        turned = [block for group in self._turned for block in blocks_of(group)]
        return [block for block in self._upright if block not in self._running] + turned

    @cached_property
    def headings(self) -> list[Box]:
        """Words in larger type than the page's text, whatever stands under them."""
        large = (
            b for b in self._upright if self.has_prose and b.size > _LARGE * self._size and _words(b) > 1
        )
        return [block.place for block in large if not self._is_named(block)]

    @property
    def signs(self) -> list[Box]:
        """Such as the "=" and "→" between the parts of a figure."""
        return [block.place for block in self.loose if not any(map(str.isalnum, block.text))]

    def lies_on(self, box: Box) -> bool:
        return any(box.holds(*line.centre) for line in self.prose)

    def fills(self, box: Box) -> bool:
        """Whether this is only a banner or a badge for the words in it."""
        inside = [b.place for b in self.loose if _words(b) and box.holds(*b.place.centre)]
        return sum(place.area for place in inside) > 0.22 * box.area

    def has_caption(self, figure: Box) -> bool:
        return any(self._is_under(block, figure) and not self._is_small(block) for block in self.loose)

    @property
    def phrases(self) -> list[Box]:
        return [b.place for b in self.loose if self.has_prose and self._is_label(b) and not is_count(b)]

    def asides(self, figures: list[Box]) -> list[Box]:
        """A few words by a figure, in the size of the text and over none, such as "2 Grain"."""
        headings = {_look(block.lines[0]) for block in self._running} - {
            _look(block.lines[-1]) for block in self._sentences
        }
        return [
            block.place
            for block in self.loose
            if block.size <= 1.1 * self._size and _look(block.lines[0]) not in headings
            if not block.text.endswith(":")
            if any(figure.distance(block.place) < _ASIDE_GAP * block.size for figure in figures)
        ]

    @cached_property
    def _not_labels(self) -> list[Box]:
        return self.prose + [block.place for block in self.loose if not self._is_label(block)]

    def comes_between(self, one: Box, other: Box) -> bool:
        both = around((one, other))
        return any(
            both.distance(line) < -2 and min(one.distance(line), other.distance(line)) >= -2
            for line in self._not_labels
        )

    def _is_label(self, block: Block) -> bool:
        if self._is_named(block):
            return False
        longest = (
            _LONGEST_LABEL if block.size <= 1.1 * self._size and not is_count(block) else _LONGEST_LABEL / 2
        )
        return self._is_small(block) or _words(block) <= longest * self.has_prose

    @staticmethod
    def _is_named(block: Block) -> bool:
        return len(block.lines) <= 4 and opens_as_caption(block.text)

    def share_out(
        self, figures: list[Box], owner: Callable[[Box], int | None]
    ) -> list[tuple[list[Block], list[Block]]]:
        """Each figure's labels and captions. `owner` tells which figure's ink surrounds a place."""
        shares: list[tuple[list[Block], list[Block]]] = [([], []) for _ in figures]
        is_plate = len(figures) == 1 and not self.has_prose
        charted = range(0 if self.has_prose or is_plate else len(figures))  # these have titles above them
        for block in self.loose if figures else ():
            place, inside = block.place, owner(block.place)
            nearest = min(range(len(figures)), key=lambda at: _remoteness(place, figures[at]))
            gap = figures[nearest].distance(place) / block.size
            is_aside = self._is_small(block) or block.size < _LESSER * self._size
            is_aside = is_aside or block not in self._upright or not (_words(block) or " " in block.text)
            if self._is_named(block):
                if gap < 2 * _CAPTION_GAP:
                    shares[nearest][1].append(block)
            elif inside is not None and (self._is_label(block) or is_aside or self._is_title(block)):
                shares[inside][0].append(block)
            elif titled := [at for at in charted if block.lines[0].bold and _is_over(block, figures[at])]:
                shares[titled[-1]][1].insert(0, block)
            elif self._is_under(block, figures[nearest]) and not (self._is_small(block) and gap < 0):
                shares[nearest][1].append(block)
            elif (is_aside or is_plate) and gap < (_CAPTION_GAP if _words(block) else 0):
                shares[nearest][0].append(block)
        for block in self._upright:
            if block in self._running - self._sentences:
                for at in [at for at, figure in enumerate(figures) if self._is_centred_under(block, figure)][
                    :1
                ]:
                    shares[at][1].append(block)
        return shares

    def _is_title(self, block: Block) -> bool:
        """Of the figure that it is printed on."""
        return not self.has_prose or (_words(block) <= _LONGEST_LABEL and not is_count(block))

    def _is_centred_under(self, block: Block, figure: Box) -> bool:
        """It may stand over the next paragraph too, but is not drawn with it as a heading is."""
        is_drawn_with_text = any(text.lines[0].order == block.lines[-1].last + 1 for text in self._sentences)
        is_centred = abs(block.place.centre[0] - figure.centre[0]) < block.size
        return is_centred and not is_drawn_with_text and self._is_under(block, figure)

    def _is_under(self, block: Block, figure: Box) -> bool:
        place, reach = block.place, _CAPTION_GAP if self.has_prose else _CHART_GAP
        return (
            0 < _words(block) <= _LONGEST_CAPTION
            and block.size <= 1.05 * (self._size or block.size)
            and -block.size < place.top - figure.bottom < reach * block.size
            and figure.left < place.centre[0] < figure.right
            and not (self.has_prose and block.text.endswith((".", ":")) and block.size == self._size)
        )


def _look(line: Piece) -> tuple[float, bool, bool, Colour | None]:
    return line.size, line.bold, line.italic, line.colour


def _stands_over(heading: Block, text: Block) -> bool:
    above, below = heading.box, text.box
    return -1 < below.top - above.bottom < 1.5 * heading.size and above.gap_across(below) < -0.5 * above.width


def _is_over(title: Block, figure: Box) -> bool:
    place = title.place
    is_near = -title.size < figure.top - place.bottom < _CHART_GAP * title.size
    return is_near and place.gap_across(figure) < 0


def _remoteness(place: Box, figure: Box) -> tuple[float, float]:
    return max(figure.distance(place), 0), figure.area
