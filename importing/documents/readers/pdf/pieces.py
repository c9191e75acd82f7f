"""Joins words into pieces of lines, stopping at every gap that might part two columns or cells."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import TypeVar

from importing.documents.readers.pdf.fonts import BULLET, is_bullet
from importing.documents.readers.pdf.geometry import Box, Piece, Span, Word
from importing.documents.readers.pdf.glyphs import SPACE
from importing.documents.readers.runs import raised

S = TypeVar("S", bound=Span)

# A list mark or a rule's number. A bare number is not one: it may as well be a table's cell.
MARKER = re.compile(
    r"[•*–—①-⑳❶-➓-]|§? ?\(?(\d{1,4}[a-z]{0,2}|[A-Za-z]{1,2}|[ivxl]+|[IVXL]+)[.)]|(\(\w{1,4}\))+|\[[a-z]\]"
    r"|[A-Z]{0,3}\d*(\.\w{1,4}){1,6}\.?(\(\w{1,4}\))*|§ ?\d\S*|[QA]\d*:"
)
_WORD_GAP = 0.75  # ems; any narrower gap is a space
_STRETCHED_GAP = 2.5  # ems; justified lines stretch their spaces up to this
_TAB_GAP = 8.0  # ems, between a marker and its text


def rows_of(spans: Iterable[S]) -> list[list[S]]:
    """Grouped by baseline from the top down, each row from left to right."""
    rows: list[list[S]] = []
    for span in sorted(spans, key=lambda span: span.base):
        if rows and span.level_with(rows[-1][0]):
            rows[-1].append(span)
        else:
            rows.append([span])
    return [sorted(row, key=lambda span: span.left) for row in rows]


def make_pieces(words: list[Word], marks: Sequence[Box] = ()) -> list[Piece]:
    """`marks` are the page's small drawings, some of which are bullets."""
    runs = _with_badges(_with_drop_caps(_runs(words)), marks)
    wholes = {id(whole): (whole, run) for run in runs for whole in [_outline(run)]}
    spans = sorted((whole for whole, _ in wholes.values()), key=lambda span: span.base)
    bases = [span.base for span in spans]
    pieces = []
    for row in rows_of(spans):
        lines = [list(wholes[id(row[0])][1])]
        for before, span in pairwise(row):
            run = wholes[id(span)][1]
            near = spans[
                bisect_left(bases, span.base - 5 * span.size) : bisect_right(bases, span.base + 5 * span.size)
            ]
            if _continues(lines[-1], run, before, span, near):
                lines[-1] += run
            else:
                lines.append(list(run))
        pieces += [_piece(line, marks) for line in lines]
    return pieces


def join(row: Sequence[Piece]) -> Piece:
    """Pieces of one row as one line."""
    if len(row) == 1:
        return row[0]
    first, main = row[0], max(row, key=lambda piece: len(piece.text))
    bold, italic = all(piece.bold for piece in row), all(piece.italic for piece in row)
    opening = list(takewhile(lambda piece: piece.bold or piece.italic, row))
    lead = [piece.text for piece in opening] + [piece.lead for piece in row[len(opening) :][:1]]
    return Piece(
        " ".join(piece.text for piece in row),
        *(first.left, max(piece.right for piece in row), main.base, main.size, first.order, bold, italic),
        angle=first.angle,
        colour=first.colour if all(piece.colour == first.colour for piece in row) else None,
        role=first.role if all(piece.role == first.role for piece in row) else "",
        lead="" if bold or italic else " ".join(lead).strip(),
        last=row[-1].last,
    )


def cell_text(lines: Iterable[Span]) -> str:
    """The lines of a cell as one. A word parted at a hyphen keeps the hyphen."""
    text = ""
    for line in lines:
        text += line.text if not text or re.search(r"[^\W\d]-$", text) else f" {line.text}"
    return text


def _runs(words: list[Word]) -> list[list[Word]]:
    """Words drawn one after the other and close together, with their superscripts and subscripts."""
    runs: list[list[Word]] = []
    for word in words:
        if runs:
            last = runs[-1][-1]
            small, large = (last.size, word.size) if last.size < word.size else (word.size, last.size)
            reach = 0.55 * large if large < 2.2 * small else 0.3 * small
            gap = word.left - last.right
            if abs(word.base - last.base) < reach and -0.5 * large < gap < _WORD_GAP * small:
                runs[-1].append(word)
                continue
        runs.append([word])
    return runs


