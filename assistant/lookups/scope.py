"""What a read is about: one game, on one day, for one reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from assistant.lookups.links import Links
from corpus.actors import Actor
from corpus.dates import parse_day, today
from corpus.models import Book, Edition, Game
from corpus.models.disclosure import sees_ahead
from corpus.naming import find_book, find_game
from rulings.in_force import RulesInForce, has_undisclosed, public_rules


@dataclass(frozen=True)
class Scope:
    """Make one for each request: it keeps what it has read."""

    game: Game
    day: date
    reader: Actor = None
    book: Book | None = None  # this book alone
    in_play: tuple[Book, ...] | None = None  # the core books and these; None if the reader has not said
    origin: str = ""  # "https://host", to make links absolute where no public URL is set

    @cached_property
    def rules(self) -> RulesInForce:
        """Of all the game's books."""
        if self.is_anonymous:
            return public_rules(self.game, self.day)
        return RulesInForce(self.game, self.day, self.reader)

    @property
    def is_anonymous(self) -> bool:
        return self.reader is None or not self.reader.is_authenticated

    @cached_property
    def editions(self) -> list[Edition]:
        """Those in force, of the books that the read is about."""
        return [edition for edition in self.rules.editions if self.includes(edition.book)]

    @cached_property
    def links(self) -> Links:
        return Links(self.game, self.origin, None if self.day == today() else self.day)

    def includes(self, book: Book) -> bool:
        if self.book:
            return book == self.book
        return self.in_play is None or not book.is_optional or book in self.in_play

    @cached_property
    def sees_undisclosed(self) -> bool:
        """The only way in which two readers of a game see different things."""
        is_member = not self.is_anonymous and sees_ahead(self.game, self.reader)
        return is_member and (self.day > today() or has_undisclosed(self.game))

    @property
    def cache_key(self) -> str:
        """Differs whenever the same read could give another result."""
        books = "all" if self.in_play is None else "+".join(sorted(str(book.pk) for book in self.in_play))
        parts = [
            self.game.pk,
            self.game.stamp,
            self.day,
            today(),
            self.book and self.book.pk,
            books,
            self.links.root,
            *["undisclosed"] * self.sees_undisclosed,
        ]
        return ":".join(map(str, parts))


def open_scope(
    game: str | Game | None = None,
    *,
    reader: Actor = None,
    as_of: str | date | None = None,
    book: str | None = None,
    books: Sequence[str] | None = None,
    origin: str = "",
) -> Scope:
    """From what a caller typed. A game that the reader may not see is not found."""
    found = find_game(game.slug if isinstance(game, Game) else game, reader)
    day = parse_day(as_of, "as_of") if as_of and isinstance(as_of, str) else as_of or today()
    assert isinstance(day, date)
    in_play = None if books is None else tuple(find_book(found, name) for name in books)
    return Scope(found, day, reader, find_book(found, book, reader) if book else None, in_play, origin)
