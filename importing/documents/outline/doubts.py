"""Looks for specific signs that a section was misread."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from corpus.folding import name_key
from importing.documents.outline.contents import CONTENTS, listed_title
from importing.documents.outline.drafts import Draft, each
from importing.documents.outline.labels import HUNDREDS, PATH, read_label
from importing.documents.outline.moves import skipped
from importing.documents.outline.nodes import Node
from importing.documents.outline.prose import ends_sentence
from importing.documents.readers.lines import Document, LeftOut, Line, page_list

_MOST_DOUBTS = 6  # of one section
_HABITUAL_GAPS = 0.1  # a book that skips this share of its numbers does so on purpose
_HABITUAL = 0.2  # of its pages; a book with more that are drawn out of order is laid out in frames
_STRAY_WORDS = 20
_UNUSED_LETTERS = (9, 12, 15)  # i, l and o look like digits, and many books pass over them
_RECURRING = 3  # pages
_EDGE_LINES = 2
_LISTED = 0.8  # the share of the contents that must be sections, for the rest to be missed


class Finding(NamedTuple):
    draft: Draft
    doubt: str
    missing_pages: tuple[int, ...] = ()  # whose text is surely lost


class _Book:
    def __init__(
        self, roots: list[Draft], nodes: dict[Draft, Node], document: Document, rejected: list[LeftOut]
    ):
        self.roots, self.nodes, self.document, self.rejected = roots, nodes, document, rejected
        self.drafts = list(each(roots))
        self.lines = [(line, draft) for draft in self.drafts for line in draft.lines]
        self.printed = [(line, draft) for line, draft in self.lines if line.boxes]
        self._read = sorted({line.page for line in document.lines if line.page})
        self._pictured = {figure.page for line in document.lines for figure in line.figures}

    def silent_pages(self, before: Line, after: Line) -> list[int]:
        """The pages between two lines that gave no text."""
        first, last = before.page or 0, after.page or 0
        read = self._read[bisect(self._read, first) : bisect(self._read, last)]
        return [page for page in range(first + 1, last) if page not in read]

    def lost_pages(self, before: Line, after: Line) -> tuple[int, ...]:
        """Those of them that cannot be a plate."""
        return tuple(page for page in self.silent_pages(before, after) if page not in self._pictured)


def raise_doubts(
    roots: list[Draft], nodes: dict[Draft, Node], document: Document, rejected: list[LeftOut]
) -> list[str]:
    """Gives the nodes their doubts, and returns any reasons to keep the book as a draft."""
    book = _Book(roots, nodes, document, rejected)
    missing: set[int] = set()
    for check in _CHECKS:
        for draft, doubt, pages in check(book):
            doubts = nodes[draft].doubts
            if doubt not in doubts and len(doubts) < _MOST_DOUBTS:
                doubts.append(doubt)
            missing.update(pages)
    if unexplained := sorted(missing - set(document.unread_pages)):
        return [f"No text was found on {page_list(unexplained)}, and the rules break off there."]
    return []


def _silent_pages(book: _Book) -> Iterator[Finding]:
    document = book.document
    for (before, draft), (after, following) in pairwise(book.printed):
        if (after.page or 0) - (before.page or 0) < 2 or not (pages := book.silent_pages(before, after)):
            continue
        is_broken = _is_unfinished(before) != _is_unbegun(after)
        lost = book.lost_pages(before, after) if is_broken else ()
        if not lost and _starts_late(book, following, after):
            lost = book.lost_pages(before, after)
        opens_chapter = following in book.roots and following is not draft
        is_blank = not opens_chapter and any(page in document.blank_pages for page in pages)
        if lost or is_blank or any(page in document.unread_pages for page in pages):
            yield Finding(
                draft, f"No text was read from {page_list(pages)}, so some may be missing here.", lost
            )
    last_pages = [
        page for page in document.unread_pages if book.printed and page > (book.printed[-1][0].page or 0)
    ]
    if last_pages:
        yield Finding(book.printed[-1][1], f"No text was read from {page_list(last_pages)}, which follows.")


def _starts_late(book: _Book, draft: Draft, line: Line) -> bool:
    """Whether the book's first number comes after this line, and is not 1."""
    first = next((other for other in book.drafts if other.reading), None)
    is_next = first is not None and first.lines[0].page == line.page and (first is draft or not draft.reading)
    return bool(is_next and first and first.reading and 1 < max(first.reading.value) < 100)


