"""Refuses a book that has too many lines or sections, before it is read."""

import re

from corpus.errors import InvalidInput
from corpus.limits import MAX_SECTIONS
from importing.limits import MAX_LINES

_OPENS_SECTION = re.compile(
    r"^[ \t]*(?:#{1,6} |(?:[A-Z][a-z]+ )?\d+(?:(?:\.\w+)+\.?|[.):]) +\S|\(?[a-z][.)] )|<[hH][1-6][ >]", re.M
)


def check_text(name: str, text: str) -> None:
    if (count := text.count("\n")) > MAX_LINES:
        raise InvalidInput(
            f"{name} has {count:,} lines, and the limit is {MAX_LINES:,}. Split it into parts."
        )
    if count + text.count("<") >= MAX_SECTIONS:
        check_sections(sum(1 for _ in _OPENS_SECTION.finditer(text)))


def check_sections(count: int) -> None:
    if count > MAX_SECTIONS:
        raise InvalidInput(
            f"The book has about {count:,} sections, and the limit is {MAX_SECTIONS:,}. "
            "Split it into several books."
        )
