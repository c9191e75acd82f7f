"""A sheet as its author sees it: without what is hidden or struck through, and with percentages as shown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from importing.tables.files.grids import find_header, is_filled
from importing.tables.values import line_of
from importing.tables.vocabulary import column_key

Grid = list[list[Any]]
Run = tuple[str, bool]  # a stretch of a cell's text, and whether it is struck through

_MOST_LISTED = 40
_ENDS_A_PHRASE = re.compile(r"[\s.,;:!?)]|$")


@dataclass
class Appearance:
    """Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    filtered_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    # By row, then column: what is left of a cell that is struck through, wholly or in part.
    unstruck: dict[int, dict[int, str]] = field(default_factory=dict)
    percentages: dict[int, dict[int, str]] = field(default_factory=dict)


def without_struck(runs: Iterable[Run]) -> str | None:
    """None if nothing is struck. The words on either side of a cut stay one space apart."""
    kept, cut, is_changed = [""], "", False
    for text, is_struck in runs:
        if is_struck and (cut or text.strip()):
            cut, is_changed = cut + text, True
        elif text:
            if cut and _ENDS_A_PHRASE.match(text):
                kept[-1] = kept[-1].rstrip(" ")
                text = text.lstrip(" ") if kept[-1].endswith("\n") else text
            elif cut != cut.strip() and kept[-1][-1:].isalnum():
                text = f" {text}"
            kept.append(text)
            cut = ""
    return "".join(kept).strip() if is_changed else None


def as_seen(grid: Grid, looks: Appearance, merged: Sequence[Any], expected: list[str]) -> list[str]:
    """Changes the grid, in which each row keeps its place. Returns what to tell the importer."""
    for row, cells in _within(grid, looks.percentages):
        for column, shown in cells.items():
            grid[row][column] = shown
    header = _header(grid, looks, expected)
    named = {column_key(name) for name in expected}
    columns = {
        column: line_of(grid[header][column]) or f"column {column + 1}"
        for column in sorted(looks.hidden_columns)
        if column < len(grid[header])
        and any(is_filled(cells[column]) for cells in grid[header + 1 :])
        and column_key(line_of(grid[header][column])) not in named
    }
    hidden, filtered = (
        {row for row in rows if row != header and row < len(grid) and any(map(is_filled, grid[row]))}
        for rows in (looks.hidden_rows, looks.filtered_rows)
    )
    struck, mended = set[int](), set[int]()
    for row, cells in _within(grid, looks.unstruck):
        is_seen = any(is_filled(grid[row][column]) for column in cells.keys() - columns.keys())
        for column, rest in cells.items():
            grid[row][column] = rest
        if is_seen and row not in hidden and row not in filtered:
            has_more = any(is_filled(cell) for column, cell in enumerate(grid[row]) if column not in columns)
            (mended if has_more else struck).add(row)
    _fill_merged(grid, merged, header)
    for row in hidden | filtered | struck:
        grid[row] = [""] * len(grid[row])
    for values in grid if columns else ():
        for column in columns:
            values[column] = ""
    notes = [
        (filtered, "left out, as hidden by the sheet’s filter (clear it to import them)"),
        (hidden, "left out, as hidden"),
        (struck, "left out, as struck through"),
        (mended, "read without the words that are struck through"),
    ]
    said = [f"{note}: {_numbers(rows)}." for rows, note in notes if rows]
    return said + [f"columns left out, as hidden: {', '.join(columns.values())}."] * bool(columns)


def _within(grid: Grid, marks: dict[int, dict[int, str]]) -> Iterator[tuple[int, dict[int, str]]]:
    for row, cells in marks.items():
        if 0 <= row < len(grid):
            yield row, {column: text for column, text in cells.items() if column < len(grid[row])}


def _header(grid: Grid, looks: Appearance, expected: list[str]) -> int:
    """A hidden row will do where none that is seen names the columns."""
    anywhere, known = find_header(grid, expected)
    if not (unseen := looks.hidden_rows | looks.filtered_rows):
        return anywhere
    seen, known_seen = find_header([() if row in unseen else one for row, one in enumerate(grid)], expected)
    return seen if known_seen >= min(known, 2) else anywhere


def _fill_merged(grid: Grid, ranges: Sequence[Any], header: int) -> None:
    """A cell merged down several rows, such as a card's name beside its rulings, belongs to each of them."""
    for (top, left), (bottom, _) in ranges:
        if header < top < len(grid) and left < len(grid[top]):
            for cells in grid[top + 1 : bottom + 1]:
                cells[left] = grid[top][left]


def _numbers(rows: set[int]) -> str:
    """As in "rows 3, 7–9"."""
    spans = []
    for _, group in groupby(enumerate(sorted(rows)), lambda pair: pair[1] - pair[0]):
        first, *rest = (row + 1 for _, row in group)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    more = f", … ({len(rows):,} in all)" * (len(spans) > _MOST_LISTED)
    return f"row{'s' * (len(rows) > 1)} {', '.join(spans[:_MOST_LISTED])}{more}"
