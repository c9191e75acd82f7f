"""What a question says that a text does not.

The models score "How long is the college shot clock?" much as they do the question without "college".
"""

from itertools import pairwise

from assistant.search.gist import gist_of
from assistant.search.languages import Languages
from assistant.search.words import words_of


class Asked:
    def __init__(self, question: str, languages: Languages) -> None:
        self._words, self._languages = words_of(question), languages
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


def _joined(words: list[str]) -> list[str]:
    """Books and fans disagree on "time out" and "timeout"."""
    return [one + other for one, other in pairwise(words)]
