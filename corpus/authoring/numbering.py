"""Automatic numbers. A rule's is its parent's and its own count, in the style of its list marker."""

from collections import Counter
from dataclasses import dataclass

from django.utils.text import slugify

from corpus.authoring.blocks import Block, ManuscriptError
from corpus.authoring.inline import without_markup
from corpus.numerals import from_letters, to_letters

# How each marker joins its count to the parent's number.
STYLES = {"1.": "{}.{}", "a.": "{}{}", ".a": "{}.{}", "(a)": "{}({})", "(1)": "{}({})"}


@dataclass(frozen=True)
class Number:
    ref: str
    label: str


def style_of(marker: str) -> str:
    is_lettered = any(map(str.isalpha, marker))
    if marker.startswith("("):
        return "(a)" if is_lettered else "(1)"
    return "1." if not is_lettered else ".a" if marker.startswith(".") else "a."


def count_of(token: str, style: str) -> int | None:
    """The count that "12" or "m" stands for, if the style writes its counts that way."""
    if "a" in style:
        is_letters = token.isascii() and token.isalpha() and token.islower() and len(token) < 3
        return from_letters(token) if is_letters else None
    return int(token) if token.isascii() and token.isdecimal() and len(token) < 7 else None


class Numberer:
    """Give it the blocks in order."""

    def __init__(self) -> None:
        self.numbers: dict[Block, Number] = {}
        self._taken: dict[str, Block] = {}
        self._counts = Counter[tuple[str, str]]()

    def stem(self, block: Block) -> str:
        """The number that its own begins with. An unnumbered heading is passed over."""
        above = block.parent
        while above and above.unnumbered:
            above = above.parent
        return self.numbers[above].ref if above else ""

    def propose(self, block: Block) -> Number:
        if block.fixed_ref:
            return Number(block.fixed_ref, "" if block.unnumbered else block.fixed_ref)
        if block.unnumbered:
            ref = slug = slugify(without_markup(block.title), allow_unicode=True)[:200] or "section"
            copy = 1
            while ref in self._taken:
                copy += 1
                ref = f"{slug}-{copy}"
            return Number(ref, "")
        style, stem, count = style_of(block.marker), self.stem(block), self._count(block)
        token = to_letters(count) if "a" in style else str(count)
        ref = STYLES[style].format(stem, token) if stem else token
        return Number(ref, f"({token})" if style.startswith("(") else ref)

    def number(self, block: Block) -> Number:
        number = self.propose(block)
        if other := self._taken.get(number.ref):
            raise ManuscriptError(
                block.line,
                f"this rule and the one on line {other.line + 1} would both be {number.ref}. "
                "Give one of them a number of its own, with {ref=…}.",
            )
        if not block.fixed_ref and not block.unnumbered:
            self._counts[self._series(block)] = self._count(block)
        self._taken[number.ref], self.numbers[block] = block, number
        return number

    def _series(self, block: Block) -> tuple[str, str]:
        return self.stem(block), style_of(block.marker)

    def _count(self, block: Block) -> int:
        start = count_of(block.start, style_of(block.marker)) if block.start else 1
        if start is None:
            raise ManuscriptError(
                block.line, "{from=…} takes a number in a numbered list, and a letter in a lettered one."
            )
        return max(self._counts[self._series(block)] + 1, start)