def _outline(run: list[Word]) -> Span:
    is_even = len({(word.size, word.base) for word in run}) == 1
    main = run[0] if is_even else max(run, key=lambda word: word.size * min(len(word.text), 3))
    return Span(run[0].text, run[0].left, run[-1].right, main.base, main.size, run[0].order)


def _with_drop_caps(runs: list[list[Word]]) -> list[list[Word]]:
    """Puts a large initial back at the start of the first of the lines beside it."""
    for run in list(runs):
        cap = run[0]
        if len(cap.text) > 2 or not re.fullmatch(r"[“\"‘]?[^\W\d]", cap.text) or not cap.text.isupper():
            continue
        beside = [
            other if other is not run else run[1:]
            for other in runs
            for word in (other if other is not run else run[1:])[:1]
            if cap.size > 1.8 * word.size
            and -0.3 * cap.size < word.left - cap.right < 1.2 * word.size
            and cap.top < word.base < cap.base + 0.5 * word.size
        ]
        first = min(beside, key=lambda other: other[0].base, default=None)
        if first is None or first[0].base > cap.base - 0.5 * first[0].size:
            continue
        word = first[0]
        # "A" and "I" may be whole words, which the file then follows with a space.
        alone = cap.text in "AI" and word.spaced and word.order == cap.order + 1
        word.text = cap.text + " " * alone + word.text
        for other in beside:
            other[0].left = cap.left
        del run[0]
        runs = [other for other in runs if other]
    return runs


def _with_badges(runs: list[list[Word]], marks: Sequence[Box]) -> list[list[Word]]:
    """Puts a step's number, printed on a disc or a shield, at the start of the first line beside it."""
    for run in (
        [run for run in runs if len(run) == 1 and re.fullmatch(r"\d\d?", run[0].text)] if marks else ()
    ):
        number = run[0]
        badge = next((m for m in marks if m.holds(*number.box.centre) and m.height > number.size), None)
        beside = [
            other
            for other in (runs if badge else ())
            if badge and len(other) > 1 and -3 < other[0].left - badge.right < 1.5 * other[0].size
            if badge.top < other[0].base < badge.bottom + 0.3 * other[0].size
        ]
        first = min(beside, key=lambda other: other[0].base, default=None)
        if first and first[0].text[0].isupper():
            word = first[0]
            first.insert(0, replace(word, text=f"{number.text}.", left=number.left, right=number.right))
            word.spaced = True
            runs = [other for other in runs if other is not run]
    return runs


def _continues(line: list[Word], run: list[Word], before: Span, span: Span, near: list[Span]) -> bool:
    size = min(before.size, span.size)
    gap = (span.left - before.right) / size
    in_turn = run[0].order == line[-1].order + 1
    if gap < -1:
        return False
    if gap < 0.5 or (gap < _WORD_GAP and not _starts_column(before, span, near)):
        return True
    if len(line) <= 2 and gap < _TAB_GAP:
        opening = "".join(word.text for word in line)
        if is_bullet(opening, line[0].font):
            return in_turn or gap < 3
        if (
            (MARKER.fullmatch(opening) or all(MARKER.fullmatch(word.text) for word in line))
            and (in_turn or gap < 4)
            and any(re.search(r"[^\W\d]|^\(\d+\)$", word.text) for word in run)
        ):
            return True
    return in_turn and gap < _STRETCHED_GAP and not _starts_column(before, span, near)


def _starts_column(before: Span, span: Span, near: list[Span]) -> bool:
    """Whether the gap before `span` goes on through the lines above or below, with text lined up along it."""
    inside = span.left - min(0.6 * span.size, (span.left - before.right) / 2)
    crossing = [other.base for other in near if other.left < inside < other.right]
    top = max((base for base in crossing if base < span.base), default=-1e9)
    bottom = min((base for base in crossing if base > span.base), default=1e9)
    clear = [other for other in near if top < other.base < bottom and not other.level_with(span)]
    slack = 0.14 * span.size
    lined_up = [
        other
        for other in clear
        if min(abs(other.left - span.left), abs(other.left + other.right - span.left - span.right) / 2)
        < slack
        or (other.left > inside and other.width < 6 * other.size and abs(other.right - span.right) < slack)
    ]
    return len(lined_up) >= 2


