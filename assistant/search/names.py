"""What a game's editors have named and linked. It is read from the database, so a change counts at once."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

from assistant.search.gist import Gist, gist_of
from assistant.search.languages import Languages, languages_of
from assistant.search.passages import question_passage
from assistant.search.words import words_of
from corpus.dates import today
from corpus.folding import name_key
from corpus.models import Card, Game, Lineage, Printing, Term, VocabularyEntry
from corpus.symbols import icon_names
from rulings.in_force import RulesInForce
from rulings.models import Citation, PreparedQuestion, Ruling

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
    def cards(self) -> dict[Phrase, list[int]]:
        """By the words of a name or nickname, or of the short form before a name's comma or colon."""
        full, short = defaultdict(list), defaultdict(list)
        renamed = RulesInForce(Game(pk=self._game_id), today()).renamed
        cards = Card.objects.filter(game=self._game_id).values_list("pk", "name", "qualifier", "aliases")
        for pk, name, qualifier, aliases in cards:
            new = [renamed[pk].name] if pk in renamed else []
            for spelling in dict.fromkeys([name, *name.split(" // "), *aliases, *new]):
                full[tuple(words_of(spelling))].append(pk)
            if qualifier:
                full[tuple(words_of(f"{name} {qualifier}"))].append(pk)
            short[tuple(words_of(name.replace(":", ",").split(",")[0]))].append(pk)
        return {words: ids for words, ids in (short | full).items() if words}

    @cached_property
    def exact(self) -> dict[str, list[tuple[str, int]]]:
        """The kind and id of what a whole query may name, by its `name_key`."""
        game, named = self._game_id, defaultdict(list)
        for pk, keys in Term.objects.filter(game=game).values_list("pk", "keys"):
            for key in keys.split("\n"):
                named[key].append(("term", pk))
        codes = [
            *Card.objects.filter(game=game).values_list("pk", "code"),
            *Printing.objects.filter(card__game=game).values_list("card", "code"),
        ]
        for pk, code in codes:
            named[name_key(code)].append(("card", pk))
        rulings = Ruling.objects.filter(game=game).by_authority()
        for pk, number, question in rulings.values_list("pk", "number", "question_key"):
            for key in (name_key(number), question):
                named[key].append(("ruling", pk))
        return {key: list(dict.fromkeys(items)) for key, items in named.items() if key}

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

    @cached_property
    def cited_rules(self) -> dict[int, list[int]]:
        """The lineages that each ruling cites."""
        cited = defaultdict(list)
        for ruling, lineage, _ in self._citations:
            cited[ruling].append(lineage)
        return dict(cited)

    def citing_book(self, book_id: int) -> set[int]:
        return {ruling for ruling, _, book in self._citations if book == book_id}

    def _phrase(self, text: str) -> Phrase:
        return tuple(self.languages.stems(words_of(text)))

    @cached_property
    def _aliases(self) -> list[tuple[int, str]]:
        named = Lineage.objects.filter(book__game=self._game_id).exclude(aliases=[])
        return [(pk, alias) for pk, aliases in named.values_list("pk", "aliases") for alias in aliases]

    @cached_property
    def _citations(self) -> list[tuple[int, int, int]]:
        citations = Citation.objects.filter(ruling__game=self._game_id, kind=Citation.Kind.RULE)
        citations = citations.filter(ruling__in=Ruling.objects.published())
        return list(citations.exclude(lineage=None).values_list("ruling", "lineage", "lineage__book"))


def names_of(game: Game) -> Names:
    return _names(game.pk, Game.objects.filter(pk=game.pk).values_list("stamp", flat=True).first())


@lru_cache(maxsize=64)
def _names(game_id: int, stamp: str | None) -> Names:
    return Names(game_id)
