"""How much each line stands out, and which lines are headings."""

import re
from collections import Counter
from dataclasses import replace

from importing.documents.outline.labels import read_label
from importing.documents.outline.paragraphs import Joiner, differ_in_type
from importing.documents.outline.prose import (
    EXAMPLE,
    NOTE,
    could_be_title,
    ends_midway,
    ends_sentence,
    is_bulleted,
    is_title_case,
)
from importing.documents.readers.lines import Document, Line, without_icons

MARKED = 1000  # the prominence of a heading that the format marks, less its level
_DECLARED = 0.9  # of one in the type of the text, which only a PDF's bookmarks or tags show
_COLOURED = 0.8  # of one that only its colour shows
_LONGEST_HEADING = 3  # lines
_LONGEST_BOOKMARKED = 150  # characters
_NUDGE = 0.08  # of its size, by which a heading is enlarged to fill its space


def _list_goes_on(before: Line, after: Line) -> bool:
    """Whether an item ends in mid-sentence, and the next was drawn straight after it."""
    is_next = bool(before.drawn and after.drawn) and before.drawn.stop == after.drawn.start
    return is_next and is_bulleted(before.text) and is_bulleted(after.text) and ends_midway(before.text)


def _nudged(headings: Counter[float]) -> dict[float, float]:
    """Sizes that a single heading has, each with the common size that it is a little larger than."""
    common = sorted(size for size, count in headings.items() if count > 2)
    lone = [size for size, count in headings.items() if count == 1 and size < max(headings)]
    return {size: usual for size in lone for usual in common if 0 < size - usual <= _NUDGE * usual}


