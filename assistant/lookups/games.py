"""Games, their books and the books' editions."""

import datetime
from typing import Literal

from django.db.models import Exists, OuterRef, QuerySet
from pydantic import BaseModel, Field

from assistant.lookups.links import Links
from assistant.lookups.scope import Scope
from corpus import models
from corpus.actors import Actor
from corpus.dates import today
from corpus.errors import NotFound
from corpus.naming import matching_editions
from rulings.models import Erratum, Ruling

BookKind = Literal["core", "expansion", "tournament"]
Content = Literal["rules", "rulings", "errata", "cards", "terms", "legality", "patch_notes", "editions"]


class Edition(BaseModel):
    book: str
    label: str
    slug: str
    effective_date: datetime.date | None = Field(description="Null if it has always been in force.")
    state: Literal["past", "in_force", "upcoming"]
    source_name: str
    source_sha256: str | None
    url: str


class Book(BaseModel):
    slug: str
    name: str
    kind: BookKind
    language: str = Field(description="A code such as en or de.")
    optional: bool
    priority: int
    edition: str | None = Field(description="The label of the edition in force.")
    editions: list[Edition] = Field(description="The newest first.")


class Game(BaseModel):
    slug: str
    name: str
    description: str
    attribution: str
    attribution_url: str
    piece_name: str
    piece_name_plural: str
    is_demo: bool
    url: str


def list_games(reader: Actor = None, origin: str = "") -> list[Game]:
    """Real games before the demo. Unlisted ones show only to their members."""
    return [
        describe_game(game, origin)
        for game in models.Game.objects.listed_for(reader).order_by("is_demo", "name")
    ]


def describe_game(game: models.Game, origin: str = "") -> Game:
    return Game(
        url=Links(game, origin).home(),
        **{name: getattr(game, name) for name in Game.model_fields if name != "url"},
    )


def contents(games: QuerySet[models.Game]) -> set[Content]:
    """The kinds of published data that any of these games has. "editions" means several of one book."""
    editions = models.Edition.objects.published().filter(book__game__in=games)
    kinds: dict[Content, QuerySet] = {
        "rules": editions,
        "rulings": Ruling.objects.published().filter(game__in=games),
        "errata": Erratum.objects.published().filter(game__in=games),
        "cards": models.Card.objects.filter(game__in=games),
        "terms": models.Term.objects.filter(game__in=games).exclude(edition__status="draft"),
        "legality": models.Legality.objects.filter(game__in=games),
        "patch_notes": models.PatchNote.objects.filter(game__in=games),
        "editions": editions.filter(
            Exists(models.Edition.objects.published().filter(book=OuterRef("book"), pk__gt=OuterRef("pk")))
        ),
    }
    found = games.values(**{f"has_{kind}": Exists(rows) for kind, rows in kinds.items()}).first() or {}
    return {kind for kind in kinds if found.get(f"has_{kind}")}


def contents_of(scope: Scope) -> set[Content]:
    return scope.rules.kept("contents", lambda: contents(models.Game.objects.filter(pk=scope.game.pk)))


def published_editions(scope: Scope) -> list[models.Edition]:
    """Of the scope's books, the newest first."""

    def read() -> list[models.Edition]:
        editions = models.Edition.objects.published().readable_by(scope.reader).filter(book__game=scope.game)
        return list(editions.select_related("book").defer("report", "manuscript").newest_first())

    return [edition for edition in scope.rules.kept("editions", read) if scope.includes(edition.book)]


def find_editions(scope: Scope, typed: str) -> list[models.Edition]:
    """The edition of that label in each of the scope's books that has one."""
    editions = published_editions(scope)
    if found := matching_editions(editions, typed):
        return found
    raise NotFound(
        f"There is no edition “{typed[:80]}”.", list(dict.fromkeys(one.label for one in editions))[:10]
    )


def list_books(scope: Scope) -> list[Book]:
    """Those with a published edition, the default book first."""
    by_book: dict[models.Book, list[Edition]] = {}
    for edition in published_editions(scope):
        by_book.setdefault(edition.book, []).append(describe_edition(scope, edition))
    return [
        Book.model_validate(
            {
                **{name: getattr(book, name) for name in ("slug", "name", "kind", "language", "priority")},
                "optional": book.is_optional,
                "edition": next((one.label for one in by_book[book] if one.state == "in_force"), None),
                "editions": by_book[book],
            }
        )
        for book in sorted(by_book, key=lambda book: (not book.is_default, -book.priority, book.slug))
    ]


def describe_edition(scope: Scope, edition: models.Edition) -> Edition:
    upcoming = (edition.effective_date or min(today(), scope.day)) > scope.day
    return Edition(
        book=edition.book.slug,
        label=edition.label,
        slug=edition.slug,
        effective_date=edition.effective_date,
        state="in_force" if edition in scope.rules.editions else "upcoming" if upcoming else "past",
        source_name=edition.source_name,
        source_sha256=edition.source_id,
        url=scope.links.edition(edition),
    )
