"""Decides which candidates start sections, and under which parent.

A reading of the book so far is a stack of open sections with a score. Each candidate may continue an open
list, open a new one or be ordinary text; it scores by how it looks and how well its number follows on. The
few best readings are carried forward, so a number is judged by those after it as well as those before, in
time proportional to the book's length.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from corpus.limits import MAX_DEPTH
from importing.documents.outline.candidates import Candidate
from importing.documents.outline.labels import HUNDREDS, LETTERED, PATH, Reading

_BEAM = 8
_MARGIN = 9.0
_NEXT = 3.0  # the score of the very number that was expected
_FIRST = 2.0  # of a list's first item
_BACKWARD = -4.0
_UNNUMBERED = Reading("", ())


class Start(NamedTuple):
    candidate: Candidate
    reading: Reading | None  # None for an unnumbered heading
    parent: int | None  # the line that starts it
    out_of_order: bool = False


class _Open(NamedTuple):
    style: str
    value: tuple[int, ...]
    candidate: Candidate
    alone: bool = False  # the only item of its list so far

    @property
    def rank(self) -> float:
        return self.candidate.prominence if self.style else self.candidate.heading

    @property
    def is_item(self) -> bool:
        """A mere list item, which holds no rules or chapters."""
        return bool(self.style) and not _is_distinctive(self.style) and not self.candidate.titled

    def heads(self, path: tuple[int, ...]) -> bool:
        if not self.style or self.style[0] in "([" or self.style == PATH:
            return False
        return path[0] == self.value[0] + LETTERED * ("A" in self.style)


_Stack = tuple[_Open, ...]
_Move = tuple[float, int, bool]  # its score, how many open sections stay open, and whether it starts a list


@dataclass(slots=True)
class _Parse:
    score: float
    stack: _Stack
    latest: dict[str, tuple[int, ...]]  # the last number of each style, open or not
    start: Start | None = None
    earlier: "_Parse | None" = None


def choose_starts(candidates: list[Candidate]) -> list[Start]:
    beam = [_Parse(0, (), {})]
    for candidate in candidates:
        best: dict[object, _Parse] = {}
        for parse in sorted((new for old in beam for new in _extend(old, candidate)), key=lambda p: -p.score):
            if len(best) == _BEAM or (best and parse.score < next(iter(best.values())).score - _MARGIN):
                break
            best.setdefault(tuple((item.style, item.value, item.rank) for item in parse.stack), parse)
        beam = list(best.values())
    step: _Parse | None = max(beam, key=lambda parse: parse.score - _cost_of_closing(parse.stack, 0))
    starts = []
    while step and step.start:
        starts.append(step.start)
        step = step.earlier
    return starts[::-1]


def _extend(parse: _Parse, candidate: Candidate) -> Iterator[_Parse]:
    stack = parse.stack
    for reading in candidate.label.readings if candidate.label else ():
        moves = _path_moves if reading.style == PATH else _item_moves
        for score, keep, alone in moves(parse, candidate, reading):
            if keep < MAX_DEPTH:
                yield _opened(parse, candidate, reading, score + candidate.evidence, keep, alone)
        follows = _skipped(parse.latest.get(PATH, ()), reading.value) == 0
        if reading.style == PATH and candidate.unique and candidate.evidence >= 2 and not follows:
            yield from _misplaced(parse, candidate, reading)
    headings = (
        [move for move in _heading_moves(stack, candidate) if move[1] < MAX_DEPTH]
        if candidate.heading
        else []
    )
    for score, keep, _ in headings:
        yield _opened(parse, candidate, _UNNUMBERED, score, keep, False)
    if not headings:
        yield parse


def _heading_moves(stack: _Stack, candidate: Candidate) -> Iterator[_Move]:
    keep = _outranking(stack, candidate.heading)
    top = stack[-1].candidate if keep < len(stack) else None
    empties = top is not None and top.label is not None and top.titled and top.line + 1 == candidate.line
    yield -1.0 * (empties and (candidate.heading <= stack[-1].rank or candidate.heading < 1)), keep, False
    # It may also be a subheading or a mere caption inside a rule, which only the numbers after it can tell.
    inside = max((n + 1 for n, item in enumerate(stack) if item.style), default=0)
    if keep < inside:
        inside += _outranking(stack[inside:], candidate.heading)
        yield -0.5 - _cost_of_closing(stack, keep), inside, False
        for n in range(keep + 1, inside):
            if not stack[n].style and stack[n].rank == candidate.heading:
                yield 0.1, n, False


def _opened(
    parse: _Parse, candidate: Candidate, reading: Reading, score: float, keep: int, alone: bool
) -> _Parse:
    stack = parse.stack
    start = Start(
        candidate, reading if reading.style else None, stack[keep - 1].candidate.line if keep else None
    )
    return _Parse(
        parse.score + score - _cost_of_closing(stack, keep),
        (*stack[:keep], _Open(reading.style, reading.value, candidate, alone)),
        parse.latest | {reading.style: reading.value},
        start,
        parse,
    )


def _misplaced(parse: _Parse, candidate: Candidate, reading: Reading) -> Iterator[_Parse]:
    """A misprinted or misplaced rule is still a rule, and the sequence carries on around it."""
    stack = parse.stack
    paths = [n for n, item in enumerate(stack) if item.style == PATH]
    if paths:
        keep = next((n for n in paths if len(stack[n].value) >= len(reading.value)), paths[-1])
        start = Start(candidate, reading, stack[keep - 1].candidate.line if keep else None, out_of_order=True)
        yield _Parse(parse.score + 0.1, stack, parse.latest, start, parse)


def _outranking(stack: _Stack, rank: float) -> int:
    """How many open sections stay open above a heading of this rank."""
    return max((n + 1 for n, item in enumerate(stack) if item.rank > rank), default=0)


def _cost_of_closing(stack: _Stack, keep: int) -> float:
    """Lists of one item and headings over nothing are rare."""
    cost = sum(1.0 for item in stack[keep:] if item.alone and item.is_item)
    return cost + 1.5 * (keep < len(stack) and not stack[-1].style and stack[-1].candidate.hollow)


def _is_distinctive(style: str) -> bool:
    return style in (PATH, HUNDREDS) or " " in style


def _skipped(before: tuple[int, ...], after: tuple[int, ...]) -> int | None:
    """How many numbers are missing between two, or None if `after` does not come after."""
    if after <= before:
        return None
    level = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    step = after[level] - (before[level] if level < len(before) else 0)
    return max(step - 1, 0) + sum(max(value - 1, 0) for value in after[level + 1 :])


def _fit(before: tuple[int, ...], reading: Reading) -> float:
    skipped = _skipped(before, reading.value)
    if LETTERED < reading.value[0] < before[0]:
        return 0.75  # the letters of G101 and I101 name topics, in any order
    if skipped is None:
        return -1.5 if before == reading.value else _BACKWARD
    if skipped == 0:
        return _NEXT
    if _is_distinctive(reading.style):
        return 1.5 if skipped <= 2 else 0.75 if skipped <= 10 else 0
    return 0.5 if skipped == 1 else -1 if skipped <= 4 else -2.5


def _room(stack: _Stack, candidate: Candidate, reading: Reading) -> int:
    """How many open sections can hold a new list that starts with this candidate."""
    if candidate.label and candidate.label.is_appendix:
        return int(len(stack) == 1 and _is_right_below(stack[0], candidate))
    keep = len(stack)
    weighty = _is_distinctive(reading.style)
    while keep:
        item = stack[keep - 1]
        if item.style:
            outranked = candidate.titled and candidate.prominence > item.rank + 1 and item.is_item
            marked = candidate.titled and candidate.prominence > item.rank + 1 and (weighty or item.rank > 0)
            closes = outranked or marked or (weighty and item.is_item)
        elif _is_right_below(item, candidate):
            closes = candidate.prominence > item.rank + 1
        elif item.rank < 1:  # a heading by its wording alone
            closes = weighty or candidate.titled
        else:
            closes = candidate.prominence >= item.rank and (weighty or candidate.titled)
        if not closes:
            break
        keep -= 1
    return keep


def _is_right_below(heading: _Open, candidate: Candidate) -> bool:
    return not heading.style and heading.candidate.line + 1 == candidate.line


def _item_moves(parse: _Parse, candidate: Candidate, reading: Reading) -> Iterator[_Move]:
    stack, (style, value) = parse.stack, reading
    distinctive = _is_distinctive(style)
    same = [n for n, item in enumerate(stack) if item.style == style]
    for n in same:
        item = stack[n]
        score = _fit(item.value, reading)
        if value == (1,):
            score = max(score, -0.5)  # a second list under the same parent
        if item.candidate.titled and candidate.titled:
            score = max(score, 0 if value > item.value else score)
        if abs(item.rank - candidate.prominence) >= 1 and (item.candidate.titled or candidate.titled):
            score -= 1.5
        score -= 0.25 * (item.candidate.titled != candidate.titled)
        if item.candidate.list_depth != candidate.list_depth:
            score -= 3 if item.candidate.list_depth and candidate.list_depth else 0.5
        yield score - 0.01 * (len(stack) - n), n, False
    for n, item in enumerate(stack):
        # The book's first chapter had no heading of its own, or this one is punctuated differently.
        if (
            item.style == PATH
            and not same
            and style[0] != "("
            and "a" not in style[:1]
            and "i" not in style[:1]
        ):
            if value[0] > item.value[0] and (candidate.titled or distinctive or style == "1."):
                headed = n and stack[n - 1].heads(item.value)
                doubt = 1 if candidate.titled or distinctive else 3
                yield _fit(item.value[:1], reading) - doubt, n - bool(headed), False
            break
    if " " in style and not same:  # Article A may follow Article 12
        yield from ((_FIRST, n, False) for n, item in enumerate(stack) if item.style[:-1] == style[:-1])
    keep = _room(stack, candidate, reading)
    if (
        " " in style
        and any(item.style[:-1] == style[:-1] for item in stack[:keep])
        and candidate.prominence >= stack[keep - 1].rank
    ):
        return
    parent = stack[keep - 1] if keep else None
    latest = parse.latest.get(style)
    nested = any(n < keep for n in same)
    if value in ((1,), (0,)):
        score = _FIRST
    elif latest and not nested and _skipped(latest, value) == 0:
        # Numbers may run on through chapters, but a list seldom resumes inside another.
        inside = any(item.style == PATH or item.is_item for item in stack[:keep])
        score = _FIRST + 0.25 if distinctive or (not inside and (style == "1." or candidate.titled)) else -1
    elif distinctive or (candidate.titled and (not latest or candidate.prominence)):
        score = 0.5
    else:
        score = -0.5 if not parse.latest.keys() - {""} else -1.5 if value == (2,) else -3
    if parent and parent.candidate.list_depth and candidate.list_depth and not distinctive:
        score += 0.5 if candidate.list_depth > parent.candidate.list_depth else -3
    elif nested:
        lesser = candidate.introduced or (
            parent and parent.rank + parent.candidate.titled > candidate.prominence + candidate.titled
        )
        score -= 6 if distinctive else 0.5 if lesser else 1.5 if parent and parent.style != style else 2.25
    yield score, keep, True


def _path_moves(parse: _Parse, candidate: Candidate, reading: Reading) -> Iterator[_Move]:
    stack, value = parse.stack, reading.value
    paths = [n for n, item in enumerate(stack) if item.style == PATH]
    if paths:
        ancestors = [n for n in paths if _is_prefix(stack[n].value, value)]
        if ancestors:
            keep = ancestors[-1] + 1
        else:
            keep = paths[0]
            former = [n for n in range(keep) if stack[n].heads(stack[paths[0]].value)]
            if former and not any(item.heads(value) for item in stack[:keep]):
                keep = former[-1]  # a chapter without a heading
        yield _fit(stack[paths[-1]].value, reading), _past_subheadings(stack, keep, candidate), False
        return
    latest = parse.latest.get(PATH)
    heads = [n for n, item in enumerate(stack) if item.heads(value)] if len(value) > 1 else []
    for n in heads:
        before = latest if latest and latest[0] == value[0] and latest < value else value[:1]
        score = _fit(before, reading) - 0.01 * (len(stack) - n)
        yield score, _past_subheadings(stack, n + 1, candidate), False
    if not heads:
        opening = 1.5 if all(part <= 1 for part in value[1:]) else 0
        score = max(_fit(latest, reading) - 0.75, opening - 1.5) if latest else opening
        yield score, _room(stack, candidate, reading), False


def _is_prefix(head: tuple[int, ...], path: tuple[int, ...]) -> bool:
    return len(head) < len(path) and path[: len(head)] == head


def _past_subheadings(stack: _Stack, keep: int, candidate: Candidate) -> int:
    """Unnumbered headings may group the rules of one parent."""
    groups = any(item.style == PATH for item in stack[keep:]) or _is_right_below(stack[-1], candidate)
    while groups and keep < len(stack) and not stack[keep].style and stack[keep].rank > candidate.prominence:
        keep += 1
    return keep
