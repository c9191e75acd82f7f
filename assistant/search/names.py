"""What a game's editors have named and linked. It is read from the database, so a change counts at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from assistant.search.catalogue import Catalogue
from assistant.search.gist import Gist, gist_of
from assistant.search.languages import Languages, languages_of
from assistant.search.passages import question_passage
from assistant.search.words import words_of
from corpus.folding import name_key
from corpus.models import Game, Lineage, Term, VocabularyEntry
from corpus.symbols import icon_names
from rulings.models import PreparedQuestion

Phrase = tuple[str, ...]


class EditorsQuestion(NamedTuple):
    question: PreparedQuestion
    key: str
    gist: Gist
    digest: int


class Names:
    """Ids only, drafts included: whatever they lead to is still read back as in force or dropped."""

    def __init__(self, game_id: int) -> None:
        self._game_id = game_id
        self._citing: dict[int, set[int]] = {}

    @cached_property
    def languages(self) -> Languages:
        return languages_of(self._game_id)

    @cached_property
    def icons(self) -> dict[str, str]:
        return icon_names(Game(pk=self._game_id))

    @cached_property
    def editors_questions(self) -> list[EditorsQuestion]:
        """Lapsed ones too."""
        rows = PreparedQuestion.objects.filter(game=self._game_id, written_by=PreparedQuestion.Writer.EDITOR)
        return [
            EditorsQuestion(
                row, name_key(row.text), gist_of(row.text, self.languages), question_passage(row.text).digest
            )
            for row in rows.defer("imported")
        ]

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue.of(self._game_id)

    def exact(self, key: str) -> list[tuple[str, int]]:
        """The kind and id of what a whole query names, by its `name_key`."""
        found = {
            "term": self._terms.get(key, []),
            "card": self.catalogue.cards_coded(key),
            "ruling": self.catalogue.rulings_keyed(key),
        }
        return [(kind, pk) for kind, ids in found.items() for pk in ids] if key else []

    @cached_property
    def _terms(self) -> dict[str, list[int]]:
        named = defaultdict(list)
        for pk, keys in Term.objects.filter(game=self._game_id).values_list("pk", "keys"):
            for key in dict.fromkeys(keys.split("\n")):
                named[key].append(pk)
        return dict(named)

    @cached_property
    def aliases(self) -> dict[Phrase, list[int]]:
        """The lineages that editors have given each phrase."""
        found = defaultdict(list)
        for pk, alias in self._aliases:
            found[self._phrase(alias)].append(pk)
        return {phrase: ids for phrase, ids in found.items() if phrase}

    @cached_property
    def alias_spellings(self) -> dict[Phrase, str]:
        """The shortest way in which editors have written each."""
        longest_first = sorted((alias for _, alias in self._aliases), key=len, reverse=True)
        return {self._phrase(alias): " ".join(words_of(alias)) for alias in longest_first}

    @cached_property
    def vocabulary(self) -> dict[Phrase, str]:
        """The book's word for each thing that fans say."""
        entries = [
            *Term.objects.filter(game=self._game_id, edition=None).values_list("name", "aliases"),
            *VocabularyEntry.objects.filter(game=self._game_id).values_list("use", "instead_of"),
        ]
        return {phrase: use for use, said in entries for fans in said if (phrase := self._phrase(fans))}

    @property
    def cited_rules(self) -> Mapping[int, Sequence[int]]:
        """The lineages that each ruling cites."""
        return self.catalogue.cited_rules

    def citing_book(self, book_id: int) -> set[int]:
        if book_id not in self._citing:
            rules = set(Lineage.objects.filter(book=book_id).values_list("pk", flat=True))
            self._citing[book_id] = {
                ruling for ruling, cited in self.cited_rules.items() if not rules.isdisjoint(cited)
            }
        return self._citing[book_id]

    def _phrase(self, text: str) -> Phrase:
        return tuple(self.languages.stems(words_of(text)))

    @cached_property
    def _aliases(self) -> list[tuple[int, str]]:
        named = Lineage.objects.filter(book__game=self._game_id).exclude(aliases=[])
        return [(pk, alias) for pk, aliases in named.values_list("pk", "aliases") for alias in aliases]


def names_of(game: Game) -> Names:
    return _names(game.pk, Game.objects.filter(pk=game.pk).values_list("stamp", flat=True).first())


@lru_cache(maxsize=64)
def _names(game_id: int, stamp: str | None) -> Names:
    return Names(game_id)
