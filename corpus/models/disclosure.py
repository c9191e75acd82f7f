"""Rulings and errata that are dated in the future are known only to a game's members until their day."""

from collections.abc import Callable
from datetime import date

from django.db.models import Q

from corpus.actors import Actor, is_unrestricted
from corpus.dates import today
from corpus.models.games import Game


def disclosed_until(game: Game, reader: Actor) -> date:
    """The latest date that a ruling or erratum may have for this reader to know of it."""
    is_member = is_unrestricted(reader) or Game.objects.managed_by(reader).filter(pk=game.pk).exists()
    return date.max if is_member else today()


def as_disclosed(holds_on: Callable[[date], Q], day: date, reader: Actor) -> Q:
    """The same rule as a filter, for the rows of any game: other readers cannot look past today."""
    if day <= today():
        return holds_on(day)
    member = Q(game__in=Game.objects.managed_by(reader).values("pk"))
    return (member & holds_on(day)) | (~member & holds_on(today()))
