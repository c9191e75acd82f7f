"""A rule's figures, and the pictures of figures, icons and cards that readers may be shown."""

from datetime import date

from django.core.cache import cache
from pydantic import BaseModel, Field

from assistant.lookups.scope import Scope
from corpus.errors import NotFound
from corpus.models import Edition, Picture, Section
from corpus.models.disclosure import disclosed_day
from corpus.pictures import SMALL_SIDE, read_upload
from corpus.tree import Rule, tree_of


class Figure(BaseModel):
    url: str = Field(description="Of a WebP picture.")
    caption: str
    description: str = Field(description="What it shows, if an editor or the file has said.")
    page: int | None
    width: int = Field(description="In pixels.")
    height: int


def describe_figures(scope: Scope, edition: Edition, rule: Rule) -> list[Figure]:
    return [
        Figure(
            url=scope.links.figure(edition, figure["picture"]),
            caption=figure["caption"],
            description=figure["description"],
            page=figure["page"],
            width=size[0],
            height=size[1],
        )
        for figure in rule.figures
        if (size := tree_of(edition).picture_sizes.get(figure["picture"]))
    ]


def figure_picture(scope: Scope, edition: Edition, digest: str) -> bytes:
    """Only while one of the edition's sections has it."""
    if digest not in tree_of(edition).picture_sizes:
        raise NotFound("There is no such figure.")
    return _data(scope, digest)


def picture_at(scope: Scope, url: str) -> bytes:
    """Of a `Figure` that was described in this scope."""
    return _data(scope, url.rpartition("/")[2].removesuffix(".webp"))


def icon_picture(scope: Scope, digest: str) -> bytes:
    """An icon that only drafts use is as hidden as they are."""
    symbol = scope.game.symbols.filter(picture=digest).first()
    if symbol is None:
        raise NotFound("There is no such icon.")
    users = Section.objects.filter(edition__book__game=scope.game, text__contains=symbol.code)
    if not users.filter(edition__status=Edition.Status.PUBLISHED).exists() and users.exists():
        raise NotFound("There is no such icon.")
    return _data(scope, digest)


def card_picture(scope: Scope, digest: str, *, small: bool = False) -> bytes:
    """Only while a card shows it. Its address has no day, so members get those of all days."""
    day = disclosed_day(scope.game, date.max, scope.reader)
    if not scope.game.cards.readable_by(scope.reader).known_on(day).showing(digest).exists():
        raise NotFound("There is no such picture.")
    if not small:
        return _data(scope, digest)
    key = f"small-picture:{scope.game.pk}:{digest}"
    if (data := cache.get(key)) is None:
        data = read_upload("The picture", _data(scope, digest), SMALL_SIDE).data
        cache.set(key, data, 24 * 3600)
    return data


def _data(scope: Scope, digest: str) -> bytes:
    data = Picture.objects.filter(game=scope.game, digest=digest).values_list("data", flat=True).first()
    if data is None:
        raise NotFound("There is no such picture.")
    return bytes(data)
