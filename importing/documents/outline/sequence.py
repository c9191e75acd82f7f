"""Decides which candidates start sections, and under which parent.

A reading of the book so far is a stack of open sections with a score. Each candidate may continue an open
list, open a new one or be ordinary text; it scores by how it looks and how well its number follows on. The
few best readings are carried forward, so a number is judged by those after it as well as those before, in
time proportional to the book's length. The scores are in `weights`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from corpus.limits import MAX_DEPTH
from importing.documents.outline.candidates import Candidate
from importing.documents.outline.labels import PATH, Reading
from importing.documents.outline.moves import (
    Latest,
    Move,
    Open,
    Stack,
    closing_score,
    heading_moves,
    numbered_moves,
    skipped,
)
from importing.documents.outline.weights import Look, Step

_BEAM = 8  # readings carried forward
_MARGIN = 9.0  # by which they may trail the best
_UNNUMBERED = Reading("", ())


class Start(NamedTuple):
    candidate: Candidate
    reading: Reading | None  # None for an unnumbered heading
    parent: int | None  # the line that starts it
    out_of_order: bool = False


class _Parse(NamedTuple):
    score: float
    stack: Stack
    latest: Latest
    start: Start | None = None
    earlier: "_Parse | None" = None


class _Option(NamedTuple):
    """A way to go on, which is made into a reading only if it is among the best."""

    score: float
    parse: _Parse
    reading: Reading | None = None  # None leaves the line as text
    move: Move | None = None  # None, with a reading, takes it as a rule out of order


def choose_starts(candidates: list[Candidate]) -> list[Start]:
    beam = [_Parse(0, (), {})]
    for candidate in candidates:
        options = sorted((new for old in beam for new in _options(old, candidate)), key=lambda o: -o.score)
        best: dict[object, _Parse] = {}
        for option in options:
            if len(best) == _BEAM or option.score < options[0].score - _MARGIN:
                break
            parse = _taken(option, candidate)
            best.setdefault(tuple(item.key for item in parse.stack), parse)
        beam = list(best.values())
    step: _Parse | None = max(beam, key=lambda parse: parse.score + closing_score(parse.stack, 0))
    starts = []
    while step and step.start:
        starts.append(step.start)
        step = step.earlier
    return starts[::-1]


def _options(parse: _Parse, candidate: Candidate) -> Iterator[_Option]:
    stack = parse.stack
    for reading in candidate.label.readings if candidate.label else ():
        for move in numbered_moves(stack, parse.latest, candidate, reading):
            if move.keep < MAX_DEPTH:
                gain = move.score + candidate.evidence + closing_score(stack, move.keep)
                yield _Option(parse.score + gain, parse, reading, move)
        if _may_be_misplaced(parse, candidate, reading):
            yield _Option(parse.score + Step.MISPLACED, parse, reading)
    headings = [m for m in heading_moves(stack, candidate) if m.keep < MAX_DEPTH] if candidate.heading else []
    for move in headings:
        yield _Option(parse.score + move.score + closing_score(stack, move.keep), parse, _UNNUMBERED, move)
    if not headings:
        yield _Option(parse.score, parse)


def _may_be_misplaced(parse: _Parse, candidate: Candidate, reading: Reading) -> bool:
    """A misprinted or misplaced rule is still a rule, and the sequence carries on around it."""
    return (
        reading.style == PATH
        and candidate.unique
        and candidate.evidence >= Look.OPENS_PARAGRAPH
        and skipped(parse.latest.get(PATH, ()), reading.value) != 0
        and any(item.style == PATH for item in parse.stack)
    )


def _taken(option: _Option, candidate: Candidate) -> _Parse:
    score, parse, reading, move = option
    stack = parse.stack
    if reading is None:
        return parse
    if move is None:
        paths = [n for n, item in enumerate(stack) if item.style == PATH]
        keep = next((n for n in paths if len(stack[n].value) >= len(reading.value)), paths[-1])
        start = Start(candidate, reading, _parent(stack, keep), out_of_order=True)
        return _Parse(score, stack, parse.latest, start, parse)
    start = Start(candidate, reading if reading.style else None, _parent(stack, move.keep))
    stack = (*stack[: move.keep], Open(reading, candidate, move.starts_list))
    return _Parse(score, stack, parse.latest | {reading.style: reading.value}, start, parse)


def _parent(stack: Stack, keep: int) -> int | None:
    return stack[keep - 1].candidate.line if keep else None
