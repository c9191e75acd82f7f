"""The rules that a ruling is most likely about: a search of the books, with the ruling as its query.

It goes by keywords. A ruling is long and in the book's own words, and with those the models rank no better.
"""

from functools import cached_property
from math import sqrt

from django.db import transaction
from django.utils import timezone

from assistant.search import scoring
from assistant.search.names import names_of
from assistant.search.query import QueryReader
from assistant.search.ranking import Ranking, Wording
from assistant.search.repair import open_index
from assistant.search.scoring import Strategy
from assistant.search.stores import Entry
from corpus.actions.items import lock
from corpus.folding import fingerprint
from corpus.models import Edition, Game
from corpus.symbols import spell_icons
from corpus.tree import Rule, tree_of
from rulings.models import Resemblance, Ruling
from rulings.models.suggestions import Candidate
from rulings.suggesting import uncited

KEPT = 8  # rules for each ruling, of which some may be in other editions than the one in force
LONGEST_QUERY = 1500  # characters


class NearestRules:
    """Every published edition is searched, so a rule that has gone is found by the words that it had."""

    def __init__(self, game: Game) -> None:
        self._game, self._index, self._names = game, open_index(game), names_of(game)
        self._sections = self._index.kinds == "section"
        self._index = self._index.narrowed(self._sections)
        self._queries = QueryReader(self._index, self._sections, self._names, None)

    @cached_property
    def basis(self) -> str:
        """Changes with an edition, an erratum or a mend, but not with a corrected misprint."""
        entries = [self._index.entries[row] for row in self._sections.nonzero()[0].tolist()]
        return fingerprint(*sorted({f"{rule} {entry.start}" for entry in entries for rule in entry.rules}))

    def of(self, text: str) -> list[Candidate]:
        """The best first."""
        if not self._sections.any():
            return []
        query = self._queries.without_cards(spell_icons(text, self._names.icons)[:LONGEST_QUERY])
        wording = Wording(self._queries.terms(query), None)
        ranking = Ranking(self._index, self._sections, self._names.languages, wording, wording)
        scores, stems = ranking.scores(Strategy.KEYWORDS), self._names.languages.keyword_stems(query)
        found: dict[int, float] = {}
        for place in scoring.best(scores, 4 * KEPT):
            if len(found) < KEPT:
                entry = self._index.entries[int(ranking.rows[place])]
                found.setdefault(self._rule_in(entry, stems), round(float(scores[place]), 2))
        return [Candidate(*pair) for pair in found.items()]

    def _rule_in(self, entry: Entry, stems: set[str]) -> int:
        """A passage may show several short rules."""

        def overlap(lineage: int) -> float:
            rule = self._rules.get(lineage)
            own = self._names.languages.keyword_stems(f"{rule.title} {rule.printed}" if rule else "")
            return len(own & stems) / sqrt(len(own) or 1)

        return max(entry.rules, key=overlap) if len(entry.rules) > 1 else entry.rules[0]

    @cached_property
    def _rules(self) -> dict[int, Rule]:
        """Each as its latest edition has it."""
        editions = Edition.objects.published().filter(book__game=self._game).defer("report", "manuscript")
        in_order = sorted(editions, key=lambda edition: edition.position)
        return {rule.lineage_id: rule for edition in in_order for rule in tree_of(edition).rules}


def find_resemblances(game: Game, most: int) -> bool:
    """For the uncited rulings that have none, or an outdated one. True if more than `most` were waiting."""
    search = NearestRules(game)

    def is_current(ruling: Ruling) -> bool:
        known = getattr(ruling, "resemblance", None)
        return known is not None and (known.statement, known.basis) == (ruling.statement, search.basis)

    waiting = [ruling for ruling in uncited(game).order_by("pk") if not is_current(ruling)]
    found = {ruling: search.of(f"{ruling.question}\n{ruling.answer}".strip()) for ruling in waiting[:most]}
    if found:
        _save(game, found, search.basis)
    return len(waiting) > most


@transaction.atomic
def _save(game: Game, found: dict[Ruling, list[Candidate]], basis: str) -> None:
    lock(game)
    left = set(Ruling.objects.filter(pk__in=[one.pk for one in found]).values_list("pk", flat=True))
    Resemblance.objects.filter(ruling__in=left).delete()
    Resemblance.objects.bulk_create(
        Resemblance(
            ruling_id=one.pk, statement=one.statement, basis=basis, rules=rules, found_at=timezone.now()
        )
        for one, rules in found.items()
        if one.pk in left
    )
