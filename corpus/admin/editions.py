"""Where each edition stands today, as the admin's pages name it."""

from typing import Literal

from corpus.dates import today
from corpus.models import Edition
from corpus.models.books import EditionQuerySet

Standing = Literal["in force", "upcoming", "draft", "past"]
STANDINGS: list[Standing] = ["in force", "upcoming", "draft", "past"]


def standings(editions: EditionQuerySet) -> dict[Edition, Standing]:
    """Those in force first, the default book's before the others. `editions` must hold whole books."""
    found: dict[Edition, Standing] = {}
    current: set[int] = set()
    for edition in editions.select_related("book").defer("report", "manuscript").newest_first():
        if not edition.is_public:
            found[edition] = "draft"
        elif edition.effective_date and edition.effective_date > today():
            found[edition] = "upcoming"
        else:
            found[edition] = "past" if edition.book_id in current else "in force"
            current.add(edition.book_id)

    def rank(edition: Edition) -> tuple[int, bool, int]:
        return STANDINGS.index(found[edition]), not edition.book.is_default, -edition.book.priority

    return {edition: found[edition] for edition in sorted(found, key=rank)}
