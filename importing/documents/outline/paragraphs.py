"""Joins printed lines into paragraphs."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from statistics import median_low

from importing.documents.outline.labels import read_label
from importing.documents.outline.prose import EXAMPLE, NOTE, ends_midway, ends_sentence, is_bulleted
from importing.documents.readers.lines import Document, Line, combined

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-\u00ad‐]$")
_FIGURES = re.compile(r"[\d\W]+[=:][\d\W]+")  # a row such as "3 & 11 = 6%"
_RUN_IN = re.compile(r"[^\W\d]+: ")  # such as "Important: "
_ENDINGS = re.compile(r"(?:s|es|ed|d|ing|ly|er|ers|ment|tion|al)$")
_OPEN_COMPOUNDS = ("non", "self", "half", "semi", "well")


def paragraphs(document: Document) -> list[Line]:
    """One line for each paragraph, heading, list item or table row."""
    lines = list(document.lines)
    for n, line in enumerate(lines[1:], 1):
        if ends_sentence(lines[n - 1].text) and (label := read_label(line.text)) and label.punctuated:
            lines[n] = replace(line, starts_block=True)
    return Joiner(document).join(lines)


def differ_in_type(before: Line, line: Line) -> bool:
    resized = before.size and line.size and abs(before.size - line.size) > 0.08 * line.size
    return bool(resized) or before.heading != line.heading or before.bold != line.bold


class Joiner:
    """Knows the whole book's words, by which it tells a broken word from a hyphenated one."""

    def __init__(self, document: Document) -> None:
        self._document = document

    def join(self, lines: Iterable[Line]) -> list[Line]:
        groups: list[list[Line]] = []
        for line in lines:
            if groups and self.continues(groups[-1][-1], line):
                groups[-1].append(line)
            else:
                groups.append([line])
        return [self.merge(group) for group in groups]

    def continues(self, before: Line, line: Line) -> bool:
        if not self._document.wrapped or line.starts_block or line.table or before.table:
            return False
        if is_bulleted(line.text) and (
            line.text[0] not in "–—-" or before.short or ends_sentence(before.text)
        ):
            return False
        if line.text[0].islower():
            return not (before.short and ends_sentence(before.text) and read_label(line.text))
        if ends_sentence(before.text):
            opens = EXAMPLE.match(line.text) or NOTE.match(line.text) or (line.lead and not before.bold)
            is_set_off = line.indent > before.indent + 2 or bool(_RUN_IN.match(line.text))
            opens = opens or (line.italic and not before.italic and is_set_off)
            return not (opens or self._ends_paragraph(before, line) or differ_in_type(before, line))
        if _FIGURES.fullmatch(before.text) and _FIGURES.fullmatch(line.text):
            return False
        if EXAMPLE.match(line.text) and ":" in line.text[:12]:
            return False
        if differ_in_type(before, line):
            return not (before.short or before.bold or before.heading or before.size != line.size)
        hangs = is_bulleted(before.text) and before.page == line.page and 2 < line.indent - before.indent < 30
        is_prose = len(before.text) > 40 or re.search(r"[a-z]{2}\. [A-Z]", before.text)
        cites = line.text[0].isdigit() and before.text.rpartition(" ")[2].islower() and bool(is_prose)
        quotes = line.text[0] in "“(" and before.text[-1].islower() and before.text.count(" ") >= 3
        goes_on = (quotes or hangs) and not read_label(line.text)
        return not before.short or ends_midway(before.text) or cites or goes_on

    def _ends_paragraph(self, before: Line, line: Line) -> bool:
        """Where gaps part the paragraphs, a line that falls a little short is only a ragged margin."""
        if not before.short or not self._spaced_width or before.page != line.page:
            return before.short
        return len(before.text) < 0.75 * self._spaced_width or line.indent > before.indent + 2

    @cached_property
    def _spaced_width(self) -> int:
        """The characters in a full line if gaps part the paragraphs, or else 0."""
        lines = self._document.lines
        gaps = [
            after.starts_block for line, after in pairwise(lines) if line.short and ends_sentence(line.text)
        ]
        full = [len(line.text) for line in lines if not line.short]
        return median_low(full) if full and sum(gaps) > 0.8 * len(gaps) else 0

    def merge(self, lines: Sequence[Line]) -> Line:
        first = lines[0]
        if len(lines) == 1:
            return first if first.starts_block or first.table else replace(first, starts_block=True)
        parts = [first.text]
        for line in lines[1:]:
            parts[-1] = self._line_end(parts[-1], line.text)
            parts.append(line.text)
        bold = all(line.bold for line in lines)
        return replace(
            combined(first, lines, "".join(parts)),
            bold=bold,
            italic=all(line.italic for line in lines),
            lead=first.text if first.bold and not bold else first.lead,
            starts_block=True,
            short=lines[-1].short,
        )

    def _line_end(self, text: str, after: str) -> str:
        """`text`, ending as it should before `after`."""
        if text[-1] == "\u00ad":
            return text[:-1]
        if text[-1] not in "-‐–—/":
            return f"{text} "
        broken, rest = _BROKEN.search(text[-40:]), _WORD.match(after)
        if not broken or not rest:
            return text if text[-2:-1].strip() else f"{text} "
        if rest[0] in ("and", "or") and not self._words[f"{broken[1]}-{rest[0]}".lower()]:
            return text[:-1] if self._words[(broken[1] + rest[0]).lower()] else f"{text} "  # "two- or three-"
        in_compound = text[: -len(broken[0])].endswith("-") or "-" in rest[0]
        return text[:-1] if self._is_one_word(broken[1], rest[0].partition("-")[0], in_compound) else text

    def _is_one_word(self, head: str, tail: str, in_compound: bool) -> bool:
        if tail[0].isupper() and not head.isupper():
            return False
        head, tail, words = head.lower(), tail.lower(), self._words
        if words[head + tail] or words[f"{head}-{tail}"]:
            return words[head + tail] > words[f"{head}-{tail}"]
        if _ENDINGS.sub("", head + tail) in self._stems:
            return True
        if head in _OPEN_COMPOUNDS or len(head) == 1 or (in_compound and words[tail]):
            return False
        return not (words[head] and words[tail]) and (self._breaks_words or not (words[head] or words[tail]))

    @cached_property
    def _words(self) -> Counter[str]:
        """Whole words, and the pairs and parts of hyphenated ones. Pieces at line ends don't count."""
        words: Counter[str] = Counter()
        broken = False
        for line in self._document.lines:
            found = _WORD.findall(line.text.lower())
            cut = line.text[-1] in "-\u00ad‐"
            words.update(found[broken : len(found) - cut])
            broken = cut
        for word, count in [item for item in words.items() if "-" in item[0]]:
            parts = word.split("-")
            for piece in {*parts, *map("-".join, pairwise(parts))} - {word}:
                words[piece] += count
        return words

    @cached_property
    def _stems(self) -> set[str]:
        return {_ENDINGS.sub("", word) for word in self._words}

    @cached_property
    def _breaks_words(self) -> bool:
        """Many books are set without hyphenation, and then every hyphen is the author's."""
        joined = hyphenated = 0
        for line, after in pairwise(self._document.lines):
            if (
                line.text[-1] == "-"
                and (head := _BROKEN.search(line.text[-40:]))
                and (tail := _WORD.match(after.text))
            ):
                joined += bool(self._words[(head[1] + tail[0]).lower()])
                hyphenated += bool(self._words[f"{head[1]}-{tail[0]}".lower()])
        return joined * 4 >= hyphenated
