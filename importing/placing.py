"""Which book and edition an imported file is. Where that would be a guess, the import is refused."""

import hashlib
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from corpus.errors import Conflict, InvalidInput
from corpus.matching.lineages import shares_text
from corpus.models import Book, Edition, Game
from corpus.naming import display_name, matching_book, matching_editions, slug_for
from corpus.rows import Row
from corpus.tree import tree_of
from importing.options import Options, Upload

MAX_LABEL = 200

_EDITION_MARK = re.compile(
    r"\b(?:(?:19|20)\d\d(?:[-–/]\d{2,4})*(?: edition)?|v(?:ersion)? ?\d+(?:\.\d+)*)\b", re.I
)


@dataclass
class Place:
    book: Book  # unsaved if it is new
    label: str
    existing: Edition | None  # to correct in place
    editions: list[Edition]  # all of the book's


def already_imported(game: Game | None, options: Options, source: Upload) -> Edition | None:
    """The edition that these very bytes made, unless the options ask for another."""
    if game is None:
        return None
    digest = hashlib.sha256(source.data).hexdigest()
    same = list(Edition.objects.filter(book__game=game, source=digest).select_related("book").newest_first())
    if options.book:
        same = [edition for edition in same if matching_book([edition.book], options.book)]
    if options.edition:
        same = matching_editions(same, options.edition)
    return same[0] if same else None


def place_edition(
    game: Game | None, options: Options, source: Upload, rows: Sequence[Row], title: str
) -> Place:
    book = _book(game, options, title)
    editions = list(book.editions.all()) if book.pk else []
    label = options.edition.strip() or PurePath(source.name).stem or source.name
    if len(label) > MAX_LABEL:
        raise InvalidInput(f"An edition's label may have {MAX_LABEL} characters. Give a shorter --edition.")
    existing = next(iter(matching_editions(editions, label)), None)
    written = [
        tree for tree in map(tree_of, sorted(editions, key=lambda one: one.position)[-3:]) if tree.rules
    ]
    if written and not options.book and not any(shares_text(rows, tree) for tree in reversed(written)):
        raise Conflict(
            f"{source.name} shares almost no text with {book.name}, so it may be an expansion or another "
            "game. To add it as a book of its own, give --book NAME. "
            f"If it is a new edition, give --book {book.slug}."
            + (
                " This game is the demo: for one of your own, give another --game."
                if book.game.is_demo
                else ""
            )
        )
    if existing and not options.edition:
        raise Conflict(
            f"{book.name} has an edition “{existing.label}” already, from a different file. "
            f"To correct that edition in place, give --edition '{existing.label}'. "
            "For a new edition, give --edition a new label."
        )
    if existing and existing.is_public and options.draft:
        raise Conflict(f"{existing} is published, so a draft cannot replace it. Give --edition a new label.")
    return Place(book, existing.label if existing else label, existing, editions)


def _book(game: Game | None, options: Options, title: str) -> Book:
    books = list(game.books.all()) if game else []
    if not options.book:
        return (
            books[0] if books else Book(slug="rules", name=_book_name(title), is_default=True)
        )  # The default sorts first.
    slug = slug_for(options.book, "book")
    if found := matching_book(books, options.book) or matching_book(books, slug):
        return found
    if not books or {"core", "base"} & set(slug.split("-")):
        kind = Book.Kind.CORE
    else:
        kind = Book.Kind.TOURNAMENT if "tournament" in slug else Book.Kind.EXPANSION
    return Book(
        slug=slug, name=display_name(options.book), kind=options.book_kind or kind, is_default=not books
    )


def _book_name(title: str) -> str:
    """A book outlives its editions, so its name takes no season or version from the title page."""
    name = " ".join(_EDITION_MARK.sub(" ", title).split()).strip(" ,:-–—()")
    if not 0 < len(name) <= 80:
        return "Rules"
    return string.capwords(name) if name.isupper() and len(name) > 4 else name
