"""The lines that may start a section, and how much each looks like a start whatever the sequence says."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from corpus.outline.labels import Label, read_label
from corpus.outline.paragraphs import differ_in_type
from corpus.outline.prose import could_be_title, ends_midway, ends_sentence, is_title_case
from corpus.outline.typography import Typography
from corpus.readers.lines import Line
from corpus.refs.words import LEVEL_WORD, UNIT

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


def split_double_labels(lines: list[Line], wrapped: bool) -> list[Line]:
    """ "f. (1) The ball…" starts two sections."""
    split: list[Line] = []
    for line in lines:
        opens = (
            line.starts_block or not (wrapped and split) or ends_sentence(split[-1].text) or split[-1].short
        )
        while opens and (outer := read_label(line.text)) and (outer.punctuated or outer.is_path):
            rest = line.text[outer.end :]
            if not re.match(r"(?:\([1aAi]\)|[ai]\)|a\.) \S", rest) and (
                outer.is_path or outer.number.isdigit() or rest[:3] != "1. "
            ):
                break
            split.append(replace(line, text=line.text[: outer.end].strip(), lead="", short=True))
            line = replace(line, text=rest, lead="", starts_block=True, list_depth=0)
        split.append(line)
    return split


def join_lone_labels(lines: list[Line], typography: Typography) -> list[Line]:
    """Makes one line of "Law 1" and the title printed below it."""
    joined: list[Line] = []
    for line in lines:
        before = joined[-1] if joined and len(joined[-1].text) < 25 else None
        label = read_label(before.text) if before else None
        if (
            before
            and label
            and label.end == len(before.text)
            and not line.table
            and not read_label(line.text)
        ):
            stands_out = typography.prominence(line) and (label.word or typography.prominence(before))
            if could_be_title(line.text) and (stands_out or (label.word and is_title_case(line.text))):
                look = max(before, line, key=typography.prominence)
                text = f"{before.text} {line.text}"
                joined[-1] = replace(look, text=text, page=before.page, starts_block=True, short=True)
                continue
        joined.append(line)
    return joined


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
    worded = [label.number.partition("(")[0] for label in labels.values() if label.is_path and label.word]
    # "Rule 3.01 Comment:" is no rule in a book whose rules start "3.01".
    only_cites = len({number for number in worded if number not in plain}) < len(plain)
    alike = {
        (_bare_kind(label), label.number)
        for n, label in labels.items()
        if _bare_kind(label) != "9" or typography.prominence(lines[n])
    }
    bare = Counter(kind for kind, _ in alike)
    has_bare_chapters = any(
        _bare_kind(label) == "9" and after.number.startswith(f"{label.number}.")
        for label, after in pairwise(labels.values())
    )
    kept = {}
    next_path = ""
    for n, label in reversed(labels.items()):
        line, kind = lines[n], _bare_kind(label)
        words = line.text[label.end :]
        heads = re.match(rf"{re.escape(label.number)}\D", next_path) and could_be_title(words or "A")
        if (label.is_path and label.word and only_cites and not line.heading) or _YEAR.fullmatch(label.text):
            continue
        if kind and not line.numbered and not heads:
            # "2 Dice" and "D20 Tests" are numbers only above 2.1 and D20a, or among others of their kind.
            is_chapter = (
                kind == "9" and has_bare_chapters and could_be_title(words, 60) and is_title_case(words)
            )
            is_rule = is_chapter or (
                kind != "9" and words[:1].isupper() and bare[kind] > min(2, len(lines) / 3)
            )
            if not (is_rule or (bare[kind] > 1 and typography.prominence(line) and could_be_title(words))):
                continue
        if label.is_path:
            next_path = label.number
        kept[n] = label
    return kept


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
        doubt += 2  # "2-4 Players", "3v3", "2d6"
    return -doubt
