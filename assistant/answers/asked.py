"""What a question's own wording says about whether a passage can answer it.

A reranker scores "How long is the college shot clock?" as highly as the question without "college". These
checks are for what it cannot see. They know English, and in any other language they only add caution.
"""

import re
from collections.abc import Collection
from functools import cached_property

from assistant.search.words import STOP_WORDS, stems_of, words_of

# Words that put a question, and that no rule needs to have in order to answer it.
_FRAMING = """
    happen happens long far big large tall wide heavy high close size amount often get gets got give take go
    goes need work works mean means allowed allow able ok okay legal worth exactly actually really still just
    ever most least last rule rules say says purposes involved kick kicks count counts use used whats hows
    there someone somebody anyone anybody something anything everyone please tell know not no without up out
    before after during while once until off over between each every other
"""
_QUANTITY = re.compile(
    r"\bhow (?:many|much|long|far|big|large|tall|wide|heavy|high|close|old)\b|\bwhat (?:number|size)\b", re.I
)
_COUNTED = re.compile(r"\bhow (?:many|much) (?!(?:is|are|do|does|can)\b)(\w+)", re.I)
_AMOUNT = re.compile(r"\d|[½¼¾]|\b(?:once|twice|single|half|any|no|unlimited|until|equal|each|every)\b")
_OPINION = re.compile(
    r"\b(?:best|worst|better|strongest|greatest|favou?rite|good|tips?|strateg\w+|recommend\w*|popular|famous"
    r"|why|history|invented|record for)\b",
    re.I,
)
_ARTICLES = {"the", "a", "an"}
_PLACES = {"in", "at", "under", "for"}
_TOKEN = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


class Asked:
    def __init__(self, question: str, known: Collection[str]) -> None:
        """`known` has the stems of those of its words that the game uses."""
        self._question, self._known = question, known
        self._words = words_of(question)
        self._stems = dict(zip(self._words, stems_of(self._words), strict=True))
        ignored = {*STOP_WORDS, *_FRAMING.split()}
        self._keywords = [word for word in self._words if word not in ignored and not word[0].isdigit()]

    @property
    def keywords(self) -> set[str]:
        return {self._stems[word] for word in self._keywords}

    @cached_property
    def known_share(self) -> float:
        return len(self.keywords & set(self._known)) / len(self.keywords) if self.keywords else 1.0

    def can_be_settled_by(self, text: str, game: str) -> bool:
        """`game` is the game's name, which a question may use though no rule does."""
        words = words_of(text)
        there = set(stems_of(words + words_of(game)))
        if _QUANTITY.search(self._question) and not _AMOUNT.search(" ".join(words)):
            return False
        opinions = stems_of(words_of(" ".join(_OPINION.findall(self._question))))
        return there.issuperset([*opinions, *self._names(), *self._qualifiers()])

    def is_said_by(self, sentence: str) -> bool:
        """The test with no reranker: it has every keyword, and a figure for whatever is to be counted."""
        stems = stems_of(words_of(sentence))
        figures = [at for at, stem in enumerate(stems) if stem[0].isdigit()]
        if counted := _COUNTED.search(self._question):
            nearby = {stem for at in figures for stem in stems[max(at - 2, 0) : at + 4]}
            if nearby.isdisjoint(stems_of(words_of(counted[1]))):
                return False
        has_figure = bool(figures) or not _QUANTITY.search(self._question)
        return has_figure and len(self.keywords) > 1 and self.keywords.issubset(stems)

    def _names(self) -> list[str]:
        """Capitalised words, unless the whole question is written so."""
        inner = [
            token[0]
            for token in _TOKEN.finditer(self._question)
            if self._question[: token.start()].rstrip()[-1:] not in ("", ".", "?", "!")
        ]
        if not any(token.islower() for token in inner):
            return []
        capitalised = words_of(" ".join(token for token in inner if token[0].isupper()))
        return [self._stems[word] for word in capitalised if word in self._keywords]

    def _qualifiers(self) -> list[str]:
        """Words that the game never uses, where they may move the question to another game or setting."""
        found = []
        padded = ["", "", *self._words, ""]
        for earlier, before, word, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
            if word in self._keywords and self._stems[word] not in self._known:
                modifies = before in _ARTICLES and after in self._keywords  # "the college clock"
                places = before in _PLACES or (
                    earlier in _PLACES and before not in STOP_WORDS
                )  # "in college"
                found += [self._stems[word]] * (modifies or places)
        return found
