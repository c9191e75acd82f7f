"""What is wrong with a folder. Readers collect it all, so that one run of `validate` names everything."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from corpus.errors import InvalidInput

_MOST_IN_A_REFUSAL = 20
_LONGEST_LINK = 1000
_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#]+(?:[/?#][^\x00-\x1f]*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Problem:
    """An error stops an import, a warning fails only `validate`, and a note is advice."""

    level: Literal["error", "warning", "note"]
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass
class Problems:
    found: list[Problem] = field(default_factory=list)

    def error(self, place: object, message: str) -> None:
        self.found.append(Problem("error", str(place), message))

    def warn(self, place: object, message: str) -> None:
        self.found.append(Problem("warning", str(place), message))

    def note(self, place: object, message: str) -> None:
        self.found.append(Problem("note", str(place), message))

    def at(self, *levels: str) -> list[Problem]:
        return [problem for problem in self.found if problem.level in levels]

    def check_link(self, place: object, url: str) -> None:
        if len(url) > _LONGEST_LINK:
            self.error(place, f"a link is longer than {_LONGEST_LINK:,} characters.")
        elif url and not _WEB_ADDRESS.fullmatch(url):
            self.error(place, f'the link "{url[:100]}" is unsafe. Use an https:// or http:// address.')

    def check_unique(self, what: str, values: Iterable[tuple[object, str]]) -> None:
        """`values` pairs each place with the value there."""
        first: dict[str, object] = {}
        for place, value in values:
            if value in first:
                self.error(place, f'duplicate {what} "{value}", which {first[value]} has too.')
            first.setdefault(value, place)

    def refuse_errors(self, folder: str) -> None:
        if not (errors := self.at("error")):
            return
        lines = [f"  {error}" for error in errors[:_MOST_IN_A_REFUSAL]]
        if len(errors) > len(lines):
            lines.append(f"  and {len(errors) - len(lines):,} more, which `validate` lists.")
        raise InvalidInput("\n".join([f"Nothing was imported from {folder}. Mend it and try again:", *lines]))
