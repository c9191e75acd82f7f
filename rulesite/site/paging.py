"""Numbered pages of a long list."""

from dataclasses import dataclass

from assistant.lookups.paging import Window
from rulesite.site.visits import Visit

_LAST = 1_000_000


@dataclass(frozen=True)
class Pager:
    window: Window
    count: int

    @property
    def number(self) -> int:
        return self.window.offset // self.window.limit + 1

    @property
    def pages(self) -> int:
        return max(-(-self.count // self.window.limit), 1)

    @property
    def previous(self) -> int:
        """0 on the first page. From beyond the end it leads back to the last."""
        return min(self.number - 1, self.pages)

    @property
    def next(self) -> int:
        return self.number + 1 if self.number < self.pages else 0


def number_in(visit: Visit, name: str) -> int:
    """0 for anything but a whole number of a sensible size."""
    typed = visit.param(name)
    return int(typed) if typed.isdecimal() and len(typed) < 19 else 0


def window_of(visit: Visit, size: int) -> Window:
    return Window((min(max(number_in(visit, "page"), 1), _LAST) - 1) * size, size)