class Typography:
    def __init__(self, document: Document) -> None:
        sizes: Counter[float] = Counter()
        bold = 0
        for line in document.lines:
            if line.size:
                sizes[round(line.size * 2) / 2] += len(line.text)
            bold += len(line.text) * line.bold
        self._wrapped = document.wrapped
        self._has_marked = sum(line.heading > 0 for line in document.lines) > 2
        self._body = max(sizes, key=sizes.__getitem__, default=0.0)
        self._bold_counts = bold < 0.7 * sum(len(line.text) for line in document.lines)
        large = [line for line in document.lines if line.size > 1.08 * self._body]
        self._headings = Counter(line.size for line in large)
        self._nudged = _nudged(self._headings)
        capitals = Counter(line.size for line in large if len(line.text) > 4 and line.text.isupper())
        self._in_capitals = {size for size, count in capitals.items() if 2 * count > self._headings[size]}
        self._usual = {line.size: line for line in reversed(large) if self._headings[line.size] > 2}
        # With nothing else to go by, headings are known by their wording and the space around them.
        self.is_plain = sum(self.prominence(line) > 0 for line in document.lines) < max(
            2, len(document.lines) / 500
        )

    def prominence(self, line: Line) -> float:
        """0 for body text. Of two headings, the more prominent one contains the other."""
        if line.heading:
            return MARKED - line.heading
        if line.table:
            return 0
        size = self._nudged.get(line.size, line.size)
        larger = round(size - self._body) * 2 if size > self._body * 1.08 else 0
        bold = line.bold and self._bold_counts and (not line.size or line.size > self._body * 0.85)
        if not (larger or bold):
            return 0
        may_be_initials = len(line.text) <= 4 and line.size not in self._in_capitals
        return larger + bold + 0.5 * (without_icons(line.text).isupper() and not may_be_initials)

    def is_small(self, line: Line) -> bool:
        return 0 < line.size < self._body * 0.9

    def join_headings(self, lines: list[Line], joiner: Joiner) -> list[Line]:
        """Makes one line of a heading that is printed on several."""
        if not self._wrapped:
            return lines
        groups: list[list[Line]] = []
        for line in lines:
            if groups and self._carries_on(groups[-1][-1], line):
                groups[-1].append(line)
            else:
                groups.append([line])
        joined = []
        for group in groups:
            if 1 < len(group) <= _LONGEST_HEADING and not group[-1].text.endswith("."):
                joined.append(replace(joiner.merge(group), starts_block=group[0].starts_block, short=True))
            else:
                joined += group
        return joined

    def _carries_on(self, before: Line, line: Line) -> bool:
        if not self.prominence(line) or differ_in_type(before, line) or before.page != line.page:
            return False
        if (
            line.starts_block
            or line.bookmark
            or ends_sentence(before.text)
            or before.text.isupper() > line.text.isupper()
        ):
            return False
        label = read_label(line.text)
        return not (label and (label.punctuated or label.is_path))

    def heading(self, lines: list[Line], n: int) -> float:
        """The prominence of `lines[n]` as an unnumbered heading, or 0 if it is none."""
        line = lines[n]
        if line.heading:
            return self.prominence(line)
        if line.bookmark and len(line.text) <= _LONGEST_BOOKMARKED and not line.text.endswith((".", ",")):
            return self.prominence(line) or _DECLARED
        if (
            line.table
            or line.aside
            or line.list_depth
            or line.text[0] == "("
            or not could_be_title(line.text)
            or n + 1 == len(lines)
        ):
            return 0
        if EXAMPLE.match(f"{line.text}:") or NOTE.match(f"{line.text}:"):
            return 0
        before, after = lines[n - 1] if n else None, lines[n + 1]
        if sum(map(str.isalpha, line.text)) < 2 and (
            len(line.text) > 1 or (len(after.text) < 30 and not ends_sentence(after.text))
        ):
            return 0  # a letter on a diagram
        if (
            self._wrapped
            and after.text[0].islower()
            and not (after.starts_block or after.size < line.size * 0.9 or read_label(after.text))
        ):
            return 0
        if before and self._wrapped and not line.starts_block and ends_midway(before.text):
            return 0
        if before and _list_goes_on(before, after):
            return 0  # the caption of a figure beside the list
        if (line.text.endswith(":") and not is_title_case(line.text)) or (self._has_marked and after.table):
            return 0  # it introduces a list or a table
        if prominence := self.prominence(line):
            runs_on = self._wrapped and not after.starts_block and not differ_in_type(line, after)
            if runs_on and not read_label(after.text) and not line.short:
                return 0
            return min(prominence, self.prominence(self._level_in_a_box(line)))
        if line.tagged and (after.starts_block or line.short) and not after.tagged:
            return _DECLARED
        if self._is_set_off_by_colour(before, line, after):
            return _COLOURED
        in_capitals = line.text.isupper() and not after.text.isupper() and line.size >= self._body
        if self.is_plain or (in_capitals and line.starts_block and not self._has_marked):
            return self._by_wording(before, line, after)
        return 0

    def _level_in_a_box(self, line: Line) -> Line:
        """A few words in a size of their own, set in so narrow a space that they wrap, head no chapter.

        They rank with the book's next smaller headings, of which this gives one.
        """
        is_narrow = (
            len(line.boxes) > 1 and len(line.text) < 30 and self._headings[line.size] <= len(line.boxes)
        )
        sizes = [size for size in self._usual if size < line.size < 1.3 * size] if is_narrow else []
        return self._usual[max(sizes)] if sizes else line

    def _is_set_off_by_colour(self, before: Line | None, line: Line, after: Line) -> bool:
        opens_text = not after.coloured and after.text[0].isupper() and after.text.count(" ") >= 4
        is_brief = line.short and line.text.count(" ") < 7 and line.text[-1].isalnum() and not line.lead
        is_apart = not before or line.starts_block or ends_sentence(before.text)
        return line.coloured and is_apart and is_brief and opens_text and not read_label(line.text)

    def _by_wording(self, before: Line | None, line: Line, after: Line) -> float:
        text = line.text
        if text.count(" ") > 9 or re.search(r"[:=] |\W\d+$|^[\"“].*[\"”]$", text):
            return 0
        capitals = text.isupper() and len(text) > 3
        if before is None or line.starts_block:
            if after.starts_block:
                return 0.4 + 0.2 * capitals
            prose = len(after.text) > 40 or ends_sentence(after.text) or read_label(after.text)
            fits = not self._wrapped or line.short
            return 0.2 + 0.4 * capitals if fits and (prose or capitals) else 0
        fits = ends_sentence(before.text) and before.text[-1] != ":" and text[-1] != ":"
        if fits and (capitals or (is_title_case(text) and (len(after.text) > 40 or read_label(after.text)))):
            return 0.2 + 0.4 * capitals if not self._wrapped or line.short else 0
        return 0
