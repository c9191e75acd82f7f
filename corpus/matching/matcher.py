"""Matching two editions. A section's own number is never evidence.

Wordings that occur once in each edition are matched outright. The other pairs compete, best first, on
wording and on place; each match is new evidence for the pairs around it, which are then scored again.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from corpus.matching.similarity import Similarity
from corpus.matching.tree import ROOT, Item, Tree

# A pair scores its wordings' similarity (0 to 1) plus these, and matches from _ENOUGH up.
_SAME_PARENT = 0.14
_SAME_NEIGHBOUR = 0.08  # on each side
_SAME_TITLE = 0.46  # under the same parent, which together is enough
_SAME_CHILDREN = 0.6  # times the share of them
_OTHER_TITLE = -0.15
_REPEATED_ELSEWHERE = -0.39  # boilerplate under another parent must wait for every better claim
_ENOUGH = 0.6
_ENOUGH_IN_PLACE = 0.5  # of the shorter wording, for a rule rewritten between the same neighbours

_MOST_SIBLING_PAIRS = 900  # longer lists rely on neighbours and rare words, which keeps the work linear


def match_sections(old: Sequence[Item], new: Sequence[Item]) -> dict[str, str]:
    """From new refs to their predecessors' refs, one to one. Both lists are in the book's order."""
    pairs = _Matcher(Tree(old), Tree(new)).run()
    return {item.ref: old[pairs[index]].ref for index, item in enumerate(new) if index in pairs}


class _Matcher:
    def __init__(self, old: Tree, new: Tree) -> None:
        self.old, self.new = old, new
        self.similarity = Similarity(old, new)
        self.old_of = {ROOT: ROOT}
        self.taken = {ROOT}
        self.shared_children: Counter[tuple[int, int]] = Counter()
        self.queue: list[tuple[float, int, int]] = []

    def run(self) -> dict[int, int]:
        self._match_unique(self.old.printed, self.new.printed)
        self._match_unique(self.old.folded, self.new.folded)
        self._match_unique(self.old.wordings, self.new.wordings)
        candidates = {pair for new, old in self.old_of.items() for pair in self._around(old, new)}
        candidates.update(self.similarity.likely_pairs(self._free_old(), self._free_new()))
        for pair in candidates:
            self._offer(*pair)
        while self.queue:
            _, old, new = heapq.heappop(self.queue)
            if self._are_free(old, new):
                self._match(old, new)
                for pair in self._around(old, new):
                    self._offer(*pair)
        return self.old_of

    def _free_old(self) -> list[int]:
        return [index for index in range(len(self.old)) if index not in self.taken]

    def _free_new(self) -> list[int]:
        return [index for index in range(len(self.new)) if index not in self.old_of]

    def _are_free(self, old: int, new: int) -> bool:
        return old not in self.taken and new not in self.old_of

    def _match(self, old: int, new: int) -> None:
        self.old_of[new] = old
        self.taken.add(old)
        self.shared_children[self.old.parents[old], self.new.parents[new]] += 1

    def _match_unique(self, old_keys: list[str], new_keys: list[str]) -> None:
        in_old = _unique_positions(old_keys)
        for key, new in _unique_positions(new_keys).items():
            if key in in_old and self._are_free(in_old[key], new):
                self._match(in_old[key], new)

    def _around(self, old: int, new: int) -> Iterator[tuple[int, int]]:
        """The pairs for which this match is evidence."""
        old_children = [child for child in self.old.children[old] if child not in self.taken]
        new_children = [child for child in self.new.children[new] if child not in self.old_of]
        if len(old_children) * len(new_children) <= _MOST_SIBLING_PAIRS:
            yield from product(old_children, new_children)
        else:
            yield from zip(old_children, new_children, strict=False)
        if old == ROOT:
            return
        yield self.old.parents[old], self.new.parents[new]
        for step in (-1, 1):
            old_sibling, new_sibling = self.old.sibling(old, step), self.new.sibling(new, step)
            if old_sibling is not None and new_sibling is not None:
                yield old_sibling, new_sibling
            if 0 <= old + step < len(self.old) and 0 <= new + step < len(self.new):
                yield old + step, new + step

    def _offer(self, old: int, new: int) -> None:
        if not self._are_free(old, new):
            return
        score = self._score(old, new)
        if score >= _ENOUGH or self._is_rewritten_in_place(old, new):
            heapq.heappush(self.queue, (-score, old, new))

    def _is_rewritten_in_place(self, old: int, new: int) -> bool:
        return (
            self.old_of.get(self.new.parents[new]) == self.old.parents[old]
            and all(self._same_neighbour(old, new, step, same_parent=True) for step in (-1, 1))
            and self.similarity.carried_over(old, new) >= _ENOUGH_IN_PLACE
        )

    def _score(self, old: int, new: int) -> float:
        score = self.similarity.between(old, new)
        same_parent = self.old_of.get(self.new.parents[new]) == self.old.parents[old]
        if same_parent:
            score += _SAME_PARENT
        elif self.old.is_repeated(old) or self.new.is_repeated(new):
            score += _REPEATED_ELSEWHERE
        score += _SAME_NEIGHBOUR * sum(self._same_neighbour(old, new, step, same_parent) for step in (-1, 1))
        old_title, new_title = self.old.titles[old], self.new.titles[new]
        if old_title and new_title and old_title != new_title:
            score += _OTHER_TITLE
        elif old_title and new_title and same_parent:
            score += _SAME_TITLE
        if shared := self.shared_children[old, new]:
            score += _SAME_CHILDREN * 2 * shared / (len(self.old.children[old]) + len(self.new.children[new]))
        return score

    def _same_neighbour(self, old: int, new: int, step: int, same_parent: bool) -> bool:
        old_sibling, new_sibling = self.old.sibling(old, step), self.new.sibling(new, step)
        if old_sibling is None and new_sibling is None:
            return same_parent
        if (
            new_sibling is not None
            and old_sibling is not None
            and self.old_of.get(new_sibling) == old_sibling
        ):
            return True
        return min(old, new) + step >= 0 and not same_parent and self.old_of.get(new + step) == old + step


def _unique_positions(keys: list[str]) -> dict[str, int]:
    counts = Counter(keys)
    return {key: index for index, key in enumerate(keys) if key and counts[key] == 1}
