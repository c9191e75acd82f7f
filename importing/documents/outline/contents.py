"""Finds contents pages and indexes, which repeat a book's numbers and headings without being its rules."""

import re
from dataclasses import dataclass
from itertools import groupby, pairwise

from corpus.folding import name_key
from importing.documents.outline.labels import read_label
from importing.documents.outline.typography import Typography
from importing.documents.readers.lines import LeftOut, Line

_CONTENTS = re.compile(r"(?:\w+ )?(?:table of )?contents?|(?:\w+ )?index|toc|inhalt\w*|sommaire|indice")
_INDEX = re.compile(r"(?:\w+ )?index(?: \w+ \w+)?")
_PAGE_NUMBER = re.compile(r"(?<=[ .…_])(?:\d{1,3}(?:[-–]\d{1,3})?|[ivx]{1,5})$")
_LEADER = re.compile(r"[.…_·] ?[.…_·] ?[.…_·]|…")
_LONGEST_GAP = 4  # lines between two entries: a wrapped title, a column's heading


@dataclass(frozen=True, slots=True)
class _Entry:
    key: str
    paged: bool = False
    sentence: bool = False


def without_contents(lines: list[Line], typography: Typography) -> tuple[list[Line], list[LeftOut]]:
    entries = [_entry(line) for line in lines]
    last_seen = {entry.key: n for n, entry in enumerate(entries) if not entry.paged}
    last_titled: dict[str, int] = {}
    for n, line in enumerate(lines):  # the body may set a label above its title, or end a title in a number
        if entries[n].key and len(line.text) < 80:
            key = name_key(line.text)
            last_seen[key] = max(n, last_seen.get(key, 0))
            if not entries[n].paged and (label := read_label(line.text)):
                last_titled[name_key(line.text[label.end :])] = n
    for n, entry in enumerate(entries):  # the contents may leave the numbers out
        if entry.paged and last_titled.get(entry.key, 0) > n:
            last_seen[entry.key] = last_titled[entry.key]
    reasons = [""] * len(lines)
    n = 0
    while n < len(lines):
        reason, end = "index", _index_end(lines, entries, n, typography)
        if end == n:
            reason, end = "contents", _contents_end(lines, entries, n, last_seen)
        if end > n:
            reasons[n:end] = [reason] * (end - n)
        n = max(abs(end), n + 1)
    if all(reasons):
        return lines, []
    left_out = [
        LeftOut(reason, "\n".join(line.text for _, line in group), page)
        for (reason, page), group in groupby(zip(reasons, lines, strict=True), lambda at: (at[0], at[1].page))
        if reason
    ]
    return [line for reason, line in zip(reasons, lines, strict=True) if not reason], left_out


def _entry(line: Line) -> _Entry:
    text = line.text.replace("|", " ").strip() if line.table else line.text
    number = _PAGE_NUMBER.search(text[-10:])
    if len(text) > 130 and not (number and _LEADER.search(text[-20:])):
        return _Entry("", sentence=True)
    if number:
        title = text[: -len(number[0])]
        label = read_label(text)
        if not (label and label.end == len(text)) and not re.search(r"\d\.$", title[-2:]):
            return _Entry(name_key(title), paged=any(map(str.isalpha, title)))
    return _Entry(name_key(text), sentence=text.endswith(".") and len(text) > 25)


def _contents_end(lines: list[Line], entries: list[_Entry], start: int, last_seen: dict[str, int]) -> int:
    """Where the contents that start here end. Negative where a list that is not contents ends."""
    headed = not entries[start].paged and bool(_CONTENTS.fullmatch(entries[start].key))

    def recurs(n: int) -> bool:
        label = read_label(lines[n].text)
        title = name_key(entries[n].key[len(name_key(label.text)) :]) if label else ""
        return (
            not entries[n].sentence
            and max(last_seen.get(key, 0) for key in (entries[n].key, title or " ")) > n
        )

    if entries[start].sentence or not (
        headed or entries[start].paged or last_seen[entries[start].key] > start
    ):
        return start
    paged = sum(entry.paged for entry in entries[start : start + 8]) >= 3 - headed
    found: list[int] = []
    seen, gap = set(), 0
    for n in range(start + headed, len(lines)):
        entry = entries[n]
        if not any(map(str.isalpha, entry.key)) and not entry.sentence and found:
            continue  # a page number or a label on a line of its own
        gap += 1
        if gap > (_LONGEST_GAP if paged or headed else 1) + 1:
            break
        if not entry.paged and _CONTENTS.fullmatch(entry.key):
            break
        if not entry.paged and entry.key in seen and last_seen[entry.key] == n:
            break  # the book itself has begun
        if (
            entry.sentence
            and (found or not headed)
            and not (paged and entries[min(n + 1, len(lines) - 1)].paged)
        ):
            break
        if entry.paged if paged else recurs(n):
            found.append(n)
            seen.add(entry.key)
            gap = 0
    if len(found) < (2 if headed else 4):
        return start
    end = found[-1] + 1
    repeated = sum(map(recurs, found)) / len(found)
    if paged:
        # A box's "Contents" and a scoring table end in numbers too, but the book does not repeat them.
        pages = [int(match[0]) for n in found if (match := re.search(r"\d+(?=[ |]*$)", lines[n].text[-8:]))]
        rising = sum(a <= b for a, b in pairwise(pages)) >= 0.85 * (len(pages) - 1)
        leaders = sum(bool(_LEADER.search(lines[n].text)) for n in found) * 2 > len(found)
        later = sum(last_seen.get(entries[n].key, 0) >= end for n in found) / len(found)
        accepted = (headed and (repeated > 0.3 or (rising and (leaders or len(found) > 7)))) or (
            rising
            and later >= 0.5
            and start < len(lines) / 2
            and (leaders or start < len(lines) / 5 or not lines[found[0]].table)
        )
    else:
        labels = [label for n in found if (label := read_label(lines[n].text))]
        at_front = start < 10 + len(lines) * 0.05 and len(seen) == len(found)
        absolute = sum(label.is_path for label in labels) * 2 > len(found)
        titled = sum(label.punctuated for label in labels) * 2 > len(found)
        accepted = len(found) * 3 > end - start - 1 and (headed or absolute or (at_front and titled))
    return end if accepted else start if not found or found[0] != start else -end


def _index_end(lines: list[Line], entries: list[_Entry], start: int, typography: Typography) -> int:
    if start < len(lines) / 2 or not _INDEX.fullmatch(entries[start].key):
        return start
    rank = typography.prominence(lines[start])
    last, count = start, 0
    for n in range(start + 1, len(lines)):
        line = lines[n]
        if n - last > 8 or (
            rank and count and len(line.text) > 2 and typography.prominence(line) >= rank > 1
        ):
            break
        if re.search(r"\d[\w().]{0,12}[,;]?[ |]*$", line.text[-20:]) or re.search(
            r"\bsee\b", line.text, re.I
        ):
            last, count = n, count + 1
    return last + 1 if count >= 4 and count * 5 >= (last - start) * 2 else start
