"""From the rule numbers and card names that rulings and errata give to the rules and cards they mean."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from corpus.dates import today
from corpus.models import Book, Card, Edition, Game
from corpus.naming import matching_book
from corpus.tree import Rule, tree_of
from rulings.errata import occurrences
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling
from rulings.review import Checker

CHECKED = ["accepted", "checked_wording"]  # the fields of a citation that checking it changes

_AFTER_FAQ = re.compile(
    r"\bFAQ\b[\s\[(,]*(?:[vV]\.? ?)?(?:\d[\d.]*)?[\s,]*(?:(?i:section|entry|point|item) )?$"
)
_BEFORE_FAQ = re.compile(r" (?:in|of) the FAQ\b")


class Citer:
    """Makes unsaved citations with the wording that they were checked against. One serves an import."""

    def __init__(self, game: Game, under: Edition | None = None, coming: Iterable[Edition] = ()) -> None:
        """`under`, which may be a draft, stands for its book on every day. `coming` drafts do from theirs."""
        self.game, self._under, self._coming = game, under, list(coming)
        self._published = list(Edition.objects.published().filter(book__game=game).select_related("book"))
        self._published += self._coming
        if under:
            self._published = [under, *(one for one in self._published if one.book_id != under.book_id)]
        self._published.sort(key=lambda edition: edition.position)
        self._turning_days: list[date] | None = None
        self._checkers: dict[date, Checker] = {}

    def rules_on(self, day: date | None) -> RulesInForce:
        """What numbers mean on a day (today for None): each book's edition then, or else its earliest."""
        return self._checker(day).rules

    def candidates(self, typed: str, day: date | None, book: Book | None = None) -> list[Rule]:
        """More than one means that several books have the number, and the citation must name its book."""
        prefix, colon, number = typed.partition(": ")  # as kept for a book that was not there yet
        if colon and not book and (book := matching_book({one.book for one in self._published}, prefix)):
            typed = number
        rules = self.rules_on(day)
        found = rules.find(typed, [book] if book else None)
        # A book that had yet to start is meant only where no other has the number.
        return [rule for rule in found if self._stands(rules.edition_of(rule), day)] or found

    def rule(self, ruling: Ruling, typed: str, book: Book | None = None) -> Citation:
        """Kept as written, and tried again later, unless the number means exactly one rule."""
        citation = Citation(ruling=ruling, kind=Citation.Kind.RULE, cited_as=typed[:300], book=book)
        found = self.candidates(typed, ruling.date, book)
        if len(found) == 1:
            self.attach(citation, found[0], ruling.date)
        return citation

    def card(self, ruling: Ruling, card: Card | None, cited_as: str = "") -> Citation:
        """With no card, `cited_as` is kept and tried again later."""
        name = cited_as or (card.name if card else "")
        citation = Citation(ruling=ruling, kind=Citation.Kind.CARD, cited_as=name[:300], card=card)
        if card:
            self.check(citation, ruling.date)
        return citation

    def mentions(self, ruling: Ruling, cited: Sequence[Citation], *, promote: bool = False) -> list[Citation]:
        """The rule numbers in its prose. With `promote`, they are its citations if it has no other rule's."""
        rules = self.rules_on(ruling.date)
        books = {citation.book_id for citation in cited if citation.lineage_id}
        meant: dict[str, list[Rule]] = {}
        for edition in sorted(rules.editions, key=lambda edition: edition.book_id not in books):
            tree = tree_of(edition)
            for text in (ruling.question, ruling.answer):
                for found in tree.index.references(text):
                    if _is_of_an_faq(text, found.start, found.end) and "FAQ" not in edition.book.name.upper():
                        continue
                    rule = tree.by_ref.get(found.ref or "")
                    known = meant.setdefault(text[found.start : found.end], [])
                    known += [rule] if rule and rule not in known else []
        promote = promote and not any(citation.kind == Citation.Kind.RULE for citation in cited)
        mentions, promoted = [], set()
        for written, found_rules in meant.items():
            mention = Citation(ruling=ruling, kind=Citation.Kind.MENTION, cited_as=written[:300])
            if len(found_rules) == 1 or (found_rules and rules.edition_of(found_rules[0]).book_id in books):
                self.attach(mention, found_rules[0], ruling.date)
                if promote and mention.lineage_id not in promoted:
                    promoted.add(mention.lineage_id)
                    mentions.append(self.rule(ruling, mention.cited_as, mention.book))
                    self.attach(mentions[-1], found_rules[0], ruling.date)
            mentions.append(mention)
        return mentions

    def attach(self, citation: Citation, rule: Rule, day: date | None) -> None:
        citation.lineage_id, citation.book = rule.lineage_id, self.rules_on(day).edition_of(rule).book
        citation.accepted = []
        if citation.kind == Citation.Kind.RULE:
            self.check(citation, day)

    def check(self, citation: Citation, day: date | None) -> None:
        self._checker(day).accept(citation)

    def restate(
        self, ruling: Ruling, citations: Iterable[Citation], former: str, *, vouched: bool = True
    ) -> list[Citation]:
        """Call with the citations that stay when a ruling's question or answer may have changed.

        `former` is the `statement` that it had. Returns those whose `CHECKED` fields the caller must save.
        """
        if ruling.statement == former:
            return []
        checker = self._checker(ruling.review_day)
        checked = [citation for citation in citations if citation.accepted]
        for citation in checked:
            citation.ruling = ruling
            checker.restate(citation, former, vouched=vouched)
        return checked

    def aim(self, erratum: Erratum, typed: str, book: Book | None = None) -> list[Rule]:
        """Point an imported erratum at the rule it names, if that is one rule. Returns the candidates."""
        erratum.cited_as, erratum.book, erratum.cites_card = typed[:300], book, False
        found = self.candidates(typed, erratum.effective_date, book)
        if len(found) == 1:
            erratum.lineage_id = holder_of(erratum, found[0]).lineage_id
        return found

    def _stands(self, edition: Edition, day: date | None) -> bool:
        return edition == self._under or edition.position[0] <= (day or today())

    def _checker(self, day: date | None) -> Checker:
        # Nothing changes between two turning days, so one checker serves all the rulings dated between them.
        if self._turning_days is None:
            dates = self.game.errata.values_list("effective_date", "revoked_date")
            self._turning_days = [found for pair in dates for found in pair if found]
            reworded = self.game.cards.exclude(wordings=[]).only("wordings", "game")
            self._turning_days = list(
                {*self._turning_days, *(day for card in reworded for day in card.reworded_on)}
            )
        starts = [edition.position[0] for edition in self._published]
        asked = day or today()
        day = max((turn for turn in [*starts, *self._turning_days] if turn <= asked), default=date.min)
        if day not in self._checkers:
            chosen: dict[int, Edition] = {}
            for edition in self._published:
                is_earliest = edition.book_id not in chosen and edition not in self._coming
                if is_earliest or edition.position[0] <= day:
                    chosen[edition.book_id] = edition
            self._checkers[day] = Checker(RulesInForce(self.game, day, editions=list(chosen.values())))
        return self._checkers[day]


def _is_of_an_faq(text: str, start: int, end: int) -> bool:
    """“FAQ v1.1, section 1.9” is not the rulebook's 1.9."""
    return bool(_AFTER_FAQ.search(text, max(start - 50, 0), start) or _BEFORE_FAQ.match(text, end))


def holder_of(erratum: Erratum, rule: Rule) -> Rule:
    """An erratum may name a section when its words are in one of that section's lettered items."""
    for words in (erratum.before, erratum.after):
        holders = [part for part in rule.walk() if occurrences(words, part.printed)]
        if holders:
            return holders[0] if len(holders) == 1 else rule
    return rule
