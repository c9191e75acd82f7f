"""From what someone types to a game, book or edition."""

from collections.abc import Iterable

from django.utils.text import slugify
from rapidfuzz import fuzz, process

from corpus.actors import Actor
from corpus.errors import Ambiguous, Choice, InvalidInput, NotFound
from corpus.folding import fold, name_key
from corpus.models import Book, Edition, Game
from corpus.models.disclosure import sees_ahead

MAX_SLUG = 80


def slug_for(typed: str, what: str) -> str:
    slug = slugify(typed.replace("/", " ").replace(".", " "), allow_unicode=True)
    if not slug or len(typed) > MAX_SLUG:
        raise InvalidInput(f"A {what}'s name needs a letter or digit, and at most {MAX_SLUG} characters.")
    return slug


def display_name(typed: str) -> str:
    """A name typed in full is kept. A slug gets spaces and capitals, and initials get all capitals."""
    if typed != typed.lower():
        return typed.strip()
    words = typed.replace("_", " ").replace("-", " ").split()
    if len(words) == 1 and (len(typed) == 3 or not set(typed) & set("aeiouy")):
        return typed.upper()
    return " ".join(words).capitalize()


def near(typed: str, names: Iterable[str], limit: int = 5) -> list[str]:
    matches = process.extract(
        typed[:200], sorted(set(names)), scorer=fuzz.WRatio, processor=fold, limit=limit, score_cutoff=60
    )
    return [name for name, _, _ in matches]


def find_game(typed: str | None, reader: Actor) -> Game:
    """With no name, the only game. The demo, and a game that has only drafts, give way to a real one."""
    if typed and (game := Game.objects.readable_by(reader).filter(slug=typed.replace("\0", "")).first()):
        return game
    listed = list(Game.objects.listed_for(reader))
    if typed:
        found = [game for game in listed if name_key(typed) in (name_key(game.slug), name_key(game.name))]
        if not found:
            slugs = [game.slug for game in listed]
            raise NotFound(f"There is no game called “{typed[:80]}”.", near(typed, slugs) or slugs[:5])
    else:
        found = [game for game in listed if not game.is_demo] or listed
        if len(found) > 1:
            unready = Game.objects.filter(books__editions__status="draft").exclude(
                books__editions__status="published"
            )
            found = [game for game in found if game not in unready] or found
        if not found:
            raise NotFound(
                "This site has no games yet. Import a rulebook with: rulesite ingest FILE --game NAME"
            )
    if len(found) > 1:
        raise Ambiguous("Which game?", [Choice("game", game.slug, game.name) for game in found])
    return found[0]


def matching_book(books: Iterable[Book], typed: str) -> Book | None:
    """By slug, or else by name."""
    books = list(books)
    found = [book for book in books if book.slug == typed] or [
        book for book in books if name_key(typed) in (name_key(book.slug), name_key(book.name))
    ]
    return found[0] if found else None


def find_book(game: Game, typed: str, reader: Actor = None) -> Book:
    """Among the books that have a published edition, and for a member also those that are only drafts."""
    books = list(game.books.filter(editions__status=Edition.Status.PUBLISHED).distinct())
    if book := matching_book(books, typed):
        return book
    if sees_ahead(game, reader) and (book := matching_book(game.books.all(), typed)):
        return book
    raise NotFound(f"{game.name} has no book called “{typed[:80]}”.", [book.slug for book in books])


def matching_editions(editions: Iterable[Edition], typed: str) -> list[Edition]:
    """By label or slug."""
    editions = list(editions)
    return (
        [edition for edition in editions if edition.slug == typed]
        or [edition for edition in editions if edition.label == typed]
        or [edition for edition in editions if fold(edition.label) == fold(typed)]
    )
