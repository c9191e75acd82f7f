"""The words of an index, as a game's languages inflect them."""

from collections.abc import Iterable
from copy import copy

from assistant.search.languages import Languages
from assistant.search.words import stems_of


class Lexicon:
    def __init__(self, indexed: Iterable[str], languages: Languages) -> None:
        self._languages = languages
        self.words: list[str] = []  # sorted
        self._by_stem: dict[str, dict[str, tuple[str, ...]]] = {language: {} for language in languages.codes}
        self._add(indexed)

    def extended(self, words: Iterable[str]) -> "Lexicon":
        """This one stays as it is, for the searches that are using it."""
        if not (new := [word for word in words if word not in self.forms(word)]):
            return self
        other = copy(self)
        other._by_stem = {language: forms.copy() for language, forms in self._by_stem.items()}
        other._add(new)
        return other

    def _add(self, words: Iterable[str]) -> None:
        new = sorted({*words} - self._languages.stop_words)
        self.words = sorted([*self.words, *new])
        for language, forms in self._by_stem.items():
            for word, stem in zip(new, stems_of(new, language), strict=True):
                forms[stem] = (*forms.get(stem, ()), word)

    def forms(self, word: str) -> tuple[str, ...]:
        """The indexed words that count as this one, in any of the languages."""
        found = [forms.get(stems_of([word], language)[0], ()) for language, forms in self._by_stem.items()]
        return tuple(sorted(set().union(*found)))
