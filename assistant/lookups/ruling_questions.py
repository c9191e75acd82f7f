"""The questions of a game's rulings, in memory, since a reader's every keystroke looks through them all."""

from collections.abc import Sequence
from typing import Any

from corpus.following import Changes, Follower
from rulings.models import Ruling


class RulingQuestions(Follower):
    _keys: dict[int, str]  # of the published ones, whatever their date

    def having(self, words: Sequence[str]) -> list[int]:
        found = self._keys
        for word in sorted(words, key=len, reverse=True):
            found = {pk: key for pk, key in found.items() if word in key}
        return list(found)

    def update(self, changes: Changes | None, *context: Any) -> None:
        rulings = Ruling.objects.published().filter(game=self.game_id).values_list("pk", "question_key")
        if changes is None:
            self._keys = dict(rulings.iterator())
        elif ids := changes.get("ruling"):
            keys = self._keys.copy()  # Another thread may be reading them.
            for pk in ids:
                keys.pop(pk, None)
            keys.update(rulings.filter(pk__in=ids))
            self._keys = keys
