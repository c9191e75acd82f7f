"""The tree while it is still made of lines, and the mending that needs the whole of it in view."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from importing.documents.outline.labels import HUNDREDS, PATH, Label, Reading
from importing.documents.outline.prose import could_be_title, ends_sentence
from importing.documents.outline.sequence import Start
from importing.documents.readers.lines import Line

_PART_LENGTH = 2_000  # characters in each part of a book that has neither numbers, headings nor pages


@dataclass(eq=False)
class Draft:
    lines: list[Line]  # the first holds its label or heading, if it has one
    label: Label | None = None
    reading: Reading | None = None
    rank: float = 0  # its prominence; above 0 for any unnumbered heading
    titled: bool = False
    name: str = ""  # stands in for a heading that the book does not print
    children: list["Draft"] = field(default_factory=list)

    @property
    def style(self) -> str:
        return self.reading.style if self.reading else ""

    @property
    def is_heading(self) -> bool:
        return not self.label and self.rank > 0

    @property
    def is_item(self) -> bool:
        return bool(self.label and not self.label.word and self.style not in (PATH, HUNDREDS))

    @property
    def length(self) -> int:
        return sum(len(line.text) for draft in each([self]) for line in draft.lines)


def each(drafts: Iterable[Draft]) -> Iterator[Draft]:
    for draft in drafts:
        yield draft
        yield from each(draft.children)


def assemble(lines: list[Line], starts: list[Start], pictures: set[int | None]) -> list[Draft]:
    pending = [start for start in reversed(starts) if lines[start.candidate.line].page not in pictures]
    drafts: dict[int | None, Draft] = {}
    roots = [current := Draft([])]
    for n, line in enumerate(lines):
        if line.page in pictures:
            if not current.name or current.lines[0].page != line.page:
                roots.append(current := Draft([], name=f"Page {line.page}"))
        elif pending and pending[-1].candidate.line == n:
            start = pending.pop()
            current = drafts[n] = _started(start)
            parent = drafts.get(start.parent)
            (parent.children if parent else roots).append(current)
        elif current.name:
            roots.append(current := Draft([]))
        current.lines.append(line)
    return roots if roots[0].lines else roots[1:]


def _started(start: Start) -> Draft:
    candidate = start.candidate
    if start.reading:
        return Draft([], candidate.label, start.reading, candidate.prominence, candidate.titled)
    return Draft([], rank=candidate.heading, titled=True)


def lift_closing_text(draft: Draft) -> None:
    """Where the format marks lists, text after a list's end is its parent's, not its last item's."""
    for child in draft.children:
        lift_closing_text(child)
    last = draft.children[-1] if draft.children else None
    if last and last.is_item and not last.titled:
        depth = last.lines[0].list_depth
        end = next((n for n, line in enumerate(last.lines) if line.list_depth < depth), len(last.lines))
        draft.lines += last.lines[end:]
        del last.lines[end:]


def name_chapters(roots: list[Draft]) -> None:
    """A heading whose rules all start "13." is chapter 13, though the page leaves the number out."""
    chapters = {}
    for draft in each(roots):
        numbered = [child for child in draft.children if child.label]
        heads = {re.split(r"\W", child.label.number)[0] for child in numbered if child.label}
        if draft.is_heading and len(heads) == 1 and all(child.style == PATH for child in numbered):
            chapters[draft] = heads.pop()
    taken = Counter([*chapters.values(), *(d.label.number for d in each(roots) if d.label and not d.is_item)])
    headed = {
        d.label.number for d in each(roots) if d.label and any(c.style == PATH for c in each(d.children))
    }
    for draft, number in chapters.items():
        if len(chapters) > 1 and taken[number] == 1 and number.isdigit() and number not in headed:
            draft.reading = Reading(PATH, (int(number),))
            draft.label = Label("", number, "", True, 0, (draft.reading,))


def flatten_steps(roots: list[Draft]) -> None:
    """In a book of headings, a numbered list is a list of steps within a section, not a set of rules."""
    lists: dict[Draft, list[Draft]] = {}

    def visit(draft: Draft) -> None:
        items = [child for child in draft.children if child.is_item]
        holds_rules = any(d.label and not d.is_item for d in each(items))
        is_headed = sum(
            item.titled and (len(item.lines) > 1 or bool(item.children)) for item in items
        ) * 2 > len(items)
        if items and not holds_rules and not is_headed:
            lists[draft] = items
        for child in draft.children:
            if not child.label:
                visit(child)

    for root in roots:
        if not root.label:
            visit(root)
    if sum(item.length for items in lists.values() for item in items) * 2 > sum(
        root.length for root in roots
    ):
        lists.clear()
    # So is the odd "1." in a book that spells out the whole number of every rule.
    paths = [draft for draft in each(roots) if draft.style == PATH]
    counted = {draft: items for draft in paths if (items := [c for c in draft.children if c.style == "1."])}
    if len(counted) * 100 < len(paths):
        lists |= counted
    for draft, items in lists.items():
        steps, kept = set(items), list[Draft]()
        for child in draft.children:
            if child in steps:
                _dissolve(child, kept[-1] if kept else draft, kept)
            else:
                kept.append(child)
        draft.children = kept


