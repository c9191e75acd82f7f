"""The places that a candidate could take among the open sections, and how well it fits each."""

from collections.abc import Iterator
from typing import NamedTuple

from importing.documents.outline.candidates import Candidate
from importing.documents.outline.labels import HUNDREDS, LETTERED, PATH, Reading
from importing.documents.outline.weights import Closing, Heading, Opening, Step


class Open:
    """A section that has begun and not yet ended."""

    __slots__ = ("candidate", "is_item", "is_lone_item", "key", "rank", "style", "value")

    def __init__(self, reading: Reading, candidate: Candidate, starts_list: bool) -> None:
        self.style, self.value = reading
        self.candidate = candidate
        self.rank = candidate.prominence if self.style else candidate.heading
        # A mere list item holds no rules or chapters.
        self.is_item = bool(self.style) and not candidate.titled and not _is_distinctive(self.style)
        self.is_lone_item = starts_list and self.is_item
        self.key = self.style, self.value, self.rank

    def heads(self, path: tuple[int, ...]) -> bool:
        if not self.style or self.style[0] in "([" or self.style == PATH:
            return False
        return path[0] == self.value[0] + LETTERED * ("A" in self.style)


Stack = tuple[Open, ...]
Latest = dict[str, tuple[int, ...]]  # the last number of each style, open or not


class Move(NamedTuple):
    score: float
    keep: int  # how many open sections stay open
    starts_list: bool = False


def skipped(before: tuple[int, ...], after: tuple[int, ...]) -> int | None:
    """How many numbers are missing between two, or None if `after` does not come after."""
    if after <= before:
        return None
    level = next((n for n, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), len(before))
    step = after[level] - (before[level] if level < len(before) else 0)
    return max(step - 1, 0) + sum(max(value - 1, 0) for value in after[level + 1 :])


def closing_score(stack: Stack, keep: int) -> float:
    if keep >= len(stack):
        return 0
    over_nothing = not stack[-1].style and stack[-1].candidate.hollow
    lone_items = sum([item.is_lone_item for item in stack[keep:]])
    return Closing.LIST_OF_ONE * lone_items + Closing.HEADING_OVER_NOTHING * over_nothing


def heading_moves(stack: Stack, candidate: Candidate) -> Iterator[Move]:
    keep = _outranking(stack, max(candidate.heading, candidate.ends))
    if candidate.bookmark:
        yield Move(0, _as_bookmarked(stack, candidate, keep))
        return
    yield Move(Heading.EMPTIES_A_RULE * (keep < len(stack) and _empties(stack[-1], candidate)), keep)
    # It may also be a subheading or a mere caption inside a rule, which only the numbers after it can tell.
    inside = max((n + 1 for n, item in enumerate(stack) if item.style), default=0)
    if keep < inside:
        inside += _outranking(stack[inside:], candidate.heading)
        yield Move(Heading.INSIDE_A_RULE + closing_score(stack, keep), inside)
        for n in range(keep + 1, inside):
            if not stack[n].style and stack[n].rank == candidate.heading:
                yield Move(Heading.BESIDE_ITS_LIKE, n)


def _as_bookmarked(stack: Stack, candidate: Candidate, keep: int) -> int:
    """The bookmarks settle what the type leaves open. Some files list all their headings at one level."""
    levels = [(n, item) for n, item in enumerate(stack) if item.candidate.bookmark]
    for n, item in levels:
        if item.candidate.bookmark < candidate.bookmark and item.rank >= candidate.heading:
            keep = max(keep, n + 1)
    deeper = (n for n, item in levels if item.candidate.bookmark > candidate.bookmark)
    return min(keep, next(deeper, keep))


def _empties(rule: Open, heading: Candidate) -> bool:
    above = rule.candidate
    is_right_below = above.label is not None and above.titled and above.line + 1 == heading.line
    return is_right_below and (heading.heading <= rule.rank or heading.heading < 1)


def _outranking(stack: Stack, rank: float) -> int:
    """How many open sections stay open above a heading of this rank."""
    return max((n + 1 for n, item in enumerate(stack) if item.rank > rank), default=0)


