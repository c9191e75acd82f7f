"""How alike two sections' wordings are, and which pairs are worth comparing."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from rapidfuzz.distance import Indel

from corpus.matching.tree import Tree

# Scripts written without spaces are compared character by character.
_WORD = re.compile(
    r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+|#"
)
_BOTH_BLANK = 0.3  # no evidence either way: their place in the book decides
_CLUES_PER_SECTION = 12
_COMMONEST_CLUE = 40
_CANDIDATES_PER_SECTION = 4


class Similarity:
    def __init__(self, old: Tree, new: Tree) -> None:
        self._old_titles, self._new_titles = old.titles, new.titles
        words = {wording: _words(wording) for wording in {*old.wordings, *new.wordings}}
        self._old = [words[wording] for wording in old.wordings]
        self._new = [words[wording] for wording in new.wordings]
        spread = Counter(word for found in words.values() for word in set(found))
        self._weights = {word: math.log(2 + len(words) / count) for word, count in spread.items()}
        self._known: dict[tuple[int, int], float] = {}

    def between(self, old: int, new: int) -> float:
        """From 0 to 1: half for words in the same order, half for shared words, rare ones counting most."""
        if (old, new) not in self._known:
            self._known[old, new] = self._compare(self._old[old], self._new[new])
        return self._known[old, new]

    def carried_over(self, old: int, new: int) -> float:
        """How much of the shorter wording is in the other, leaving out words as small as "a" and "the"."""
        old_words, new_words = (
            {word for word in words if len(word) > 3 or not word.isascii()}
            for words in (self._old[old], self._new[new])
        )
        shorter = min(self._weigh(old_words), self._weigh(new_words))
        return round(self._weigh(old_words & new_words) / shorter, 6) if shorter else 0.0

    def likely_pairs(self, old: Iterable[int], new: Iterable[int]) -> Iterator[tuple[int, int]]:
        """Pairs that share rare words or phrases, found without comparing everything with everything."""
        holders = defaultdict(list)
        for index in old:
            for clue in _clues(self._old_titles[index], self._old[index]):
                holders[clue].append(index)
        for index in new:
            found = (holders.get(clue, ()) for clue in _clues(self._new_titles[index], self._new[index]))
            rarest = sorted((group for group in found if 0 < len(group) <= _COMMONEST_CLUE), key=len)
            votes = Counter(holder for group in rarest[:_CLUES_PER_SECTION] for holder in group)
            for holder, _ in votes.most_common(_CANDIDATES_PER_SECTION):
                yield holder, index

    def _compare(self, old: list[str], new: list[str]) -> float:
        if not old or not new:
            return 0.0 if old or new else _BOTH_BLANK
        shared = self._weigh(set(old) & set(new)) / math.sqrt(self._weigh(set(old)) * self._weigh(set(new)))
        # Rounded, because the order in which a set is summed differs from run to run.
        return round((Indel.normalized_similarity(old, new) + shared) / 2, 6)

    def _weigh(self, words: set[str]) -> float:
        return sum(self._weights[word] for word in words)


def _words(wording: str) -> list[str]:
    return [word.removesuffix("s") or word for word in _WORD.findall(wording)]


def _clues(title: str, words: list[str]) -> Iterable[object]:
    return dict.fromkeys([(title,) if title else tuple(words), *pairwise(words), *words])
