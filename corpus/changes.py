"""Making a change known: to caches, to the feed and to the search index."""

from collections.abc import Sequence
from itertools import groupby

from corpus.bulk import insert
from corpus.models import ChangeEvent, Game, Item
from corpus.models.base import new_stamp
from corpus.signals import content_changed

# The kinds of item that give readers something to read.
CONTENT = ("edition", "ruling", "erratum", "card", "term", "legality", "patchnote")


def announce(
    game: Game, items: Sequence[Item], action: str = "changed", *, public: bool | None = None
) -> None:
    """Call inside the transaction that changes `items`, and before deleting them.

    The feed lists only what readers can see. Pass `public=True` for what they could see until now.
    """
    if not items:
        return
    game.stamp = new_stamp()
    changed: dict[str, object] = {"stamp": game.stamp}
    if action != "deleted" and any(item.item_kind() in CONTENT and item.is_public for item in items):
        changed["is_unopened"] = game.is_unopened = False
    Game.objects.filter(pk=game.pk).update(**changed)
    events = [
        ChangeEvent(game_id=game.pk, kind=item.item_kind(), object_id=item.pk, action=action)
        for item in items
        if (item.is_public if public is None else public)
    ]
    insert(ChangeEvent, events)
    for kind, group in groupby(
        sorted(items, key=lambda item: item.item_kind()), lambda item: item.item_kind()
    ):
        content_changed.send(Game, game=game, kind=kind, ids=[item.pk for item in group], action=action)
