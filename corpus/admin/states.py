"""Where a dated item stands today, in the words that every list of the admin uses."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import Literal

from django.utils.formats import date_format
from django.utils.html import format_html

from corpus.admin.pages import Tone, badge
from corpus.dates import today
from corpus.models import Book, Edition
from corpus.timeline import periods_of

Name = Literal["Upcoming", "In force", "Ending", "Past", "Hidden"]
_TONES: dict[Name, Tone] = {"Upcoming": "info", "In force": "good", "Ending": "warning"}


@dataclass(frozen=True)
class State:
    name: Name
    detail: str = ""  # reads on from the name

    def __str__(self) -> str:
        return f"{self.name} {self.detail}".strip()

    @property
    def html(self) -> str:
        named = badge(self.name, _TONES.get(self.name, "plain"))
        return format_html('<span>{} <span class="rs-note">{}</span></span>', named, self.detail)


DRAFT = State("Hidden", "as a draft")


def state_of(start: date | None, end: date | None = None, *, known_from: date | None = None) -> State:
    """Of what is published, and holds from `start` until `end`. Readers know of it from `known_from`."""
    start, now = start or date.min, today()
    if end and end <= start:
        return State("Past", "without ever being in force")
    if start > now:
        if known_from is None or known_from <= now:
            return State("Upcoming", f"on {date_format(start)}")
        until = "then" if known_from >= start else date_format(known_from)
        return State("Upcoming", f"on {date_format(start)}, hidden until {until}")
    if end:
        return (
            State("Past", f"since {date_format(end)}")
            if end <= now
            else State("Ending", f"on {date_format(end)}")
        )
    return State("In force", f"since {date_format(start)}" if start > date.min else "")


def edition_states(books: Iterable[Book]) -> dict[int, State]:
    """By id, for the published editions. The others are `DRAFT`."""
    by_book = defaultdict(list)
    for edition in reversed(Edition.objects.filter(book__in=set(books)).published().newest_first()):
        by_book[edition.book_id].append(edition)
    return {
        period.edition.pk: state_of(period.start, None if period.end == date.max else period.end)
        for editions in by_book.values()
        for period in periods_of(editions)
    }
