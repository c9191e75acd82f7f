"""The emphasis and links of an imported ruling. They lie beside its plain text, found by their words.

So search, quotations and the API see no markup, and a rewording loses only the phrases that it changes.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from typing_extensions import TypedDict  # Pydantic refuses the standard one before Python 3.12.

Part = Literal["question", "answer"]
Style = Literal["strong", "em", "link"]


class Phrase(TypedDict):
    part: Part
    words: str
    nth: int  # which occurrence of the words
    style: Style
    address: str  # of a link, as its file has it


def phrase_at(text: str, start: int, end: int, part: Part, style: Style, address: str = "") -> Phrase:
    words = text[start:end]
    return Phrase(part=part, words=words, nth=_starts(words, text).index(start), style=style, address=address)


def located(phrases: Iterable[Phrase], part: Part, text: str) -> Iterator[tuple[int, int, Phrase]]:
    for phrase in phrases:
        starts = _starts(phrase["words"], text) if phrase["part"] == part else []
        if 0 <= phrase["nth"] < len(starts):
            yield starts[phrase["nth"]], starts[phrase["nth"]] + len(phrase["words"]), phrase


def labels_by_address(phrases: Iterable[Phrase]) -> dict[str, str]:
    labels: dict[str, str] = {}
    for phrase in phrases:
        if phrase["style"] == "link":
            labels.setdefault(phrase["address"], phrase["words"])
    return labels


def _starts(words: str, text: str) -> list[int]:
    """Whole words come first, so that a new “there” does not take the place of “here”."""
    starts = [found.start() for found in re.finditer(f"(?={re.escape(words)})", text)] if words else []
    return sorted(starts, key=lambda at: text[at - 1 : at].isalnum() or text[at + len(words) :][:1].isalnum())