def _is_unfinished(line: Line) -> bool:
    is_running = line.text.count(" ") >= 4 and (not line.short or _is_unbegun(line))
    return is_running and not line.table and not ends_sentence(line.text)


def _is_unbegun(line: Line) -> bool:
    return line.text[0].islower() and not read_label(line.text) and not re.match(r"\S*[./@]\w", line.text)


def _gaps_in_numbers(book: _Book) -> Iterator[Finding]:
    """In a PDF, a number that is skipped may be a rule that was not read, or not told from the one before."""
    steps: Counter[tuple[str, int]] = Counter()
    gaps = defaultdict(list)
    numbered = [draft for draft in book.drafts if draft.style == PATH and draft.lines[0].boxes]
    pairs = list(pairwise(numbered))
    for siblings in (book.roots, *(draft.children for draft in book.drafts)):
        items = [d for d in siblings if d.style not in ("", PATH, HUNDREDS) and d.lines[0].boxes]
        pairs += [(one, other) for one, other in pairwise(items) if one.style == other.style]
    previous = {draft: before for before, draft in pairwise(book.drafts)}
    for one, other in pairs:
        kind = other.style, len(other.reading.value) if other.reading else 0
        steps[kind] += 1
        if _is_gap(one, other):
            gaps[kind].append((one, other))
    for kind, found in gaps.items():
        is_habit = len(found) > max(3, _HABITUAL_GAPS * steps[kind])
        for one, other in found:
            holder = previous[other]
            lost = book.lost_pages(one.lines[0], other.lines[0])
            is_across = (other.lines[0].page or 0) - (one.lines[0].page or 0) <= len(lost) + 2
            lost = lost if is_across and (other not in book.roots or not is_habit) else ()
            if lost or not is_habit:
                first, second = book.nodes[one].label, book.nodes[other].label
                doubt = f"The numbers jump from {first} to {second} on page {other.lines[0].page}."
                yield Finding(holder, f"{doubt} A rule may be missing.", lost)


def _is_gap(one: Draft, other: Draft) -> bool:
    if not (one.reading and other.reading and other.label and other.label.text):
        return False
    before, after = one.reading.value, other.reading.value
    if other.style == PATH and before[0] != after[0]:
        before = after[:1] if before < after else after  # chapters are a list of their own
    missing = skipped(before, after)
    is_unused = missing == 1 and other.label.number[-1].isalpha() and after[-1] - 1 in _UNUSED_LETTERS
    return bool(missing) and not is_unused and not (len(after) == 1 and after[0] % 100 == 0)


def _as_read(book: _Book) -> Iterator[Finding]:
    for line, draft in book.lines:
        for doubt in line.doubts:
            yield Finding(draft, doubt)
        if line.ocr:
            yield Finding(draft, f"Page {line.page} was recognised from a picture, so words may be wrong.")
        elif "\ufffd" in line.text and line.page:
            yield Finding(draft, f"The file does not say what a character on page {line.page} is.")
        if line.bookmark and line is not draft.lines[0] and not line.text.endswith("."):
            yield Finding(draft, f"A bookmark leads to {_quoted(line)}, which was not taken as a heading.")


def _out_of_turn(book: _Book) -> Iterator[Finding]:
    """Text whose order differs from the order in which its page is drawn."""
    drawn = {(line.page, line.drawn.start): line for line, _ in book.printed if line.drawn}
    for (before, draft), (after, following) in pairwise(book.printed):
        if not (before.drawn and after.drawn) or after.drawn.start in (before.drawn.stop, before.drawn.start):
            continue
        successor = drawn.get((before.page, before.drawn.stop))
        is_cut = _is_unfinished(before) and not _is_unbegun(after) and successor and _is_unbegun(successor)
        is_adrift = _is_unbegun(after) and before.text.endswith(".") and after.text.count(" ") >= 3
        if is_cut:
            yield Finding(draft, f"The sentence that ends {_quoted(before, end=True)} goes on elsewhere.")
        elif is_adrift and not book.silent_pages(before, after):
            yield Finding(following, f"{_quoted(after)} starts in mid-sentence.")


