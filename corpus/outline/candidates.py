"""The lines that may start a section, and how much each looks like a start whatever the sequence says."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from corpus.outline.labels import Label, read_label
from corpus.outline.paragraphs import differ_in_type
from corpus.outline.prose import could_be_title, ends_midway, ends_sentence, is_title_case
from corpus.outline.typography import Typography
from corpus.readers.lines import Line
from corpus.refs.words import LEVEL_WORD, UNIT

_POINTS_AHEAD = re.compile(rf"\b(?:{LEVEL_WORD}|see|per|page|paragraph|step|case)s?$", re.I)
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
    list_depth: int = 0


def split_double_labels(lines: list[Line]) -> list[Line]:
    """ "f. (1) The ball…" starts two sections."""
    split: list[Line] = []
    for line in lines:
        opens = line.starts_block or not split or ends_sentence(split[-1].text) or split[-1].short
        while opens and (outer := read_label(line.text)) and (outer.punctuated or outer.is_path):
            rest = line.text[outer.end :]
            if not re.match(r"(?:\([1aAi]\)|[1ai][.)]) \S", rest):
                break
            split.append(replace(line, text=line.text[: outer.end].strip(), lead="", short=True))
            line = replace(line, text=rest, lead="", starts_block=True, list_depth=0)
        split.append(line)
    return split


def find_candidates(lines: list[Line], typography: Typography, wrapped: bool) -> list[Candidate]:
    labels = _labels(lines, typography)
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
                could_be_title(words) and (bool(candidate.prominence) or (ends and is_title_case(words)))
            )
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
    paths = Counter(bool(label.word) for label in labels.values() if label.is_path)
    kept = {}
    next_path = ""
    for n, label in reversed(labels.items()):
        line = lines[n]
        if label.is_path:
            if label.word and paths[True] < paths[False] and not line.heading:
                continue  # "Rule 3.01 Comment:" in a book whose rules start "3.01"
            next_path = label.number
        elif not label.punctuated and not line.numbered:
            # "2 Dice" is a number only as a heading, or above 2.1.
            words = line.text[label.end :]
            heads = re.match(rf"{label.number}\D", next_path) and could_be_title(words or "A")
            sequel = len(label.number) == 3 and words[:1].isupper()
            if not (heads or sequel or (typography.prominence(line) and could_be_title(words))):
                continue
        kept[n] = label
    return kept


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
        return -4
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
    if label.is_path and "." not in label.number and not label.punctuated:
        doubt += 2  # "2-4 Players", "3v3", "2d6"
    return -doubt