def _dissolve(item: Draft, into: Draft, kept: list[Draft]) -> None:
    first = replace(item.lines[0], starts_block=True, lead="")
    into.lines += [first, *item.lines[1:]]
    for child in item.children:
        if child.label:
            _dissolve(child, kept[-1] if kept else into, kept)
        else:
            kept.append(child)


def fold_empty_headings(drafts: list[Draft], parent: Draft | None = None) -> list[Draft]:
    """A heading over nothing is a caption, and stays with the text before it."""
    kept: list[Draft] = []
    for draft in drafts:
        draft.children = fold_empty_headings(draft.children, draft)
        before = kept[-1] if kept else parent
        first = draft.lines[0]
        is_bare = draft.is_heading and len(draft.lines) == 1 and not draft.children
        if is_bare and before and not (first.heading or first.bookmark or first.figures):
            while before is not parent and before.children:
                before = before.children[-1]
            before.lines.append(replace(draft.lines[0], starts_block=True))
        else:
            kept.append(draft)
    return kept


def unwrap(roots: list[Draft], spared: list[Draft]) -> list[Draft]:
    """The book's title stands over everything, but is no level of its outline."""
    total = sum(root.length for root in roots)
    for n, root in enumerate(roots):
        is_cover = (
            n == 0 and root.lines[0].page == 1 and sum(bool(child.label) for child in root.children) > 2
        )
        if (
            root.is_heading
            and root not in spared
            and root.children
            and (is_cover or root.length > 0.75 * total)
        ):
            peers = [other for other in roots if other is not root and other.rank == root.rank]
            if any(other.children or other.lines[0].heading for other in peers):
                break
            children, root.children = root.children, []
            roots = [*roots[: n + 1], *children, *roots[n + 1 :]]
            return roots if root.lines[0].heading else unwrap(roots, spared)  # a cover has type of many sizes
    return roots


def split_unheaded(roots: list[Draft]) -> list[Draft]:
    """Text under no heading is cited by its page, or failing that by its part."""
    if len(roots) == 1 and not roots[0].label and not roots[0].children:
        pieces = _by_page(roots[0]) if roots[0].lines[0].page else _by_length(roots[0])
        return roots if roots[0].is_heading and len(pieces) == 1 else pieces
    split = []
    for root in roots:
        if root.label or root.is_heading or root.name:
            split.append(root)
        else:
            pages = _by_page(root)
            split += pages if len(pages) > 1 or split else [Draft(root.lines, name="Preamble")]
    return split


def _by_page(draft: Draft) -> list[Draft]:
    return [
        Draft(list(lines), name=f"Page {page}")
        for page, lines in groupby(draft.lines, lambda line: line.page)
    ]


def _by_length(draft: Draft) -> list[Draft]:
    parts: list[list[Line]] = [[]]
    length = 0
    for line in draft.lines:
        if length > _PART_LENGTH and ends_sentence(parts[-1][-1].text) and not line.text[0].islower():
            parts.append([])
            length = 0
        parts[-1].append(line)
        length += len(line.text)
    return [Draft(lines, name=f"Part {n}") for n, lines in enumerate(parts, 1)]


def picture_pages(lines: list[Line], starts: list[Start]) -> set[int | None]:
    """Pages of captions before the first rule and after the last, such as a cover or a chart of signals."""
    rules = [
        s.candidate.line for s in starts if s.reading and (s.candidate.titled or s.reading.style == PATH)
    ]
    if len(rules) < 20 or rules[-1] - rules[0] < len(lines) / 2:
        return set()
    before = [list(group) for _, group in groupby(lines[: rules[0] + 1], lambda line: line.page)][:-1]
    after = [list(group) for _, group in groupby(lines[rules[-1] :], lambda line: line.page)][1:]
    return {page[0].page for page in (*filter(_is_picture, before), *takewhile(_is_picture, reversed(after)))}


def _is_picture(page: list[Line]) -> bool:
    if sum(len(line.figures) for line in page) >= max(3, len(page) / 3):
        return True
    sentences = (line for line in page if len(line.text) > 60 or line.text.endswith(".") or _wraps(line))
    prose = sum(len(line.text) for line in sentences if not line.text.isupper())
    captions = sum(could_be_title(line.text, 40) for line in page)
    return prose <= 0.35 * sum(len(line.text) for line in page) and (captions >= 3 or len(page) <= 3)


def _wraps(line: Line) -> bool:
    return not line.short and line.text[0].islower() and line.text.count(" ") >= 4
