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
from importing.documents.readers.lines import Line

_POINTS_AHEAD = re.compile(rf"\b(?:{LEVEL_WORD}|see|per|page|paragraph)s?$", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d+)*")
_ITEM_END = re.compile(r"[;,] ?(?:and|or|and/or)$")


@dataclass(slots=True)
class Candidate:
    line: int
    label: Label | None
    evidence: float = 0  # above 0 where the layout says that a paragraph starts here
    prominence: float = 0
    heading: float = 0  # its prominence if it is taken as an unnumbered heading
    titled: bool = False  # the words after its label read like a title
    hollow: bool = False  # the next line is a candidate too
    unique: bool = False  # no other line starts with this number
    introduced: bool = False  # the line before ends in a colon
    list_depth: int = 0


def find_candidates(lines: list[Line], typography: Typography, wrapped: bool) -> list[Candidate]:
    labels = _with_case_numbers(_labels(lines, typography))
    counts = Counter(label.number for label in labels.values())
    candidates: list[Candidate] = []
    for n, line in enumerate(lines):
        label, heading = labels.get(n), typography.heading(lines, n)
        if not label and not heading:
            continue
        candidate = Candidate(n, label, prominence=typography.prominence(line), heading=heading)
        if label:
            words = line.text[label.end :]
            candidate.evidence = (
                _layout(lines, n, wrapped) + _wording(label, words) + bool(candidate.prominence)
            )
            ends = (
                not wrapped
                or line.short
                or n + 1 == len(lines)
                or lines[n + 1].starts_block
                or n + 1 in labels
            )
            candidate.titled = bool(line.heading) or (
                could_be_title(words)
                and (
                    bool(candidate.prominence)
                    or (ends and is_title_case(words) and (bool(label.word) or words[-1] != ":"))
                )
            )
            candidate.introduced = n > 0 and lines[n - 1].text.endswith(":")
            candidate.unique = counts[label.number] == 1
            candidate.list_depth = line.list_depth if line.numbered else 0
            if typography.is_plain:
                candidate.heading = 0
        if candidates and candidates[-1].line == n - 1:
            candidates[-1].hollow = True
        candidates.append(candidate)
    return candidates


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
    believed = _believed_bare_numbers(labels, lines, typography)
    return {
        n: label for n, label in labels.items() if not _bare_kind(label) or lines[n].numbered or n in believed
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
        return 2.5
    before = lines[n - 1]
    points_here = _POINTS_AHEAD.search(before.text[-14:]) and not (
        before.bold or before.heading or before.short
    )
    if not wrapped or (line.starts_block and before.page == line.page):
        return 2
    if points_here and not could_be_title(before.text, 40):
        return -2.5
    if line.starts_block or before.table or (differ_in_type(before, line) and not ends_midway(before.text)):
        return 2
    if ends_sentence(before.text) or _ITEM_END.search(before.text[-9:]):
        return 2 if before.short else 1.5
    if before.short or (could_be_title(before.text, 60) and read_label(before.text)):
        return 1
    return -2 if ends_midway(before.text) else -1


def _wording(label: Label, words: str) -> float:
    doubt = 0.0
    if not words:
        doubt += 0 if label.word else 1
    elif not label.punctuated and UNIT.match(words) and words[0].islower():
        doubt += 4
    elif words[0].islower() and label.is_path:
        doubt += 0.5 if label.punctuated else 2
    if label.is_path and "(" in label.number:
        doubt += 1  # books print "(a)" alone, and cite it as "3.02(a)"
    if label.is_path and "." not in label.number and not label.punctuated:
        doubt += 1 if label.number[0].isalpha() else 2  # "2-4 Players", "3v3", "2d6"
    return -doubt
