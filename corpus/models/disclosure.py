"""Until its day, only a game's members know of a ruling, erratum, patch note or announcement dated ahead."""

from collections.abc import Callable
from datetime import date

from django.db.models import Q

from corpus.actors import Actor, is_unrestricted
from corpus.dates import today
from corpus.models.games import Game


def sees_ahead(game: Game, reader: Actor) -> bool:
    return is_unrestricted(reader) or Game.objects.managed_by(reader).filter(pk=game.pk).exists()


def disclosed_day(game: Game, day: date, reader: Actor) -> date:
    """`day`, or today for a reader who cannot look that far."""
    return day if day <= today() or sees_ahead(game, reader) else today()


def as_disclosed(holds_on: Callable[[date], Q], day: date, reader: Actor) -> Q:
    """`disclosed_day` as a filter, for the rows of any game."""
    if day <= today():
        return holds_on(day)
    member = Q(game__in=Game.objects.managed_by(reader).values("pk"))
    return (member & holds_on(day)) | (~member & holds_on(today()))
