"""What a game's languages decide: how its words are read, and which models read them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.conf import settings
from django.db.models import QuerySet

from assistant.search.words import STOP_WORDS, stems_of, words_of
from corpus.folding import fold
from corpus.language import ENGLISH, base_language
from corpus.models import Book, Edition, Game


@dataclass(frozen=True)
class Languages:
    codes: tuple[str, ...]  # of its published books, the default book's first

    @classmethod
    def of(cls, codes: Iterable[str]) -> "Languages":
        """The site's language stands in where there is no book."""
        return cls(tuple(dict.fromkeys(map(base_language, list(codes) or [settings.LANGUAGE_CODE]))))

    @property
    def is_english(self) -> bool:
        return self.codes == (ENGLISH,)

    @property
    def embedding_model(self) -> str:
        return settings.SEARCH_EMBEDDING_MODEL if self.is_english else settings.SEARCH_MULTILINGUAL_MODEL

    @property
    def reranker_model(self) -> str:
        """Empty for none."""
        return settings.SEARCH_RERANKER_MODEL if self.is_english else settings.SEARCH_MULTILINGUAL_RERANKER

    @cached_property
    def stop_words(self) -> frozenset[str]:
        """A question may be in any of them."""
        return frozenset().union(*map(_stop_words, self.codes))

    def keywords(self, text: str) -> list[str]:
        return [word for word in words_of(text) if word not in self.stop_words]

    def stems(self, words: list[str]) -> list[str]:
        """In the first language, for comparing one phrase with another."""
        return stems_of(words, self.codes[0])

    def keyword_stems(self, text: str) -> set[str]:
        return set(self.stems(self.keywords(text)))


def languages_of(game_id: int) -> Languages:
    return Languages.of(_published().filter(game=game_id).values_list("language", flat=True))


def languages_by_game(games: Sequence[Game]) -> dict[int, Languages]:
    codes: dict[int, list[str]] = {game.pk: [] for game in games}
    for game, code in _published().filter(game__in=games).values_list("game", "language"):
        codes[game].append(code)
    return {game: Languages.of(own) for game, own in codes.items()}


def languages_in_use() -> list[Languages]:
    """One for each pair of models that the site's games need."""
    codes = defaultdict(list)
    for game, code in _published().filter(game__archived=False).values_list("game", "language"):
        codes[game].append(code)
    return list({one.is_english: one for one in map(Languages.of, codes.values() or [[]])}.values())


def _published() -> QuerySet[Book]:
    return Book.objects.filter(editions__status=Edition.Status.PUBLISHED)


def _stop_words(language: str) -> frozenset[str]:
    if language == ENGLISH:
        return STOP_WORDS
    from whoosh.lang.stopwords import stoplists

    return frozenset(map(fold, stoplists.get(language, ())))
