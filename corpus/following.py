"""What is costly to work out for a large game stays in memory, and follows the feed of changes."""

import threading
from abc import ABC, abstractmethod
from collections import OrderedDict, defaultdict
from collections.abc import Hashable, Mapping
from typing import Any, Self

from corpus.models import ChangeEvent

Changes = Mapping[str, set[int]]  # by kind, the ids of the public items that were added, changed or deleted

MOST_CHANGES = 500  # After more, it is worked out afresh.
MOST_KEPT = 96

_kept: OrderedDict[Hashable, Any] = OrderedDict()
_keeping = threading.Lock()


class Follower(ABC):
    """Threads take turns to update one, and may read it meanwhile."""

    def __init__(self, game_id: int) -> None:
        self.game_id = game_id
        self._seen: tuple[Any, ...] | None = None  # the last event, with its time, as a restore reuses ids
        self._updating = threading.Lock()

    @classmethod
    def of(cls, game_id: int, *context: Any, key: Hashable = None) -> Self:
        """Up to date. `context` is passed to `update`, and `key` tells apart several of one game."""
        with _keeping:
            follower = _kept[cls, game_id, key] = _kept.pop((cls, game_id, key), None) or cls(game_id)
            if len(_kept) > MOST_KEPT:
                _kept.popitem(last=False)
        with follower._updating:
            latest, changes = follower._news()
            follower._seen = None  # in case the update fails
            follower.update(changes, *context)
            follower._seen = latest
        return follower

    @abstractmethod
    def update(self, changes: Changes | None, *context: Any) -> None:
        """With None, from the beginning."""

    def _news(self) -> tuple[tuple[Any, ...] | None, Changes | None]:
        events = ChangeEvent.objects.filter(game=self.game_id).values_list("pk", "at", "kind", "object_id")
        since = list(events.filter(pk__gte=self._seen[0])[: MOST_CHANGES + 1]) if self._seen else []
        if not since or since[0] != self._seen or len(since) > MOST_CHANGES:
            return events.last(), None
        changes = defaultdict(set)
        for *_, kind, pk in since[1:]:
            changes[kind].add(pk)
        return since[-1], changes
