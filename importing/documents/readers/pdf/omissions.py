"""Notices words that are missing from the middle of a sentence."""

from collections.abc import Iterator
from itertools import groupby

from importing.documents.readers.pdf.blocks import ENDS_SENTENCE
from importing.documents.readers.pdf.geometry import Doubt, Sheet, Word, around
from importing.documents.readers.pdf.pieces import MARKER
from importing.documents.readers.pdf.visibility import INVISIBLE, STRUCK

_HOLE = 0.85  # ems; the room of the shortest word and its spaces
_WIDEST_HOLE = 10.0
_STRETCH = 2.5  # times the spaces beside it, which in a justified line are all alike
_FATES = {STRUCK: "is struck through", INVISIBLE: "is in the file but cannot be seen"}


def omissions(words: list[Word], reasons: dict[int, str], page: int) -> Iterator[Doubt]:
    """Words that were left out of a sentence which goes on without them."""
    for reason, group in groupby(words, lambda word: reasons.get(word.order)):
        gone = list(group)
        text = " ".join(word.text for word in gone)
        if reason not in _FATES or not any(map(str.isalnum, text)) or MARKER.fullmatch(text):
            continue
        before = words[gone[0].order - 1] if gone[0].order else None
        after = words[gone[-1].order + 1] if gone[-1].order + 1 < len(words) else None
        begun = before and _reads_on(before, gone[0]) and not ENDS_SENTENCE.search(before.text)
        goes_on = after and _reads_on(gone[-1], after) and not ENDS_SENTENCE.search(text)
        neighbour = before if begun else after if goes_on else None
        if neighbour and neighbour.order not in reasons:
            shown = text if len(text) <= 60 else f"{text[:60]}…"
            quoted = f"“{shown}”" if reason == STRUCK else f"Text beside “{neighbour.text}”"
            yield Doubt(neighbour.place, f"{quoted} on page {page} {_FATES[reason]}, and was left out.")


def _reads_on(word: Word, following: Word) -> bool:
    if word.angle != following.angle or abs(word.size - following.size) > 0.2 * word.size:
        return False
    if word.level_with(following):
        return -0.2 < (following.left - word.right) / word.size < _HOLE
    return 0.8 < (following.base - word.base) / word.size < 1.7 and following.left < word.left


def holes(words: list[Word], sheet: Sheet) -> Iterator[Doubt]:
    """Gaps in a line where a word would fit, and the sentence runs on across them."""
    for at in range(1, len(words) - 2):
        before, after = words[at], words[at + 1]
        gap = (after.left - before.right) / after.size
        if not _HOLE < gap < _WIDEST_HOLE or not before.level_with(after) or before.angle != after.angle:
            continue
        pairs = (words[at - 1], before), (after, words[at + 2])
        spaces = [(b.left - a.right) / b.size for a, b in pairs if a.level_with(b)]
        if not spaces or gap < _STRETCH * max(spaces) or not _is_in_sentence(words, at):
            continue
        place = around((before.place, after.place))
        in_table = any(piece.rows and piece.place.holds(*place.centre) for piece in sheet.pieces)
        if not in_table and not _is_gutter(before, after, words):
            yield Doubt(
                before.place,
                f"There is a gap between “{before.text}” and “{after.text}” on page {sheet.number}. "
                "A word or a symbol may be missing.",
            )


def _is_in_sentence(words: list[Word], at: int) -> bool:
    """Whether the gap after this word is no tab after a number, a heading or a name."""
    before, after = words[at], words[at + 1]
    line = [word for word in words[max(at - 5, 0) : at + 7] if word.level_with(before)]
    is_prose = sum(word.text.islower() for word in line) >= 3
    is_tab = (
        MARKER.fullmatch(before.text)
        or MARKER.fullmatch(after.text)
        or before.text.endswith(":")
        or before.bold != after.bold
    )
    is_opening = not words[at - 1].level_with(before) and not after.text.islower()
    return is_prose and not is_tab and not is_opening and any(map(str.isalnum, before.text))


def _is_gutter(before: Word, after: Word, words: list[Word]) -> bool:
    """Whether the lines above and below have a gap there too, or text that starts at the same place."""
    middle = (before.right + after.left) / 2
    near = [word for word in words if 0.5 < abs(word.base - after.base) / after.size < 8]
    next_lines = [word for word in near if abs(word.base - after.base) < 2.6 * after.size]
    if any(word.left - 0.3 * word.size < middle < word.right + 0.3 * word.size for word in next_lines):
        return False
    return any(word.left > middle for word in next_lines) or any(abs(w.left - after.left) < 0.5 for w in near)
