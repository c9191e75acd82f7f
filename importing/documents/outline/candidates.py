"""The lines that may start a section, and how much each looks like a start whatever the sequence says."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from corpus.refs.words import LEVEL_WORD, UNIT
from importing.documents.outline.labels import PATH, Label, Reading, read_label
from importing.documents.outline.paragraphs import differ_in_type
from importing.documents.outline.prose import could_be_title, ends_midway, ends_sentence, is_title_case
from importing.documents.outline.typography import Typography
from importing.documents.outline.weights import Look
from importing.documents.readers.lines import Line

_POINTS_AHEAD = re.compile(rf"\b(?:{LEVEL_WORD}|see|per|page|paragraph)s?$", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d+)*")
_FURTHEST_ECHO = 300  # lines
_ITEM_END = re.compile(r"[;,] ?(?:and|or|and/or)$")


@dataclass(slots=True)
class Candidate:
    line: int
    label: Label | None
    evidence: float = 0  # above 0 where the layout says that a paragraph starts here
    prominence: float = 0
    heading: float = 0  # its prominence if it is taken as an unnumbered heading
    ends: float = 0  # the prominence of the headings whose sections it ends, if that is above its own
    titled: bool = False  # the words after its label read like a title
    hollow: bool = False  # the next line is a candidate too
    unique: bool = False  # no other line starts with this number
    introduced: bool = False  # the line before ends in a colon
    list_depth: int = 0
    bookmark: int = 0


def find_candidates(lines: list[Line], typography: Typography, wrapped: bool) -> list[Candidate]:
    labels = _with_case_numbers(_labels(lines, typography))
    counts = Counter(label.number for label in labels.values())
    candidates: list[Candidate] = []
    for n, line in enumerate(lines):
        label, heading = labels.get(n), typography.heading(lines, n)
        if not label and not heading:
            continue
        candidate = Candidate(n, label, prominence=typography.prominence(line), heading=heading)
        candidate.bookmark = line.bookmark
        if label:
            words = line.text[label.end :]
            candidate.evidence = _layout(lines, n, wrapped) + _wording(label, words)
            candidate.evidence += Look.PROMINENT * bool(candidate.prominence)
            candidate.evidence += Look.BOOKMARKED * bool(line.bookmark)
            runs_on = wrapped and not line.short and n + 1 < len(lines) and not lines[n + 1].starts_block
            ends = not runs_on or n + 1 in labels
            stands_out = bool(candidate.prominence or line.bookmark or line.tagged)
            candidate.titled = bool(line.heading) or _is_title(label, words, stands_out, ends)
            candidate.introduced = n > 0 and lines[n - 1].text.endswith(":")
            candidate.unique = counts[label.number] == 1
            candidate.list_depth = line.list_depth if line.numbered else 0
            if typography.is_plain:
                candidate.heading = 0
        if candidates and candidates[-1].line == n - 1:
            candidates[-1].hollow = True
        candidates.append(candidate)
    _mark_page_titles([candidate for candidate in candidates if candidate.heading], lines)
    return candidates


def _mark_page_titles(headings: list[Candidate], lines: list[Line]) -> None:
    """Subheadings come in a series. One of a kind, centred at the top of a page, ends the chapter before."""
    ranks = Counter(heading.heading for heading in headings)
    chapters = max((rank for rank, count in ranks.items() if count > 1), default=0)
    centred = [heading for heading in headings if _is_centred(lines[heading.line])]
    sizes = Counter(lines[heading.line].size for heading in centred)
    for heading in centred:
        line = lines[heading.line]
        if sizes[line.size] == 1 and lines[heading.line - 1].page != line.page and not heading.label:
            beside = (other.heading for other in headings if lines[other.line].page == line.page)
            heading.ends = chapters if heading.heading == max(beside) > 1.5 else 0


def _is_centred(line: Line) -> bool:
    return any(box["left"] > 0.25 and abs(box["left"] + box["right"] - 1) < 0.06 for box in line.boxes[:1])


def _is_title(label: Label, words: str, stands_out: bool, ends: bool) -> bool:
    if not could_be_title(words):
        return False
    return stands_out or (ends and is_title_case(words) and (bool(label.word) or words[-1] != ":"))


def _labels(lines: list[Line], typography: Typography) -> dict[int, Label]:
    labels = {n: label for n, line in enumerate(lines) if not line.table and (label := read_label(line.text))}
    plain = {label.number for label in labels.values() if label.is_path and not label.word}
    worded = {
        n: label.number.partition("(")[0] for n, label in labels.items() if label.is_path and label.word
    }
    # "Rule 3.01 Comment:" is no rule in a book whose rules start "3.01".
    citing = (
        {n for n, number in worded.items() if number in plain}
        if len(set(worded.values()) - plain) < len(plain)
        else set()
    )
    labels = {n: label for n, label in labels.items() if n not in citing and not _YEAR.fullmatch(label.text)}
    labels = _without_echoes(labels, lines)
    labels = {n: label for n, label in labels.items() if not (lines[n].aside and _bare_kind(label))}
    believed = _believed_bare_numbers(labels, lines, typography)
    return {
        n: label for n, label in labels.items() if not _bare_kind(label) or lines[n].numbered or n in believed
    }


def _without_echoes(labels: dict[int, Label], lines: list[Line]) -> dict[int, Label]:
    """A chart or a summary may list, and an amendment quote, the numbers that the file marks as headings."""
    marked = {
        label.number: n
        for n, label in labels.items()
        if label.is_path and (lines[n].heading or lines[n].bookmark)
    }

    appendices = {label.text for n, label in labels.items() if label.is_appendix and lines[n].bookmark}
    labels = {n: label for n, label in labels.items() if lines[n].bookmark or label.text not in appendices}

    def is_echo(n: int) -> bool:
        if n not in labels or lines[n].heading or lines[n].bookmark:
            return False
        return 0 < marked.get(labels[n].number, 0) - n < _FURTHEST_ECHO

    return {
        n: label
        for n, label in labels.items()
        if not (is_echo(n) and any(is_echo(n + step) for step in (-3, -2, -1, 1, 2, 3)))
    }


def _believed_bare_numbers(labels: dict[int, Label], lines: list[Line], typography: Typography) -> set[int]:
    """Without punctuation, "2 Dice" and "D20 Tests" are numbers only above 2.1, or among others like them."""
    words = {n: lines[n].text[label.end :] for n, label in labels.items() if _bare_kind(label)}
    believed, head = set(), ""
    for n, label in reversed(labels.items()):
        if n in words and label.number == head and could_be_title(words[n] or "A"):
            believed.add(n)
        if label.is_path:
            first = re.match(r"([A-Z]*\d+)(?:\W0?[012]\b|[ab])", label.number)
            head = first[1] if first else ""
    has_bare_chapters = bool(believed)

    def steps(alike: list[int]) -> list[tuple[int, int]]:
        """Neighbours one step apart. Quantities, and the rolls "1-2", "3-4", "5-6", seldom are."""
        values = {n: labels[n].readings[0].value for n in alike}
        following = {n: ((*value[:-1], value[-1] + 1), (*value, 1)) for n, value in values.items()}
        return [(n, after) for n, after in pairwise(alike) if values[after] in following[n]]

    for kind in ("9", "999", "compound"):
        alike = [n for n in words if _bare_kind(labels[n]) == kind and words[n] and not words[n][0].islower()]
        headings = [n for n in alike if typography.prominence(lines[n]) and could_be_title(words[n])]
        if len(steps(headings)) * 3 >= len(headings):
            believed.update(headings)
        if kind != "9":
            if len(steps(alike)) * 4 >= len(alike) or len(alike) == len(lines):
                believed.update(alike)
            continue
        if has_bare_chapters:
            titles = (n for n in alike if could_be_title(words[n], 60) and not UNIT.match(words[n]))
            believed.update(n for n in titles if is_title_case(words[n]) or n in headings)
        counted = steps([n for n in alike if _is_sentence(words[n]) and not typography.is_small(lines[n])])
        if len(counted) >= max(2, len(labels) / 5):
            believed.update(n for pair in counted for n in pair)
    return believed


def _is_sentence(words: str) -> bool:
    return words[0].isupper() and (ends_sentence(words) or len(words) > 50)


def _with_case_numbers(labels: dict[int, Label]) -> dict[int, Label]:
    """Some books count 5.1, 5.11, 5.12, 5.2, where each further digit is a level."""
    numbers = [label.number for label in labels.values() if label.is_path]
    if sum(after == f"{number}1" for number, after in pairwise(numbers)) < 2:
        return labels
    for n, label in labels.items():
        if label.is_path and (digits := re.fullmatch(r"[A-Z]?\d+\.([1-9]{2,4})", label.number)):
            value = (*label.readings[0].value[:-1], *map(int, digits[1]))
            labels[n] = replace(label, readings=(Reading(PATH, value), *label.readings))
    return labels


def _bare_kind(label: Label) -> str:
    """The look of a number that has no punctuation to tell it from a quantity, or "" if it has some."""
    if label.punctuated or "." in label.number:
        return ""
    return "compound" if label.is_path else "999" if len(label.number) == 3 else "9"


def _layout(lines: list[Line], n: int, wrapped: bool) -> float:
    line = lines[n]
    if n == 0 or line.numbered or line.heading:
        return Look.MARKED
    before = lines[n - 1]
    if not wrapped or (line.starts_block and before.page == line.page):
        return Look.OPENS_PARAGRAPH
    is_running_text = not (before.bold or before.heading or before.short or could_be_title(before.text, 40))
    if is_running_text and _POINTS_AHEAD.search(before.text[-14:]):
        return Look.AFTER_POINTER
    if line.starts_block or before.table or (differ_in_type(before, line) and not ends_midway(before.text)):
        return Look.OPENS_PARAGRAPH
    if ends_sentence(before.text) or _ITEM_END.search(before.text[-9:]):
        return Look.OPENS_PARAGRAPH if before.short else Look.AFTER_FULL_STOP
    if before.short or (could_be_title(before.text, 60) and read_label(before.text)):
        return Look.AFTER_SHORT_LINE
    return Look.AFTER_BROKEN_PHRASE if ends_midway(before.text) else Look.AFTER_FULL_LINE


def _wording(label: Label, words: str) -> float:
    score = 0.0
    if not words:
        score += 0 if label.word else Look.NO_WORDS
    elif not label.punctuated and UNIT.match(words) and words[0].islower():
        score += Look.BEFORE_UNIT
    elif words[0].islower() and label.is_path:
        score += Look.CLOSED_BEFORE_SMALL_LETTER if label.punctuated else Look.BEFORE_SMALL_LETTER
    if label.is_path and "(" in label.number:
        score += Look.AS_CITED
    if label.is_path and "." not in label.number and not label.punctuated:
        score += Look.LIKE_A_CODE if label.number[0].isalpha() else Look.LIKE_A_QUANTITY
    return score
