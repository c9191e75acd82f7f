"""Finds contents pages and indexes, which repeat a book's numbers and headings without being its rules."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from corpus.folding import name_key
from importing.documents.outline.labels import Label, read_label
from importing.documents.outline.typography import Typography
from importing.documents.readers.lines import LeftOut, Line

CONTENTS = "contents"

_CONTENTS = re.compile(r"(?:\w+ )?(?:table of )?contents?|(?:\w+ )?index|toc|inhalt\w*|sommaire|indice")
_INDEX = re.compile(r"(?:\w+ )?index(?: \w+ \w+)?")
_PAGE_NUMBER = re.compile(r"(?<=[ .…_])(?:\d{1,3}(?:[-–]\d{1,3})?|[ivx]{1,5})$")
_LEADER = re.compile(r"[.…_·] ?[.…_·] ?[.…_·]|…")
_LONGEST_GAP = 4  # lines between two entries: a wrapped title, a column's heading
_LONGEST_INDEX_GAP = 8
_ENDS_IN_PLACE = re.compile(r"\d[\w().]{0,12}[,;]?[ |]*$")
_LONGEST_ENTRY = 130  # characters
_LONG = 8  # entries
# Shares of a list's entries:
_MOST = 0.5
_REPEATED = 0.3  # that the book prints again
_RISING = 0.85  # whose page is no earlier than the one before
# Shares of its lines that are entries:
_DENSE = 1 / 3
_DENSE_INDEX = 0.4
# Shares of the book that come before it:
_FRONT = 0.2
_VERY_FRONT = 0.05


@dataclass(frozen=True, slots=True)
class _Entry:
    key: str
    paged: bool = False
    sentence: bool = False
    numbered: bool = False  # its key leaves out a number at its end


def without_contents(lines: list[Line], typography: Typography) -> tuple[list[Line], list[LeftOut]]:
    book = _Book(lines)
    reasons = [""] * len(lines)
    n = 0
    while n < len(lines):
        if (end := _index_end(book, n, typography)) > n:
            start = _index_start(lines, n)
            reasons[start:end] = ["index"] * (end - start)
        elif run := _run_from(book, n):
            if any(sign(run) for sign in _SIGNS_OF_CONTENTS):
                end = run.end
                reasons[n:end] = [CONTENTS] * (end - n)
            elif run.found[0] == n:
                end = run.end  # nor is any later part of the list
        n = max(end, n + 1)
    for n, (line, after) in enumerate(pairwise(lines)):
        is_initial = line.text.isupper() and line.text == after.text[0] and line.size > after.size
        if is_initial and not reasons[n] and typography.prominence(line) and typography.prominence(after):
            reasons[n] = "title"  # entries are filed under it
    if all(reasons):
        return lines, []
    left_out = [
        LeftOut(reason, "\n".join(line.text for _, line in group), page)
        for (reason, page), group in groupby(zip(reasons, lines, strict=True), lambda at: (at[0], at[1].page))
        if reason
    ]
    return [line for reason, line in zip(reasons, lines, strict=True) if not reason], left_out


def listed_title(text: str) -> str:
    """A line of the contents without its page number, folded."""
    return _entry(Line(text, table=text.startswith("|"))).key


def _entry(line: Line) -> _Entry:
    text = line.text.replace("|", " ").strip() if line.table else line.text
    number = _PAGE_NUMBER.search(text[-10:])
    if len(text) > _LONGEST_ENTRY and not (number and _LEADER.search(text[-20:])):
        return _Entry("", sentence=True)
    if number:
        title = text[: -len(number[0])]
        label = read_label(text)
        if not (label and label.end == len(text)) and not re.search(r"\d\.$", title[-2:]):
            return _Entry(name_key(title), paged=any(map(str.isalpha, title)), numbered=True)
    return _Entry(name_key(text), sentence=text.endswith(".") and len(text) > 25)


class _Book:
    """Its lines as possible entries, and where each wording is last printed."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines, self.entries = lines, [_entry(line) for line in lines]
        self.last_seen = {entry.key: n for n, entry in enumerate(self.entries) if not entry.paged}
        last_titled: dict[str, int] = {}
        # The body may set a label above its title, or end a title in a number.
        for n, (line, entry) in enumerate(zip(lines, self.entries, strict=True)):
            if entry.key and len(line.text) < 80:
                key = name_key(line.text) if entry.numbered or line.table else entry.key
                self.last_seen[key] = max(n, self.last_seen.get(key, 0))
                if not entry.paged and (label := read_label(line.text)):
                    last_titled[name_key(line.text[label.end :])] = n
        for n, entry in enumerate(self.entries):  # the contents may leave the numbers out
            if entry.paged and last_titled.get(entry.key, 0) > n:
                self.last_seen[entry.key] = last_titled[entry.key]

    def is_heading(self, n: int) -> bool:
        return not self.entries[n].paged and bool(_CONTENTS.fullmatch(self.entries[n].key))

    def recurs(self, n: int) -> bool:
        entry, label = self.entries[n], read_label(self.lines[n].text)
        title = name_key(entry.key[len(name_key(label.text)) :]) if label else ""
        return not entry.sentence and max(self.last_seen.get(key, 0) for key in (entry.key, title or " ")) > n


