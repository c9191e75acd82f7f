"""A ruling ends when its replacement begins, so a change to the one is news of the other."""

from collections.abc import Sequence
from typing import Any

from django.dispatch import receiver

from corpus.changes import announce
from corpus.models import Game
from corpus.signals import content_changed


@receiver(content_changed)
def announce_replaced(game: Game, kind: str, ids: Sequence[int], **kwargs: Any) -> None:
    if kind != "ruling":
        return
    changed = set(ids)
    links = game.rulings.filter(superseded_by__isnull=False).values_list("pk", "superseded_by")
    replaced = game.rulings.in_bulk([pk for pk, replacement in links if replacement in changed])
    # Each announcement comes back here for the next link, and an edited export may close the chain.
    announce(game, [ruling for ruling in replaced.values() if ruling not in ruling.successors])
