"""How a game's stats are shown."""

from collections.abc import Iterable

from django.db import transaction

from corpus.actions.items import save_item
from corpus.actors import Actor
from corpus.models import Stat


@transaction.atomic
def save_stats(stats: Iterable[Stat], *, by: Actor) -> None:
    for stat in stats:
        save_item(stat, by=by)
