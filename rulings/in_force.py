"""The rules and cards of a game as they stand on one day. Every read of a wording goes through here."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import date
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from django.db.models.functions import Length

from corpus.actors import OPERATOR, Actor
from corpus.dates import today
from corpus.models import Book, Card, Edition, Game
from corpus.models.cards import CardQuerySet
from corpus.models.disclosure import disclosed_day
from corpus.stats import Stats
from corpus.timeline import periods
from corpus.tree import Rule, Tree, tree_of
from rulings.card_text import NAME, CardInForce, card_in_force, field_of
from rulings.errata import Corrected, correct
from rulings.models import Erratum

T = TypeVar("T")

_LONGEST_NAME = 80


class RulesInForce:
    """Make one for each request or job: it keeps what it has read."""

    def __init__(
        self, game: Game, day: date, reader: Actor = OPERATOR, *, editions: Sequence[Edition] | None = None
    ) -> None:
        self.game, self.day, self.reader = game, day, reader
        self._editions = editions
        self._card_errata: dict[int, list[Erratum]] = {}
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, read: Callable[[], T]) -> T:
        """For whatever else depends only on the game, the day and the reader. Nobody may change it."""
        if key not in self._kept:
            self._kept[key] = read()
        return self._kept[key]

    @cached_property
    def editions(self) -> list[Edition]:
        """One for each book that has begun: the default book's first, then by priority."""
        found = self._editions
        if found is None:
            # An archived game has no readers, but its rulings are still kept true.
            everything = self.reader is OPERATOR
            current = (
                Edition.objects.on(self.day)
                if everything
                else Edition.objects.in_force(self.day, self.reader)
            )
            found = list(
                current.filter(book__game=self.game).select_related("book").defer("report", "manuscript")
            )
        return sorted(found, key=lambda one: (not one.book.is_default, -one.book.priority, one.book.slug))

    @cached_property
    def known_day(self) -> date:
        """The latest date that a ruling or erratum may have, to count for this reader on this day."""
        return disclosed_day(self.game, self.day, self.reader)

    def with_edition(self, edition: Edition) -> "RulesInForce":
        """As things stood, or will, under this edition, on the day of its term nearest to this one."""
        if self._editions is None and edition in self.editions:
            return self
        term = [period for period in periods(edition.book) if period.edition == edition]
        day = term[0].nearest(self.day) if term else max(self.day, edition.effective_date or self.day)
        others = [
            one for one in RulesInForce(self.game, day, self.reader).editions if one.book != edition.book
        ]
        return RulesInForce(self.game, day, self.reader, editions=[edition, *others])

    def edition_of(self, rule: Rule) -> Edition:
        return next(edition for edition in self.editions if edition.pk == rule.edition_id)

    def tree(self, rule: Rule) -> Tree:
        return tree_of(self.edition_of(rule))

    def locate(self, lineage_id: int | None) -> Rule | None:
        """The rule under its number of the day. None if it is gone, deprecated or yet to come."""
        for edition in self.editions:
            if rule := tree_of(edition).by_lineage.get(lineage_id or 0):
                return None if rule.deprecated else rule
        return None

    def find(self, typed: str, books: Iterable[Book] | None = None) -> list[Rule]:
        """The rule of that number in each book that has one, deprecated ones included."""
        ids = None if books is None else {book.pk for book in books}
        trees = [tree_of(edition) for edition in self.editions if ids is None or edition.book_id in ids]
        return [rule for tree in trees if (rule := tree.find(typed))]

    def wording(self, rule: Rule) -> Corrected:
        """Its own text and examples."""
        return correct(
            rule.printed, self.errata_by_lineage.get(rule.lineage_id, []), self.day, known_day=self.known_day
        )

    @cached_property
    def errata_by_lineage(self) -> dict[int, list[Erratum]]:
        """Every published erratum on a rule, of whatever date, whether or not the reader may know of it."""
        grouped: dict[int, list[Erratum]] = {}
        for erratum in Erratum.objects.published().filter(game=self.game, lineage__isnull=False):
            grouped.setdefault(erratum.lineage_id or 0, []).append(erratum)
        return grouped

    def known_cards(self) -> CardQuerySet:
        return Card.objects.readable_by(self.reader).filter(game=self.game).known_on(self.known_day)

    def cards(self, cards: Sequence[Card]) -> list[CardInForce]:
        self.load_card_errata(cards)
        return [
            card_in_force(card, self._card_errata[card.pk], self.day, self.known_day, self.stats.hidden)
            for card in cards
        ]

    @cached_property
    def stats(self) -> Stats:
        return Stats(self.game)

    @cached_property
    def renamed(self) -> dict[int, CardInForce]:
        """By primary key, the cards that an erratum gives another name, or did."""
        errata = Erratum.objects.published().filter(game=self.game, card__isnull=False)
        short = errata.alias(length=Length("after")).filter(length__lte=_LONGEST_NAME).select_related("card")
        cards = {one.card for one in short if one.card and field_of(one, one.card) == NAME}
        known = [card for card in cards if card.is_known_on(self.known_day)]
        return {current.card.pk: current for current in self.cards(known)}

    def label(self, card: Card) -> str:
        return self.renamed.get(card.pk, card).label

    def card(self, card: Card) -> CardInForce:
        return self.cards([card])[0]

    def errata_on(self, card: Card) -> list[Erratum]:
        """Of whatever date."""
        self.load_card_errata([card])
        return self._card_errata[card.pk]

    def load_card_errata(self, cards: Iterable[Card]) -> None:
        """In one query, so that `card` then needs none."""
        unread: dict[int, list[Erratum]] = {card.pk: [] for card in cards if card.pk not in self._card_errata}
        if unread:
            errata = Erratum.objects.published().filter(game=self.game, card__isnull=False)
            for erratum in errata.filter(card__in=list(unread)) if len(unread) < 500 else errata:
                unread.get(erratum.card_id or 0, []).append(erratum)
            self._card_errata |= unread


def public_rules(game: Game, day: date) -> RulesInForce:
    """Anonymous readers share one, until the game changes."""
    return _public_rules(game, game.stamp, day, today())


@lru_cache(maxsize=32)
def _public_rules(game: Game, stamp: str, day: date, asked_on: date) -> RulesInForce:
    return RulesInForce(game, day, None)


def has_undisclosed(game: Game) -> bool:
    """Whether any published ruling, erratum or ban is known only to members so far."""
    return (
        game.rulings.published().filter(date__gt=today()).exists()
        or game.errata.published().filter(effective_date__gt=today()).exists()
        or game.legality.undisclosed().exists()
    )