def numbered_moves(stack: Stack, latest: Latest, candidate: Candidate, reading: Reading) -> Iterator[Move]:
    if reading.style == PATH:
        yield from _path_moves(stack, latest.get(PATH), candidate, reading)
        return
    same = [n for n, item in enumerate(stack) if item.style == reading.style]
    for n in same:
        yield Move(_as_next_item(stack[n], candidate, reading) + Step.EACH_LEVEL_UP * (len(stack) - n), n)
    # "Article A" may follow "Article 12", but does not stand inside it.
    namesakes = [
        n for n, item in enumerate(stack) if " " in item.style and item.style[:-1] == reading.style[:-1]
    ]
    if not same:
        yield from _as_chapter_among_rules(stack, candidate, reading)
        yield from (Move(Opening.FIRST, n) for n in namesakes)
    keep = _room(stack, candidate, reading)
    if not (namesakes and namesakes[0] < keep and candidate.prominence >= stack[keep - 1].rank):
        above, nested = stack[:keep], bool(same) and same[0] < keep
        # Numbers run on into a new chapter, and not from a list that is still open.
        score = _as_first_item(above, latest, candidate, reading, may_run_on=not same)
        yield Move(score + _nesting_score(above, candidate, reading, nested), keep, starts_list=True)


def _is_distinctive(style: str) -> bool:
    return style in (PATH, HUNDREDS) or " " in style


def _fit(before: tuple[int, ...], reading: Reading) -> float:
    if LETTERED < reading.value[0] < before[0]:
        return Step.ANOTHER_TOPIC
    missing = skipped(before, reading.value)
    if missing is None:
        return Step.REPEATED if before == reading.value else Step.BACKWARD
    if missing == 0:
        return Step.NEXT
    if _is_distinctive(reading.style):
        return next(
            (score for most, score in Step.DISTINCTIVE_GAPS if missing <= most), Step.DISTINCTIVE_LEAP
        )
    return next((score for most, score in Step.PLAIN_GAPS if missing <= most), Step.PLAIN_LEAP)


def _as_next_item(item: Open, candidate: Candidate, reading: Reading) -> float:
    before = item.candidate
    score = _fit(item.value, reading)
    if reading.value == (1,):
        score = max(score, Step.SECOND_LIST)
    if before.titled and candidate.titled and reading.value > item.value:
        score = max(score, Step.TITLED_AND_LATER)
    if abs(item.rank - candidate.prominence) >= 1 and (before.titled or candidate.titled):
        score += Step.OTHER_TYPE
    if before.titled != candidate.titled:
        score += Step.ONLY_ONE_TITLED
    if before.list_depth != candidate.list_depth:
        score += (
            Step.OTHER_LIST_DEPTH if before.list_depth and candidate.list_depth else Step.ONLY_ONE_IN_LIST
        )
    return score


def _as_chapter_among_rules(stack: Stack, candidate: Candidate, reading: Reading) -> Iterator[Move]:
    """The book's first chapter had no heading of its own, or this one is punctuated differently."""
    n = next((n for n, item in enumerate(stack) if item.style == PATH), None)
    if n is None or reading.style[0] in "(ai" or reading.value[0] <= stack[n].value[0]:
        return
    fit = _fit(stack[n].value[:1], reading)
    keep = n - bool(n and stack[n - 1].heads(stack[n].value))
    if candidate.titled or _is_distinctive(reading.style):
        yield Move(fit + Step.CHAPTER_AMONG_RULES, keep)
    elif reading.style == "1.":
        yield Move(fit + Step.UNTITLED_CHAPTER_AMONG_RULES, keep)


def _as_first_item(
    above: Stack, latest: Latest, candidate: Candidate, reading: Reading, may_run_on: bool
) -> float:
    style, value = reading
    last = latest.get(style)
    if value in ((1,), (0,)):
        return Opening.FIRST
    if last and may_run_on and skipped(last, value) == 0:
        is_inside = any(item.style == PATH or item.is_item for item in above)
        runs_on = _is_distinctive(style) or (not is_inside and (style == "1." or candidate.titled))
        return Opening.RUNS_ON if runs_on else Opening.RESUMES_INSIDE_ANOTHER
    if _is_distinctive(style) or (candidate.titled and (not last or candidate.prominence)):
        return Opening.MIDWAY_BUT_DISTINCT
    if not any(latest):
        return Opening.MIDWAY_AS_THE_BOOKS_FIRST
    return Opening.AT_TWO if value == (2,) else Opening.MIDWAY


