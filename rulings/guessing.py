"""Rulings that cite no rule, but read like one that an edition has changed since. Only members see these."""

from dataclasses import dataclass

from django.utils import timezone

from corpus.models import Edition
from corpus.tree import Rule, tree_of
from rulings.in_force import RulesInForce
from rulings.models import Citation, Ruling
from rulings.review import Checker
from rulings.suggesting import SHOWN, candidates_of, rule_mark, uncited

NEAR = 0.5  # points of search: a rule that is this close to the best one is about as likely


@dataclass(frozen=True)
class Change:
    rule: Rule  # as it last stood, if it is gone
    edition: Edition  # the one under review
    was: str
    now: str  # empty if it is gone
    marks: tuple[str, ...]  # for `Ruling.dismissed`: the ruling is sound under this wording


@dataclass(frozen=True)
class Guess:
    ruling: Ruling
    changes: list[Change]


def guesses(rules: RulesInForce) -> list[Guess]:
    """The likeliest first."""
    guesser = Guesser(rules)
    found = []
    for ruling in uncited(rules.game).on(rules.day).order_by("pk") if guesser.has_changes else ():
        if changes := guesser.changes(ruling):
            found.append((dict(candidates_of(ruling))[changes[0].rule.lineage_id], Guess(ruling, changes)))
    return [guess for _, guess in sorted(found, key=lambda pair: -pair[0])]


class Guesser:
    def __init__(self, rules: RulesInForce) -> None:
        self._rules, self._checker = rules, Checker(rules)
        published = Edition.objects.published().filter(book__game=rules.game).select_related("book")
        editions = sorted(published.defer("report", "manuscript"), key=lambda one: one.position)
        self._earlier = {
            edition: [one for one in editions if one.book == edition.book and one.position < edition.position]
            for edition in rules.editions
        }
        self._checkers: dict[Edition, Checker] = {}
        self._changes: dict[tuple[Edition, int], Change | None] = {}

    @property
    def has_changes(self) -> bool:
        return any(self._earlier.values())

    def changes(self, ruling: Ruling) -> list[Change]:
        """To the rules of its own time that are most like it, unless an editor has dismissed them."""
        spans = [(self._written_under(ruling, edition), edition) for edition in self._earlier]
        nearest = [
            (candidate, then, edition)
            for candidate in candidates_of(ruling)
            for then, edition in spans
            if candidate.lineage_id in tree_of(then).by_lineage
        ]
        changes = (
            self._change(then, edition, candidate.lineage_id)
            for candidate, then, edition in nearest[:SHOWN]
            if candidate.score >= nearest[0][0].score - NEAR
        )
        dismissed = set(ruling.dismissed)
        return [one for one in changes if one and dismissed.isdisjoint([rule_mark(one.rule), *one.marks])]

    def _written_under(self, ruling: Ruling, edition: Edition) -> Edition:
        editions = [*self._earlier[edition], edition]
        return next((one for one in reversed(editions) if _came_before(one, ruling)), editions[0])

    def _change(self, then: Edition, edition: Edition, lineage_id: int) -> Change | None:
        if then == edition:
            return None
        if then not in self._checkers:
            self._checkers[then] = Checker(RulesInForce(self._rules.game, self._rules.day, editions=[then]))
        if (then, lineage_id) not in self._changes:
            former, present, cited = self._checkers[then], self._checker, Citation(lineage_id=lineage_id)
            rule = present.rules.locate(lineage_id) or former.rules.locate(lineage_id)
            change, prints = None, present.prints(cited)
            if rule and set(prints).isdisjoint(former.prints(cited)):
                marks = tuple(f"wording:{rule.uid}:{one}" for one in prints)
                change = Change(rule, edition, former.wording(cited), present.wording(cited), marks)
            self._changes[then, lineage_id] = change
        return self._changes[then, lineage_id]


def _came_before(edition: Edition, ruling: Ruling) -> bool:
    """By their dates, and where either has none, by when each was published here."""
    if not edition.is_public:
        return False
    if edition.effective_date and ruling.date:
        return edition.effective_date <= ruling.date
    written = ruling.published_at or timezone.now()
    has_begun = edition.position[0] <= timezone.localdate(written)
    return has_begun and (edition.published_at or edition.created_at) <= written
