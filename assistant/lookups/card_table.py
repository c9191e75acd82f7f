"""What a game's cards are filtered by. It is kept in memory, and follows their changes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from assistant.lookups.scope import Scope
from corpus import models
from corpus.following import Changes, Follower
from corpus.models.cards import ahead_of
from corpus.stats import written

TYPE, SET = "\0type", "\0set"  # No stat has these names.

Column = dict[Hashable, frozenset[int]]  # the cards that have each value


@dataclass(frozen=True)
class Table:
    order: list[int]  # by name
    columns: dict[str, Column]


def table_of(scope: Scope) -> Table:
    """As the cards read on the scope's day."""
    taken: list[Table] = []  # in this reader's turn, since the next may set the table to another day
    _Follower.of(scope.game.pk, scope, taken, key=scope.links.as_of is None)
    return taken[0]


class _Follower(Follower):
    table = Table([], {})
    _days: object = None
    _changing: set[int]

    def update(self, changes: Changes | None, *context: Any) -> None:
        scope, taken = context
        self._follow(changes, scope)
        taken.append(self.table)

    def _follow(self, changes: Changes | None, scope: Scope) -> None:
        cards, days = models.Card.objects.filter(game=self.game_id), (scope.day, scope.rules.known_day)
        if changes is None or changes.keys() & {"printing", "stat"}:
            self.table = _with(Table([], {}), scope, cards, set())
        elif changes.keys() & {"card", "erratum"} or days != self._days:
            ids = set(changes.get("card", ()))
            if "erratum" in changes or days != self._days:
                ids |= self._changing | set(_changing(scope, cards).values_list("pk", flat=True))
            self.table = _with(self.table, scope, cards.filter(pk__in=ids) if len(ids) < 5000 else cards, ids)
        else:
            return
        self._days = days
        self._changing = set(scope.game.errata.exclude(card=None).values_list("card", flat=True))


def _changing(scope: Scope, cards: QuerySet[models.Card]) -> QuerySet[models.Card]:
    """Those that may read otherwise than they are stored, or be out of sight."""
    dated = Q(released__isnull=False) | Q(
        pk__in=models.Printing.objects.filter(released__isnull=False).values("card")
    )
    return cards.filter(~Q(wordings=[]) | dated | Q(pk__in=scope.game.errata.values("card"))).order_by()


def _with(table: Table, scope: Scope, cards: QuerySet[models.Card], stale: set[int]) -> Table:
    found: dict[str, dict[Hashable, set[int]]] = defaultdict(lambda: defaultdict(set))
    for pk, name, value in _cells(scope, cards.exclude(ahead_of(scope.rules.known_day))):
        found[name][_hashable(value)].add(pk)
    columns: dict[str, Column] = {}
    for name in {*table.columns, *found}:
        column = {
            value: ids if ids.isdisjoint(stale) else ids - stale
            for value, ids in table.columns.get(name, {}).items()
        }
        for value, more in found[name].items():
            column[value] = column.get(value, frozenset()) | more
        if column := {value: ids for value, ids in column.items() if ids}:
            columns[name] = column
    order = (
        models.Card.objects.filter(game=scope.game)
        .known_on(scope.rules.known_day)
        .values_list("pk", flat=True)
    )
    return Table(list(order), columns)


def _cells(scope: Scope, cards: QuerySet[models.Card]) -> Iterator[tuple[int, str, Any]]:
    current = {one.card.pk: one for one in scope.rules.cards(list(_changing(scope, cards).defer("imported")))}
    for pk, type_line, stats, faces in (
        cards.order_by().values_list("pk", "type_line", "stats", "faces").iterator()
    ):
        if one := current.get(pk):
            type_line, stats, faces = one.type_line, one.stats, one.card.faces
        for own in ({TYPE: type_line}, stats, *(face["stats"] for face in faces)):
            for name, value in own.items():
                for part in value if isinstance(value, list) else [value]:
                    if part is not None and part != "":
                        yield pk, name, part
    printings = models.Printing.objects.filter(card__in=cards.order_by()).exclude(set_name="")
    for pk, name in (
        printings.exclude(ahead_of(scope.rules.known_day)).order_by().values_list("card", "set_name")
    ):
        yield pk, SET, name


def _hashable(value: Any) -> Hashable:
    """A flag becomes a word, since True would be taken for 1."""
    return written(value) if isinstance(value, bool | list | dict) else value