def _nesting_score(above: Stack, candidate: Candidate, reading: Reading, nested: bool) -> float:
    if not above:
        return 0
    parent = above[-1]
    if _is_distinctive(reading.style):
        return Opening.NESTED_DISTINCTIVE * nested
    if parent.candidate.list_depth and candidate.list_depth:
        is_deeper = candidate.list_depth > parent.candidate.list_depth
        return Opening.DEEPER_LIST if is_deeper else Opening.NO_DEEPER_LIST
    if not nested:
        return 0
    if (
        candidate.introduced
        or parent.rank + parent.candidate.titled > candidate.prominence + candidate.titled
    ):
        return Opening.NESTED_LESSER
    return Opening.NESTED_DIRECTLY if parent.style == reading.style else Opening.NESTED_AT_A_REMOVE


def _room(stack: Stack, candidate: Candidate, reading: Reading) -> int:
    """How many open sections can hold a new list that starts with this candidate."""
    if candidate.label and candidate.label.is_appendix:
        return int(len(stack) == 1 and _is_right_below(stack[0], candidate))
    keep, is_weighty = len(stack), _is_distinctive(reading.style)
    while keep and _ends(stack[keep - 1], candidate, is_weighty):
        keep -= 1
    return keep


def _ends(item: Open, candidate: Candidate, is_weighty: bool) -> bool:
    """Whether a list that starts with the candidate is too important to stand inside the item."""
    is_larger = candidate.prominence > item.rank + 1
    if item.style:
        is_greater_title = candidate.titled and is_larger and (item.is_item or is_weighty or item.rank > 0)
        return is_greater_title or (is_weighty and item.is_item)
    if _is_right_below(item, candidate):
        return is_larger
    is_heading_by_wording = item.rank < 1
    return (is_weighty or candidate.titled) and (is_heading_by_wording or candidate.prominence >= item.rank)


def _is_right_below(heading: Open, candidate: Candidate) -> bool:
    return not heading.style and heading.candidate.line + 1 == candidate.line


def _path_moves(
    stack: Stack, last: tuple[int, ...] | None, candidate: Candidate, reading: Reading
) -> Iterator[Move]:
    value = reading.value
    if paths := [n for n, item in enumerate(stack) if item.style == PATH]:
        keep = _among_paths(stack, paths, value)
        yield Move(_fit(stack[paths[-1]].value, reading), _past_subheadings(stack, keep, candidate))
        return
    heads = [n for n, item in enumerate(stack) if item.heads(value)] if len(value) > 1 else []
    for n in heads:
        before = last if last and last[0] == value[0] and last < value else value[:1]
        score = _fit(before, reading) + Step.EACH_LEVEL_UP * (len(stack) - n)
        yield Move(score, _past_subheadings(stack, n + 1, candidate))
    if not heads:
        score = Opening.FIRST_PATH if all(part <= 1 for part in value[1:]) else Opening.LATER_PATH
        if last:
            score = max(_fit(last, reading) + Opening.PATH_RUNS_ON, score + Opening.PATH_STARTS_AGAIN)
        yield Move(score, _room(stack, candidate, reading))


def _among_paths(stack: Stack, paths: list[int], value: tuple[int, ...]) -> int:
    if ancestors := [n for n in paths if _is_prefix(stack[n].value, value)]:
        return ancestors[-1] + 1
    keep = paths[0]
    former = [n for n in range(keep) if stack[n].heads(stack[keep].value)]
    is_unheaded_chapter = former and not any(item.heads(value) for item in stack[:keep])
    return former[-1] if is_unheaded_chapter else keep


def _is_prefix(head: tuple[int, ...], path: tuple[int, ...]) -> bool:
    return len(head) < len(path) and path[: len(head)] == head


def _past_subheadings(stack: Stack, keep: int, candidate: Candidate) -> int:
    """Unnumbered headings may group the rules of one parent."""
    groups = any(item.style == PATH for item in stack[keep:]) or _is_right_below(stack[-1], candidate)
    while groups and keep < len(stack) and not stack[keep].style and stack[keep].rank > candidate.prominence:
        keep += 1
    return keep
