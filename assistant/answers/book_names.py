"""Finding a book's name beside a rule's number."""

import re
from collections.abc import Sequence

from corpus.models import Book


def split_book(books: Sequence[Book], subject: str) -> tuple[Book | None, str]:
    """From "Tournament Rules 1.2" or "1.2 of the tournament rules", that book and "1.2"."""
    for book in sorted(books, key=lambda one: -len(one.name)):
        names = {book.name, book.slug, book.slug.replace("-", " ")}
        if sum(other.kind == book.kind for other in books) == 1:
            names.add(book.kind)
        name = rf"(?:the )?(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})(?: rules?)?"
        if found := re.fullmatch(rf"{name}[,:]? (.+)|(.+?),? (?:of|in|from) {name}", subject, re.I):
            return book, found[1] or found[2]
    return None, subject