def _piece(words: list[Word], marks: Sequence[Box]) -> Piece:
    sizes: dict[float, float] = defaultdict(float)
    for word in words:
        sizes[word.size] += len(word.text.strip(". ")) or 0.1
    size = max(sizes, key=sizes.__getitem__)
    base = next(word.base for word in words if word.size == size)
    first, left = words[0], words[0].left
    parts = [first.text]
    for before, word in pairwise(words):
        apart = word.spaced or word.left - before.right > SPACE * min(word.size, before.size)
        parts.append(" " + word.text if apart else word.text)
    if len(sizes) > 1:
        _mark_raised(words, parts, size, base)
    if len(words) > 1 and is_bullet(first.text, first.font) and words[1].text != first.text:
        parts[:2] = BULLET, " " + parts[1].lstrip()
    elif dot := _drawn_bullet(first, marks):
        parts[0], left = f"{BULLET} {parts[0]}", dot.left
    piece = Piece("".join(parts), left, words[-1].right, base, size, first.order, last=words[-1].order)
    piece.angle = first.angle
    if len({word.colour for word in words}) == 1:
        piece.colour = first.colour
    if first.role and all(word.role == first.role for word in words):
        piece.role = first.role
    if len(sizes) > 1:
        piece.size = _size_of_capitals(words) or size
    if any(word.bold or word.italic for word in words):
        _mark_emphasis(piece, words, parts)
    return piece


def _size_of_capitals(words: list[Word]) -> float:
    """In a line of small capitals most letters are smaller than the type that it is set in. Else 0."""
    initials = [
        (initial, rest)
        for initial, rest in pairwise(words)
        if initial.text[-1].isupper() and 1.1 < initial.size / rest.size < 1.5 and not rest.spaced
        if initial.font == rest.font and abs(initial.base - rest.base) < 0.5
    ]
    in_one_font = initials and all(w.font == initials[0][0].font for w in words if w.text.isalpha())
    return initials[0][0].size if in_one_font else 0


def _mark_raised(words: list[Word], parts: list[str], size: float, base: float) -> None:
    """Keeps a raised number from running into the one before it: 10² and 5 1/4, never 102 and 51/4."""
    for at, word in enumerate(words):
        if at == 0 or word.size > 0.85 * size or word.base > base - 0.15 * size:
            continue
        if re.match(r"\d+ ?[/⁄] ?\d", "".join(parts[at : at + 3]).lstrip()):
            if parts[at - 1][-1].isdigit():
                parts[at] = " " + word.text
        elif re.fullmatch(r"[+-]?\d[\d,]*", word.text):
            parts[at] = raised(parts[at])


def _mark_emphasis(piece: Piece, words: list[Word], parts: list[str]) -> None:
    lettered = [word for word in words if any(map(str.isalnum, word.text))] or words
    if parts[0] == BULLET and lettered[0] is words[0]:
        del lettered[0]
    piece.bold = all(word.bold for word in lettered)
    piece.italic = all(word.italic for word in lettered)
    opening = list(takewhile(lambda word: word.bold or word.italic, lettered))
    if piece.bold or piece.italic or not opening:
        return
    if piece.text[0].islower() and not MARKER.fullmatch(parts[0]):
        return  # a stressed word in mid-sentence
    end = words.index(opening[-1]) + 1
    while end < len(words) and words[end] not in lettered and (words[end].bold or words[end].italic):
        end += 1
    piece.lead = "".join(parts[:end])


def _drawn_bullet(first: Word, marks: Sequence[Box]) -> Box | None:
    """Browsers draw a list's bullets as shapes."""
    if not marks:
        return None
    size = first.size
    place = Box(
        first.left - 2 * size, first.base - 0.6 * size, first.left - 0.3 * size, first.base - 0.1 * size
    )
    return next(
        (
            mark
            for mark in marks
            if 0.2 < mark.height / size < 0.55
            and 0.5 < mark.width / mark.height < 2
            and place.holds(*mark.centre)
        ),
        None,
    )