def _against_the_grain(book: _Book) -> Iterator[Finding]:
    """In a book that is drawn in the order in which it is read, a page of which that is not so."""
    findings: dict[int | None, list[Finding]] = defaultdict(list)
    for n, ((before, draft), (after, following)) in enumerate(pairwise(book.printed), 1):
        is_prose = before.size == after.size and not (before.table or after.table)
        steps_back = before.drawn.start - after.drawn.stop > _STRAY_WORDS and bool(after.drawn)
        if steps_back and is_prose and before.page == after.page and len(before.text + after.text) > 40:
            if _reads_on([line for line, _ in book.printed[:n] if line.page == after.page], after):
                continue
            doubt = (
                f"Text may be out of order. Check that {_quoted(after)} comes after "
                f"“{_words(before, end=True)}”, and is under the right heading."
            )
            findings[after.page] += [Finding(draft, doubt), Finding(following, doubt)]
    if len(findings) <= _HABITUAL * len({line.page for line, _ in book.printed}):
        for found in findings.values():
            yield from found


def _reads_on(earlier: list[Line], line: Line) -> bool:
    """Whether the words vouch for the order: a sentence in italics goes on, or the page's steps count on."""
    if line.italic and earlier[-1].italic and _is_unfinished(earlier[-1]):
        return True
    labels = [label for other in earlier if (label := read_label(other.text)) and label.punctuated]
    label = read_label(line.text)
    numbers = [one.number for one in (*labels, label) if one]
    return bool(label and labels) and numbers == [str(n) for n in range(1, len(numbers) + 1)]


def _recurring_lines(book: _Book) -> Iterator[Finding]:
    """A running head or foot that was taken for text."""
    places = defaultdict(list)
    for _, group in groupby(book.printed, lambda pair: pair[0].page):
        page = sorted(group, key=lambda pair: pair[0].boxes[0]["top"])
        for side, edge in enumerate((page[:_EDGE_LINES], page[-_EDGE_LINES:])):
            for line, draft in edge:
                is_rule = line is draft.lines[0] and draft.label
                if not line.table and not is_rule and sum(map(str.isalpha, line.text)) >= 8:
                    places[side, re.sub(r"\d+", "#", line.text)].append((line, draft))
    for found in places.values():
        pages = len({line.page for line, _ in found})
        tops = [line.boxes[0]["top"] for line, _ in found]
        is_prose = found[0][0].text.endswith(".") or _is_unbegun(found[0][0])
        if pages >= _RECURRING and max(tops) - min(tops) < (0.005 if is_prose else 0.08):
            for line, draft in found:
                yield Finding(draft, f"{_quoted(line)} is at the edge of {pages} pages, and may be no rule.")


def _unlisted_contents(book: _Book) -> Iterator[Finding]:
    """An entry of the contents with no section."""
    lines = [text for item in book.rejected if item.reason == CONTENTS for text in item.text.split("\n")]
    entries = [(text, key) for text in lines if len(key := listed_title(text)) > 3 and key != "index"][1:]
    if not entries:
        return
    headings: dict[str, Draft] = {}
    for draft, node in book.nodes.items():
        if node.title:
            for heading in (draft.lines[0].text, node.title):
                headings.setdefault(name_key(heading), draft)
    everything = "\n".join(headings)

    def is_found(text: str, key: str) -> bool:
        label = read_label(text)
        title = listed_title(re.sub(r" \(.*\)", "", text[label.end if label else 0 :]) or text)
        return key in headings or key in everything or title in everything

    lost = {text for text, key in entries if not is_found(text, key)}
    last = None
    for text, key in entries if len(lost) <= (1 - _LISTED) * len(entries) else ():
        last = headings.get(key, last)
        if text in lost and last:
            title = re.sub(r"[ .…_|]*\d*[ |]*$", "", text)[:80]
            yield Finding(last, f"The contents list “{title}” after this, but no such section was found.")


def _quoted(line: Line, end: bool = False) -> str:
    return f"“{_words(line, end)}” on page {line.page}"


def _words(line: Line, end: bool) -> str:
    words = line.text.split()
    return " ".join(words[-6:] if end else words[:6])


_CHECKS = (
    _silent_pages,
    _as_read,
    _gaps_in_numbers,
    _out_of_turn,
    _against_the_grain,
    _recurring_lines,
    _unlisted_contents,
)
