"""Reads plain text, whether it has a paragraph to a line or is wrapped at a margin."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from importing.documents.readers.lines import Document, LeftOut, Line, table_row
from importing.documents.readers.runs import tidy

_RULED = re.compile(r"([-=~*_#])(?: ?\1){2,}")
_TABLE_BORDER = re.compile(r"[|+][-=:|+ ]*-[-=:|+ ]*")
_PAGE_NUMBER = re.compile(r"(?:page )?[-– ]*\d{1,4}[-– ]*(?:(?:of|/) ?\d+)?", re.I)
_NUMBER = re.compile(r"\d[\w.()]*")
_UNFINISHED = re.compile(r" (?:a|an|the|of|to|in|is|see|rule)$|[a-z]-$")
_RESUMED = re.compile(r"[a-zà-ÿ]+(?:[ ,]|\.$)|[a-zà-ÿ]{4}")
_COLUMN_GAP = re.compile(r"(?<=\S)(?: *\t[ \t]*|(?<![.!?]) {2,})")
_LABELLED = re.compile(r"\s*(?:\S*[.)\]:]|\w*\d\.\w\S*|[^\w\s]|\d+(?=.*\.$)|\w+\.? [\dIVX][\w.]*)(?:  |\t)")
_HANGING_WORDS = re.compile(r"[A-Z][^\W\d]*(?:[ -][^\W\d]+){0,4}(?=(?:  |\t)\s*[A-Z])")
_WIDEST_MARGIN = 160


def read_text(text: str) -> Document:
    pages = text.rstrip().split("\f")
    document = Document([], pages=len(pages) if len(pages) > 1 else 0)
    for number, page in enumerate(pages, 1):
        document.lines += _lines_of(page, number if document.pages else None)
    if document.pages:
        _drop_running_heads(document)
    lines = document.lines
    document.wrapped = _is_wrapped(lines)
    widths = [line.indent + len(line.text) for line in lines]
    for n, line in enumerate(lines):
        if document.wrapped and n + 1 < len(lines):
            # Margins move with the indentation, which may have been stripped, so compare with the neighbours.
            margin = max(*widths[max(n - 2, 0) : n + 3], 50)
            line.short = widths[n] + len(lines[n + 1].text.partition(" ")[0]) < 0.8 * margin
    return document


def _lines_of(page: str, number: int | None) -> list[Line]:
    lines: list[Line] = []
    after_gap = number in (None, 1)
    for raw in _with_tables_ruled(re.split("[\n\v\x85\u2028\u2029]", page)):
        text = tidy(raw)
        if _TABLE_BORDER.fullmatch(text):
            continue
        if not text or _RULED.fullmatch(text):
            if text and not after_gap and lines and lines[-1].starts_block and len(lines[-1].text) <= 80:
                lines[-1].heading = 1 if text[0] == "=" else 2
            after_gap = True
            continue
        line = Line(text, number, indent=len(raw.expandtabs(4)) - len(raw.expandtabs(4).lstrip()))
        line.table = text[0] == text[-1] == "|" and text.count("|") > 2
        if line.table:
            line.text = re.sub(r" ?(?<!\\)\| ?", " | ", text).strip()
        elif hanging := _HANGING_WORDS.match(raw):
            line.lead = tidy(hanging[0])
        line.starts_block = after_gap or (bool(lines) and line.table != lines[-1].table)
        lines.append(line)
        after_gap = False
    return lines


def _with_tables_ruled(rows: list[str]) -> Iterator[str]:
    """Puts bars between columns that are lined up with spaces or tabs."""
    for columns, group in groupby(rows, _columns):
        block = list(group)
        if columns and len(block) > (1 if len(columns) > 1 else 2):
            block = [table_row(_COLUMN_GAP.split(row.strip())) for row in block]
        yield from block


def _columns(row: str) -> tuple[int, ...]:
    """Where each cell but the first starts, or () in what may be a rule beside its number."""
    text = row.rstrip()
    if len(text) > _WIDEST_MARGIN or "|" in text or _LABELLED.match(text):
        return ()
    return tuple(0 if "\t" in gap[0] else gap.end() for gap in _COLUMN_GAP.finditer(text))


def _is_wrapped(lines: list[Line]) -> bool:
    if sum(len(line.text) > _WIDEST_MARGIN for line in lines) > len(lines) * 0.03:
        return False
    broken = sum(
        bool(
            _UNFINISHED.search(line.text[-6:])
            or (_RESUMED.match(after.text) and line.text[-1] not in ".:;!?|")
        )
        for line, after in pairwise(lines)
        if len(line.text) > 30 and not after.starts_block
    )
    return broken > len(lines) * 0.02


def _drop_running_heads(document: Document) -> None:
    """Text saved from a PDF keeps each page's number and heading."""
    pages = [list(lines) for _, lines in groupby(document.lines, lambda line: line.page)]
    edges = {id(line): line for page in pages for line in (page[0], page[-1])}
    counts = Counter(_NUMBER.sub("#", line.text) for line in edges.values())
    kept: list[Line] = []
    dropped = False
    for line in document.lines:
        stem = _NUMBER.sub("#", line.text)
        repeats = counts[stem] >= max(3, len(pages) / 3) and stem.count(" ") > 1 and not stem.endswith(".")
        if id(line) in edges and (repeats or _PAGE_NUMBER.fullmatch(line.text)):
            document.left_out.append(LeftOut("running head", line.text, line.page))
            dropped = True
            continue
        if dropped and line.text[0].islower():
            line.starts_block = False
        dropped = False
        kept.append(line)
    document.lines = kept
