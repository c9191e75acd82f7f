"""Splits and joins lines until each label opens a line of its own, with its title beside it."""

import re
from dataclasses import replace
from itertools import groupby

from corpus.refs.words import level_word
from importing.documents.outline.labels import read_label
from importing.documents.outline.paragraphs import Joiner
from importing.documents.outline.prose import cells_of, could_be_title, ends_sentence, is_title_case
from importing.documents.outline.typography import Typography
from importing.documents.readers.lines import Line, combined

_FIRST_ITEM = re.compile(r"(?:\([1aAi]\)|[ai]\)|a\.) \S")


def regroup(lines: list[Line], typography: Typography, joiner: Joiner, wrapped: bool) -> list[Line]:
    lines = typography.join_headings(_untable_rules(lines), joiner)
    return _split_double_labels(_join_lone_labels(lines, typography), wrapped)


def _untable_rules(lines: list[Line]) -> list[Line]:
    """A table that only lines rules up beside their numbers is not data."""
    result: list[Line] = []
    for is_table, group in groupby(lines, lambda line: line.table):
        block = list(group)
        rows = [[cell for cell in cells_of(line.text) if cell] for line in block] if is_table else []
        rules = [row for row in rows if 1 < len(row) < 4 and _is_rule_number(row[0])]
        if len(rules) * 2 > len(rows) and sum(row[-1].endswith(".") for row in rules) * 3 >= len(rules):
            texts = (" ".join(row) for row in rows)
            pairs = zip(block, texts, strict=True)
            block = [replace(line, text=text, table=False, starts_block=True) for line, text in pairs if text]
        result += block
    return result


def _is_rule_number(cell: str) -> bool:
    label = read_label(cell)
    return bool(label and label.end == len(cell) and (label.is_path or label.word or cell[0] == "("))


def _join_lone_labels(lines: list[Line], typography: Typography) -> list[Line]:
    """Makes one line of "Law", "1" and the title printed below them."""
    joined: list[Line] = []
    for line in lines:
        if joined and len(joined[-1].text) < 25 and _completes(joined[-1], line, typography):
            before = joined[-1]
            look, text = max(before, line, key=typography.prominence), f"{before.text} {line.text}"
            joined[-1] = replace(combined(look, (before, line), text), starts_block=True, short=True)
        else:
            joined.append(line)
    return joined


def _completes(before: Line, line: Line, typography: Typography) -> bool:
    if level_word(before.text) and before.text.isalpha():
        return bool(typography.prominence(before) and re.fullmatch(r"\d{1,2}|[IVX]+", line.text))
    label = read_label(before.text)
    if not label or label.end < len(before.text) or line.table or read_label(line.text):
        return False
    stands_out = typography.prominence(line) and (label.word or typography.prominence(before))
    return could_be_title(line.text) and bool(stands_out or (label.word and is_title_case(line.text)))


def _split_double_labels(lines: list[Line], wrapped: bool) -> list[Line]:
    """A line such as "f. (1) The ball…" starts two sections."""
    split: list[Line] = []
    for line in lines:
        opens = (
            line.starts_block or not (wrapped and split) or ends_sentence(split[-1].text) or split[-1].short
        )
        while opens and (outer := read_label(line.text)) and (outer.punctuated or outer.is_path):
            rest = line.text[outer.end :]
            if not _FIRST_ITEM.match(rest) and not (outer.number.isalpha() and rest.startswith("1. ")):
                break
            split.append(replace(line, text=line.text[: outer.end].strip(), lead="", short=True, figures=()))
            line = replace(line, text=rest, lead="", starts_block=True, list_depth=0, bookmark=0)
        split.append(line)
    return split
