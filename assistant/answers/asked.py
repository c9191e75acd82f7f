"""What a question says that a text does not.

The models score "How long is the college shot clock?" much as they do the question without "college".
"""

from itertools import pairwise

from assistant.search.gist import gist_of
from assistant.search.languages import Languages
from assistant.search.words import words_of

# Particles and light verbs, which one wording of a question has and the next does not.
_LIGHT_WORDS = """
    after before during once till until while up down out off over per each every all own other
    do doing take takes make makes go goes give gives put use
"""
_LIGHT = frozenset(_LIGHT_WORDS.split())
_ARTICLES = {"the", "a", "an"}
_PREPOSITIONS = {"in", "at", "on", "for", "with", "without", "under", "during", "against", "from", "of"}
_CONDITIONS = _PREPOSITIONS | {"if", "when", "while", "because", "before", "after", "unless", "and", "but"}


class Asked:
    def __init__(self, question: str, languages: Languages) -> None:
        self._text, self._words, self._languages = question, words_of(question), languages
        self.gist = gist_of(question, languages)

    def beyond(self, *texts: str) -> list[str]:
        """Its keywords that none of these has."""
        said, stems = words_of("\n".join(texts)), self._languages.stems
        there = set(stems(said + _joined(said)))
        pairs = stems(_joined(self._words))
        return [
            word
            for at, (word, stem) in enumerate(zip(self._words, stems(self._words), strict=True))
            if stem in self.gist.stems - there and there.isdisjoint(pairs[max(at - 1, 0) : at + 1])
        ]

    def changes_subject(self, other: "Asked", rule: str) -> bool:
        """It leaves out a word that `other` shares with its rule, and which is therefore no mere phrasing.

        It has a new word instead ("king" for "rook"), keeps only what qualified that word ("tournament"
        for "tournament match"), or drops the whole condition that the word is in ("while injured").
        """
        stems = self._languages.stems
        # "How many minutes" is "how long".
        units = {self.gist.counted, other.gist.counted} if self.gist.measure != other.gist.measure else set()
        lost = {*stems(other.beyond(self._text))} - {*stems(other.beyond(rule))} - units
        if lost and {*stems(self.beyond(other._text))} - units:
            return True
        lost &= {*stems(weighty(other._words))}
        theirs = stems(other._words)
        conditions = [theirs[at:] for at, word in enumerate(other._words) if word in _CONDITIONS]
        return any(first in self.gist.stems and last in lost for first, last in pairwise(theirs)) or any(
            lost.intersection(one) and self.gist.stems.isdisjoint(one) for one in conditions
        )

    def is_narrowed_by(self, word: str) -> bool:
        """A figure, or a word that qualifies another ("college clock") or gives a setting ("in college")."""
        words = ["", *(one for one in self._words if one not in _ARTICLES or one == word), ""]
        at = words.index(word)
        qualifies = self._languages.stems(weighty([words[at + 1]]))
        return not word.isalpha() or words[at - 1] in _PREPOSITIONS or bool(self.gist.stems & {*qualifies})


def weighty(words: list[str]) -> list[str]:
    return [word for word in words if word not in _LIGHT]


def _joined(words: list[str]) -> list[str]:
    """Books and fans disagree on "time out" and "timeout"."""
    return [one + other for one, other in pairwise(words)]
