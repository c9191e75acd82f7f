"""Which book and edition an imported file is. Where that would be a guess, the import is refused."""

import hashlib
import re
import string
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import PurePath

from corpus.errors import Conflict, InvalidInput, Remedy
from corpus.matching.lineages import shares_text
from corpus.models import Book, Edition, Game
from corpus.naming import MAX_SLUG, display_name, matching_book, matching_editions, slug_for
from corpus.rows import Row
from corpus.tree import tree_of
from importing.options import Options, Upload

MAX_LABEL = 200
_MOSTLY = 0.5  # of its text, for a file that names no book to be an edition of another than the main one

_EDITION_MARK = re.compile(
    r"\b(?:(?:19|20)\d\d(?:[-–/]\d{2,4})*(?: edition)?|v(?:ersion)? ?\d+(?:\.\d+)*)\b", re.I
)


@dataclass
class Place:
    book: Book  # unsaved if it is new
    label: str
    existing: Edition | None  # to correct in place
    editions: list[Edition]  # all of the book's

    def in_force_on(self, day: date) -> Edition | None:
        begun = [one for one in self.editions if one.is_public and one.position[0] <= day]
        return max(begun, key=lambda one: one.position, default=None)

    def draft_after(self, earlier: Edition | None) -> Edition | None:
        """The latest import since then that has never been published."""
        since = earlier.pk if earlier else 0
        drafts = [one for one in self.editions if one.pk > since and one.source_id and not one.published_at]
        return max(drafts, key=lambda one: one.pk, default=None)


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


def place_edition(game: Game, options: Options, source: Upload, rows: Sequence[Row], title: str) -> Place:
    book = _book(game, options, title)
    if not options.book and not _continues(book, rows):
        book = _other_book(game, book, source, rows)
    editions = list(book.editions.all()) if book.pk else []
    label = options.edition.strip() or PurePath(source.name).stem or source.name
    if len(label) > MAX_LABEL:
        raise InvalidInput(f"An edition's label may have {MAX_LABEL} characters.", code="long_label")
    existing = next(iter(matching_editions(editions, label)), None)
    if existing and (not options.edition or (existing.is_public and options.draft)):
        raise _label_taken(existing, editions, options)
    return Place(book, existing.label if existing else label, existing, editions)


def continues_a_book(game: Game, rows: Sequence[Row]) -> bool:
    return any(book.editions.exists() and _continues(book, rows, _MOSTLY) for book in game.books.all())


def free_label(label: str, editions: Sequence[Edition]) -> str:
    labels = (label if count == 1 else f"{label} ({count})" for count in range(1, len(editions) + 2))
    return next(one for one in labels if not matching_editions(editions, one))


def _continues(book: Book, rows: Sequence[Row], least: float = 0.0) -> bool:
    """Anything may go on from a book with no text."""
    latest = sorted(book.editions.all(), key=lambda one: one.position)[:-4:-1] if book.pk else []
    written = [tree for tree in map(tree_of, latest) if tree.rules]
    return not written or any(shares_text(rows, tree, least) for tree in written)


def _other_book(game: Game, main: Book, source: Upload, rows: Sequence[Row]) -> Book:
    books = list(game.books.all())
    written = [book for book in books if book != main and book.editions.exclude(sections=None).exists()]
    if len(found := [book for book in written if _continues(book, rows, _MOSTLY)]) == 1:
        return found[0]
    name = display_name(PurePath(source.name).stem[:MAX_SLUG])
    raise Conflict(
        f"{source.name} shares almost no text with {main.name}, so it may be an expansion or another game."
        + " This game is the demo." * game.is_demo,
        code="unrelated_book",
        remedies=[
            *[Remedy(f"Add it as a book of its own, “{name}”", {"book": name})]
            * (not matching_book(books, name)),
            *(Remedy(f"Add it as a new edition of {book}", {"book": book.slug}) for book in books),
            Remedy("Add it to another game", needs="game"),
        ],
    )


def _label_taken(edition: Edition, editions: Sequence[Edition], options: Options) -> Conflict:
    book, free = {"book": edition.book.slug}, free_label(edition.label, editions)
    at_once = {"draft": False} if edition.is_public and options.draft else {}
    seen = ", which readers see at once" * edition.is_public
    return Conflict(
        f"{edition} is published, so a draft cannot replace it."
        if options.edition
        else f"{edition.book} has an edition “{edition.label}” already, from a different file.",
        code="label_taken",
        remedies=[
            Remedy(f"Add it as a new edition, “{free}”", {"edition": free} | book),
            Remedy(f"Correct “{edition.label}” in place{seen}", {"edition": edition.label} | book | at_once),
        ],
    )


def _book(game: Game, options: Options, title: str) -> Book:
    books = list(game.books.all())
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
