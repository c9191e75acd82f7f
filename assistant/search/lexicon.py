"""The words of an index, as a game's languages inflect them."""

from collections import defaultdict
from collections.abc import Sequence

from assistant.search.languages import Languages
from assistant.search.words import stems_of


class Lexicon:
    def __init__(self, indexed: Sequence[str], languages: Languages) -> None:
        self.words = [word for word in indexed if word not in languages.stop_words]  # sorted
        self._by_stem: dict[str, dict[str, list[str]]] = {}
        for language in languages.codes:
            forms = self._by_stem[language] = defaultdict(list)
            for word, stem in zip(self.words, stems_of(self.words, language), strict=True):
                forms[stem].append(word)

    def forms(self, word: str) -> tuple[str, ...]:
        """The indexed words that count as this one, in any of the languages."""
        found = [forms.get(stems_of([word], language)[0], ()) for language, forms in self._by_stem.items()]
        return tuple(sorted(set().union(*found)))