@dataclass
class _Run:
    """Lines that may be a list of contents, and the evidence on whether they are.

    A box's "Contents" and a scoring table end in numbers too, but the book does not repeat them.
    """

    book: _Book
    start: int
    headed: bool  # by "Contents"
    paged: bool  # its entries end in page numbers
    found: list[int] = field(default_factory=list)  # its entries' lines

    @property
    def end(self) -> int:
        return self.found[-1] + 1

    def _share(self, test: Callable[[int], object]) -> float:
        return sum(bool(test(n)) for n in self.found) / len(self.found)

    def _pages_rise(self) -> bool:
        numbers = (re.search(r"\d+(?=[ |]*$)", self.book.lines[n].text[-8:]) for n in self.found)
        pages = [int(number[0]) for number in numbers if number]
        return self.paged and sum(a <= b for a, b in pairwise(pages)) >= _RISING * (len(pages) - 1)

    def _has_leaders(self) -> bool:
        return self._share(lambda n: _LEADER.search(self.book.lines[n].text)) > _MOST

    def _is_dense_without_pages(self) -> bool:
        return not self.paged and len(self.found) > _DENSE * (self.end - self.start - 1)

    def _labels_are(self, test: Callable[[Label], bool]) -> bool:
        return self._share(lambda n: (label := read_label(self.book.lines[n].text)) and test(label)) > _MOST

    def is_headed_and_repeated(self) -> bool:
        is_repeated = self.paged and self._share(self.book.recurs) > _REPEATED
        return self.headed and (is_repeated or self._is_dense_without_pages())

    def is_headed_with_rising_pages(self) -> bool:
        return self.headed and self._pages_rise() and (self._has_leaders() or len(self.found) >= _LONG)

    def leads_to_later_headings(self) -> bool:
        book, place = self.book, self.start / len(self.book.lines)
        later = self._share(lambda n: book.last_seen.get(book.entries[n].key, 0) >= self.end)
        is_no_data = self._has_leaders() or place < _FRONT or not book.lines[self.found[0]].table
        return self._pages_rise() and later >= _MOST and place < 0.5 and is_no_data

    def lists_rule_numbers(self) -> bool:
        return self._is_dense_without_pages() and self._labels_are(lambda label: label.is_path)

    def lists_chapters_at_the_front(self) -> bool:
        is_first = self.start < 10 + _VERY_FRONT * len(self.book.lines)
        are_distinct = len({self.book.entries[n].key for n in self.found}) == len(self.found)
        are_chapters = self._labels_are(lambda label: label.punctuated)
        return self._is_dense_without_pages() and is_first and are_distinct and are_chapters


# Any one of these is enough.
_SIGNS_OF_CONTENTS: tuple[Callable[[_Run], bool], ...] = (
    _Run.is_headed_and_repeated,
    _Run.is_headed_with_rising_pages,
    _Run.leads_to_later_headings,
    _Run.lists_rule_numbers,
    _Run.lists_chapters_at_the_front,
)


def _run_from(book: _Book, start: int) -> _Run | None:
    entries, first = book.entries, book.entries[start]
    if first.sentence or not (first.paged or book.last_seen[first.key] > start or book.is_heading(start)):
        return None
    headed = book.is_heading(start)
    run = _Run(
        book, start, headed, paged=sum(entry.paged for entry in entries[start : start + 8]) >= 3 - headed
    )
    seen: set[str] = set()
    gap, longest_gap = 0, _LONGEST_GAP if run.paged or headed else 1
    for n in range(start + headed, len(entries)):
        entry = entries[n]
        if run.found and not entry.sentence and not any(map(str.isalpha, entry.key)):
            continue  # a page number or a label on a line of its own
        if gap > longest_gap or _interrupts(run, n, seen):
            break
        gap += 1
        if entry.paged if run.paged else book.recurs(n):
            run.found.append(n)
            seen.add(entry.key)
            gap = 0
    return run if len(run.found) >= (2 if headed else 4) else None


def _interrupts(run: _Run, n: int, seen: set[str]) -> bool:
    book, entry = run.book, run.book.entries[n]
    book_has_begun = not entry.paged and entry.key in seen and book.last_seen[entry.key] == n
    is_preface = run.headed and not run.found
    is_wrapped_title = run.paged and book.entries[min(n + 1, len(book.entries) - 1)].paged
    return (
        book.is_heading(n) or book_has_begun or (entry.sentence and not is_preface and not is_wrapped_title)
    )


def _is_prose(text: str) -> bool:
    return sum(map(str.islower, text.split())) >= 4 and not re.search(r"\d\.\d|\d\W*$", text)


def _index_start(lines: list[Line], heading: int) -> int:
    """A heading that is centred over several columns may be read after the first of them."""
    start = heading
    for n in range(heading - 1, -1, -1):
        if lines[n].page != lines[heading].page or start - n > 4:
            break
        if _LEADER.search(lines[n].text) or (len(lines[n].text) == 1 and n + 1 == start < heading):
            start = n
    return start


def _index_end(book: _Book, start: int, typography: Typography) -> int:
    lines = book.lines
    if start < len(lines) / 2 or not _INDEX.fullmatch(book.entries[start].key):
        return start
    rank = typography.prominence(lines[start])
    last, count = start, 0
    for n in range(start + 1, len(lines)):
        is_next_part = count and len(lines[n].text) > 2 and typography.prominence(lines[n]) >= rank > 1
        is_prose = all(_is_prose(line.text) for line in lines[n : n + 3])
        if n - last > _LONGEST_INDEX_GAP or is_next_part or (count and is_prose):
            break
        is_stray = lines[n].text.isdigit() and lines[n].page != lines[n - 1].page
        if (_ENDS_IN_PLACE.search(lines[n].text[-20:]) and not is_stray) or re.search(
            r"\bsee\b", lines[n].text, re.I
        ):
            last, count = n, count + 1
    return last + 1 if count >= max(4, _DENSE_INDEX * (last - start)) else start
