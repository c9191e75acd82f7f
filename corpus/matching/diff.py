"""The difference between two wordings, word by word."""

import re
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Indel, Prefix

# A symbol such as {T} or [click], a number such as 702.19b or a word such as "can't" changes as a whole.
_TOKEN = re.compile(r"\{[^\s{}]{1,12}\}|\[[^\s\[\]]{1,20}\]|\s+|\w+(?:[.'’]\w+)*|.", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Piece:
    op: Literal["same", "removed", "added"]
    text: str


def word_diff(old: str, new: str) -> list[Piece]:
    """The "same" and "removed" pieces join up to `old`; the "same" and "added" ones to `new`."""
    old_words = [word for word in _TOKEN.finditer(old) if not word[0].isspace()]
    new_words = [word for word in _TOKEN.finditer(new) if not word[0].isspace()]
    # Spaces are left out of the alignment: they would match each other and shred a rewritten phrase.
    alignment = Indel.opcodes([word[0] for word in old_words], [word[0] for word in new_words])
    pieces: list[Piece] = []
    same: list[str] = []
    old_at = new_at = 0
    spans = [
        (old_words[block.a + offset].span(), new_words[block.b + offset].span())
        for block in alignment.as_matching_blocks()
        for offset in range(block.size)
    ]
    for (old_start, old_end), (new_start, new_end) in [*spans, ((len(old),) * 2, (len(new),) * 2)]:
        before, removed, added, after = _trim(old[old_at:old_start], new[new_at:new_start])
        same.append(before)
        if removed or added:
            pieces += [Piece("same", "".join(same)), Piece("removed", removed), Piece("added", added)]
            same = []
        same += [after, old[old_start:old_end]]
        old_at, new_at = old_end, new_end
    return [piece for piece in [*pieces, Piece("same", "".join(same))] if piece.text]


def describe_change(old: str, new: str, length: int) -> str:
    """“old” → “new”, each cut to about `length` characters that include where they first differ."""
    old, new = " ".join(old.split()), " ".join(new.split())
    same = Prefix.similarity(old, new)
    start = 0
    if max(len(old), len(new)) > length and same > length // 2:
        earliest = same - length // 2
        start = old.find(" ", earliest, same) + 1 or earliest
    cut = (
        "…" * bool(start) + one[start : start + length] + "…" * (len(one) > start + length)
        for one in (old, new)
    )
    return ("“{0}” → “{1}”" if old else "“{1}”").format(*cut)


def _trim(old: str, new: str) -> tuple[str, str, str, str]:
    """The space that both start with, what is left of each, and the space that both end with."""
    before = after = ""
    while old and old[0].isspace() and old[0] == new[:1]:
        before, old, new = before + old[0], old[1:], new[1:]
    while old and old[-1].isspace() and old[-1] == new[-1:]:
        after, old, new = old[-1] + after, old[:-1], new[:-1]
    return before, old, new, after
