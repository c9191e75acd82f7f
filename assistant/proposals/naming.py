"""What an agent's refs and card names mean, while the imports that bring them still wait for an editor."""

from datetime import date

from assistant.editing.review import edition_to_review
from assistant.editing.rulings import cited_card, cited_rule
from assistant.lookups.scope import Scope
from corpus.access import require
from corpus.actions.editions import publication
from corpus.card_names import matching_cards, name_keys
from corpus.dates import today
from corpus.errors import InvalidInput
from corpus.folding import name_key
from corpus.models import Card, Edition, Import, Lineage, Role
from corpus.tree import Rule
from rulings.citations import Citer


class Names:
    def __init__(self, scope: Scope, edition: str = "") -> None:
        require(scope.reader, Role.CONTRIBUTOR, scope.game)
        self.scope, self.edition = scope, edition_to_review(scope, edition)

    def day(self, given: date | None) -> date | None:
        """What rests on an edition cannot start before it."""
        if self.edition is None:
            return given
        start = publication(self.edition)["effective_date"]
        if not isinstance(start, date):
            return given
        if given and given < start:
            raise InvalidInput(f"{self.edition} starts on {start}. Give no date, or none before that.")
        return given or (start if start > today() else None)

    def rule(self, ref: str, day: date | None = None) -> Lineage:
        """A number that a waiting edition gives to another rule is not guessed at."""
        game, book = self.scope.game, self.scope.book
        citer = Citer(game, self.edition)
        waiting = Edition.objects.filter(pk__in=game.proposals.waiting().values("run__edition"))
        for coming in waiting.select_related("book"):
            is_before = day and day < (coming.effective_date or today())
            if not is_before and not (self.edition and self.edition.book_id == coming.book_id):
                self._refuse_to_guess(citer, coming, ref, day)
        return cited_rule(citer, ref, day, book)

    def _refuse_to_guess(self, citer: Citer, coming: Edition, ref: str, day: date | None) -> None:
        later, book = Citer(self.scope.game, coming), self.scope.book
        now = citer.candidates(ref[:300], day, book)
        new = _lineages(later.candidates(ref[:300], day, book)) - _lineages(now)
        problem = f"{ref[:80]} is a new or renumbered rule in {coming}, which waits for an editor."
        if new and not self.edition:
            raise InvalidInput(
                f"{problem} Give `edition`: “{coming.label}”, or else the label of the edition that you mean."
            )
        books = {citer.rules_on(day).edition_of(rule).book_id for rule in now}
        if books <= {coming.book_id} and new & _lineages(later.candidates(ref[:300], day, coming.book)):
            raise InvalidInput(
                f"{problem} A proposal rests on one waiting edition: give `edition`: “{coming.label}”, "
                f"or to cite {self.edition} too, send it once one of them is accepted."
            )

    def card_or_name(self, name: str) -> Card | str:
        """A card that a waiting import adds is kept by name, and linked when it arrives."""
        game = self.scope.game
        if not matching_cards(game, name):
            plans = Import.objects.filter(pk__in=game.proposals.waiting().values("run"))
            for change in (one for plan in plans.values_list("changes", flat=True) for one in plan):
                is_new_card = (change["kind"], change["outcome"]) == ("card", "added")
                if is_new_card and name_key(change["item"]) in name_keys(name):
                    return change["item"]
        return cited_card(self.scope, name)

    def card(self, name: str) -> Card:
        if isinstance(card := self.card_or_name(name), str):
            raise InvalidInput(
                f"{card} is in an import that waits for an editor. Send this once that is accepted, "
                "or as a table to ingest_rulebook."
            )
        return card


def _lineages(rules: list[Rule]) -> set[int]:
    return {rule.lineage_id for rule in rules}
