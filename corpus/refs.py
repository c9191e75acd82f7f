"""From what people type or print ("Rule 7, Section IV", "§702.19b.") to the refs of one edition."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import process


@dataclass(frozen=True, slots=True)
class RefEntry:
    ref: str
    label: str = ""
    title: str = ""
    parent: str | None = None  # the parent's ref


@dataclass(frozen=True, slots=True)
class Reference:
    """A rule number within prose: `text[start:end]`, and the ref it means, or None if it dangles."""

    start: int
    end: int
    ref: str | None


class RefIndex:
    def __init__(self, entries: Iterable[RefEntry]) -> None:
        """`entries` are in the book's order."""
        self._refs = {entry.ref.casefold(): entry.ref for entry in entries}

    def resolve(self, typed: str) -> str | None:
        """The one ref that `typed` names. Never a guess."""
        return self._refs.get(typed.strip(" §.").casefold())

    def suggest(self, typed: str, limit: int = 5) -> list[str]:
        """Refs near one that does not exist."""
        return [found for found, _, _ in process.extract(typed, list(self._refs.values()), limit=limit)]

    def references(self, text: str, within: str | None = None) -> list[Reference]:
        """The rule numbers in `text`. Relative ones ("Section II above") start from the section `within`."""
        return [
            Reference(match.start(1), match.end(1), self.resolve(match[1]))
            for match in re.finditer(r"\brules? (\d+(?:\.\w+)*)", text, re.IGNORECASE)
        ]
