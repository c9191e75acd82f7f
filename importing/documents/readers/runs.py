"""Builds lines from the runs of styled text and the table cells that formats are made of."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from importing.documents.readers.lines import Illustration, Line, opens_as_caption, table_row

_INVISIBLE = re.compile("\x1b\\[[\\d;]*m|[\u00ad\u200b\u2060\ufeff\u200e\u200f\x00-\x08\x0e-\x1b]")
_SUPERSCRIPTS = str.maketrans("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_RULE_NUMBER = re.compile(r"[A-Z]?\d+(?:\.\w+)+\.?|\(\w{1,4}\)")


class Run(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    size: float = 0.0


def tidy(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def line_of(runs: Sequence[Run]) -> Line | None:
    text = tidy("".join(run.text for run in runs))
    if not text:
        return None
    worded = [run for run in runs if any(map(str.isalnum, run.text))] or runs
    sizes: Counter[float] = Counter()
    for run in worded:
        sizes[run.size] += len(run.text)
    line = Line(text, size=max(sizes, key=sizes.__getitem__), starts_block=True)
    line.bold = all(run.bold for run in worded)
    line.italic = all(run.italic for run in worded)
    if not (line.bold or line.italic):
        plain = [n for n, run in enumerate(runs) if run.text.strip() and not (run.bold or run.italic)]
        if plain[1:] and _RULE_NUMBER.fullmatch(runs[plain[0]].text.strip()):
            del plain[0]  # the emphasis may start after the rule's number
        line.lead = tidy("".join(run.text for run in runs[: plain[0] if plain else 0]))
    return line


def table_lines(rows: Sequence[Sequence[str]]) -> list[Line]:
    rows = [row for row in rows if any(row)]
    width = max(map(len, rows), default=0)
    padded = ([*row, *[""] * (width - len(row))] for row in rows)
    return [Line(table_row(row), table=True, starts_block=n == 0) for n, row in enumerate(padded)]


def raised(text: str) -> str:
    """A superscript, which must not run into the number before it. Ordinals and signs such as ™ stay."""
    if re.fullmatch(r"[\d+−=()n, -]+", text):
        return text.translate(_SUPERSCRIPTS)
    return text


def lowered(text: str) -> str:
    return text.translate(_SUBSCRIPTS) if text.strip().isdigit() else text


def add_figures(lines: list[Line], figures: list[Illustration]) -> None:
    """Moves the figures to the last line, if there is one yet."""
    if lines and figures:
        lines[-1].figures += tuple(figures)
        figures.clear()


def take_captions(lines: list[Line]) -> list[Line]:
    """A line such as "Figure 2: The board" right after a figure is its caption."""
    kept: list[Line] = []
    for line in lines:
        figures = kept[-1].figures if kept else ()
        is_wanted = figures and not figures[-1].caption
        if is_wanted and not line.heading and len(line.text) < 300 and opens_as_caption(line.text):
            kept[-1].figures = (*figures[:-1], replace(figures[-1], caption=line.text), *line.figures)
        else:
            kept.append(line)
    return kept
