"""An edition as the matcher sees it: sections by position, with their wording and relatives."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from corpus.folding import fold

ROOT = -1

# Cross-references are renumbered along with the rules, so their numbers say nothing about identity.
_REFERENCE = re.compile(
    r"\b\d+(?:\.\w+)+(?:\(\w+\))*|(?:\b(?:rules?|sections?|articles?|chapters?)|§) ?\d\w*"
)


@dataclass(frozen=True, slots=True)
class Item:
    ref: str
    title: str = ""
    text: str = ""
    parent: str | None = None  # the parent's ref


class Tree:
    """Each list has one entry per section, in the book's order."""

    def __init__(self, items: Sequence[Item]) -> None:
        position = {item.ref: index for index, item in enumerate(items)}
        self.titles = [fold(item.title).rstrip(".:") for item in items]
        self.printed = [f"{item.title} {item.text}".strip() for item in items]
        self.folded = [fold(text) for text in self.printed]
        self.wordings = [_REFERENCE.sub("#", text) for text in self.folded]
        self.copies = Counter(self.wordings)
        self.parents = [ROOT if item.parent is None else position.get(item.parent, ROOT) for item in items]
        self.children: defaultdict[int, list[int]] = defaultdict(list)
        self._rank: list[int] = []
        for index, parent in enumerate(self.parents):
            self._rank.append(len(self.children[parent]))
            self.children[parent].append(index)

    def __len__(self) -> int:
        return len(self.parents)

    def sibling(self, index: int, step: int) -> int | None:
        """The sibling just before (-1) or after (1)."""
        siblings = self.children[self.parents[index]]
        rank = self._rank[index] + step
        return siblings[rank] if 0 <= rank < len(siblings) else None

    def is_repeated(self, index: int) -> bool:
        return self.copies[self.wordings[index]] > 1
