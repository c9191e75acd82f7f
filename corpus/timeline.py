"""When each of a book's editions is in force."""

from dataclasses import dataclass
from datetime import date, timedelta

from corpus.models import Book, Edition


@dataclass(frozen=True)
class Period:
    edition: Edition
    start: date
    end: date  # the first day on which the next edition holds, or `date.max`

    def nearest(self, day: date) -> date:
        """`day` if the edition is in force then, or else its first or last day."""
        if day >= self.end > self.start:
            return self.end - timedelta(days=1)
        return day if self.start <= day < self.end else self.start


def periods(book: Book) -> list[Period]:
    """Of the published editions, from the earliest. One replaced on its first day has `start == end`."""
    return periods_of(list(book.editions.published().newest_first())[::-1])


def periods_of(editions: list[Edition]) -> list[Period]:
    """`editions` are all of one book's published ones, from the earliest."""
    starts = [edition.effective_date or date.min for edition in editions]
    return [Period(*period) for period in zip(editions, starts, [*starts[1:], date.max], strict=False)]


def predecessor(edition: Edition) -> Edition | None:
    """The published edition that this one replaces, or would replace if it were published."""
    earlier = [other for other in edition.book.editions.published() if other.position < edition.position]
    return max(earlier, key=lambda other: other.position, default=None)
