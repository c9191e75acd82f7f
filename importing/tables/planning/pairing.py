"""Finding the stored item that each record is a later version of."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Generic, Protocol, TypeVar

from rapidfuzz import fuzz

_MOST_COMPARED = 200  # candidates for one record, so that a file of look-alikes stays quick


class Listed(Protocol):
    @property
    def list(self) -> str: ...


F = TypeVar("F", bound=Listed)


class Pairing(Generic[F]):
    """Both sides are described alike. Apply the surest test first: nothing is paired twice."""

    def __init__(self, incoming: Sequence[F], stored: Sequence[F]) -> None:
        self.incoming = incoming
        self.stored = stored
        self.pairs: dict[int, int] = {}  # positions, incoming to stored
        self._reissues: set[tuple[str, str]] = set()

    def by(
        self,
        key: Callable[[F], Hashable],
        when: Callable[[F, F], object] | None = None,
        *,
        unique: bool = False,
    ) -> None:
        """Pair those with the same key, unless it is None or empty. With `unique`, never one of several."""
        waiting = [n for n in range(len(self.incoming)) if n not in self.pairs]
        taken = set(self.pairs.values())
        if not waiting or len(taken) == len(self.stored):
            return
        free: dict[Hashable, list[int]] = defaultdict(list)
        for position, old in enumerate(self.stored):
            if position not in taken and (found := key(old)):
                free[found].append(position)
        keys = {n: found for n in waiting if (found := key(self.incoming[n])) in free}
        rivals = Counter(keys.values())
        for n, found in keys.items():
            new = self.incoming[n]
            fitting = (p for p in free[found][:_MOST_COMPARED] if when is None or when(new, self.stored[p]))
            first = next(fitting, None)
            if first is not None and not (unique and (rivals[found] > 1 or next(fitting, None) is not None)):
                self.pairs[n] = first
                free[found].remove(first)

    def note_reissues(self, same: Callable[[F, F], object] | None = None) -> None:
        """A file under a new name is the same list again if it repeats at least half of what that had."""
        sizes = Counter(old.list for old in self.stored)
        pairs = ((self.incoming[n], self.stored[p]) for n, p in self.pairs.items())
        shared = Counter((new.list, old.list) for new, old in pairs if same is None or same(new, old))
        self._reissues |= {
            lists for lists, count in shared.items() if lists[1] and count * 2 >= sizes[lists[1]]
        }

    def same_list(self, new: F, old: F) -> bool:
        return new.list == old.list or (new.list, old.list) in self._reissues


def similar(one: str, other: str, least: int) -> bool:
    return bool(one and other and fuzz.ratio(one[:2000], other[:2000], score_cutoff=least))
