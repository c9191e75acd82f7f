"""Rules as things to cite: naming them, finding them as one types, and their aliases."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from corpus.admin.editions import Standing, standings
from corpus.admin.items import ItemAdmin
from corpus.admin.pages import Link, admin_url, shorten
from corpus.admin.scoped import MAX_CHOICES
from corpus.admin.searching import MAX_QUERY, words_in
from corpus.folding import fold
from corpus.models import Edition, Game, Lineage, Section
from corpus.tree import Rule, Tree, tree_of

_FOLDED: WeakKeyDictionary[Tree, list[tuple[str, str, str]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class RuleName:
    """A rule as it stands today, or else in the nearest edition that has it."""

    section_id: int
    ref: str
    words: str
    where: str  # its book and edition, where they are not the obvious ones

    def __str__(self) -> str:
        return f"{self.ref} {self.words}" + (f" ({self.where})" if self.where else "")

    @property
    def url(self) -> str:
        return admin_url(Section(pk=self.section_id))


def rule_names(lineage_ids: Iterable[int | None]) -> dict[int, RuleName]:
    sections = Section.objects.filter(lineage__in=set(lineage_ids) - {None})
    games = sections.values("edition__book__game")
    editions = standings(Edition.objects.filter(book__game__in=games))
    held: dict[int, list[Section]] = {}
    for section in sections.only("edition", "lineage", "ref", "title", "text"):
        held.setdefault(section.edition_id, []).append(section)
    names: dict[int, RuleName] = {}
    for edition, where in _whereabouts(editions).items():
        for section in held.get(edition.pk, ()):
            words = shorten(section.title or section.text, 60)
            names.setdefault(section.lineage_id, RuleName(section.pk, section.ref, words, where))
    return names


def find_rules(game: Game, typed: str) -> dict[int, RuleName]:
    """By number first, then by title, then by text. A past edition offers only the rules that have gone."""
    editions = standings(Edition.objects.filter(book__game=game))
    words = [fold(word) for word in words_in(typed)]
    ranked: list[tuple[int, Rule, str]] = []
    standing: set[int] = set()
    for edition, where in _whereabouts(editions).items():
        tree = tree_of(edition)
        exact = tree.find(typed[:MAX_QUERY].strip()) if words else None
        past = editions[edition] == "past"
        for rule, folded in zip(tree.rules, _folded(tree), strict=True):
            if past and rule.lineage_id in standing:
                continue
            if (rank := 0 if rule is exact else _rank(*folded, words)) is not None:
                ranked.append((rank + 4 * past, rule, where))
        standing |= tree.by_lineage.keys()
    found: dict[int, RuleName] = {}
    for _, rule, where in sorted(ranked, key=lambda one: one[0])[: MAX_CHOICES * len(editions)]:
        found.setdefault(
            rule.lineage_id, RuleName(rule.id, rule.ref, shorten(rule.title or rule.text, 60), where)
        )
    return dict(list(found.items())[:MAX_CHOICES])


def _rank(ref: str, title: str, text: str, words: list[str]) -> int | None:
    if ref.startswith(" ".join(words)):
        return 1
    rest = [word for word in words if word not in ref and word not in title]
    return 2 if not rest else 3 if all(word in text for word in rest) else None


def _folded(tree: Tree) -> list[tuple[str, str, str]]:
    """Kept as long as the tree is, because it is searched at every keystroke."""
    if tree not in _FOLDED:
        _FOLDED[tree] = [(fold(rule.ref), fold(rule.title), fold(rule.text)) for rule in tree.rules]
    return _FOLDED[tree]


def _whereabouts(editions: dict[Edition, Standing]) -> dict[Edition, str]:
    books = Counter(book.game_id for book in {edition.book for edition in editions})
    return {
        edition: ", ".join(
            [edition.book.name] * (books[edition.book.game_id] > 1)
            + [f"{standing} edition {edition.label}"] * (standing != "in force")
        )
        for edition, standing in editions.items()
    }


@admin.register(Lineage)
class RuleAdmin(ItemAdmin):
    introduction = "The rules that have aliases. To give one to another rule, open it under Sections."
    list_display = ["rule", "known_as", "game"]
    list_select_related = ["book__game"]
    search_fields = ["aliases"]
    fields = ["aliases"]
    actions = ()
    view_on_site = False  # type: ignore[assignment]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        return super().get_search_results(request, queryset.exclude(aliases=[]), search_term)

    def choices(self, request: HttpRequest, game: Game, typed: str) -> dict[int, str]:
        return {pk: str(name) for pk, name in find_rules(game, typed).items()}

    def labels(self, rows: QuerySet[Any]) -> dict[int, str]:
        ids = list(rows.values_list("pk", flat=True))
        names = rule_names(ids)
        return {pk: str(names.get(pk, "A removed rule")) for pk in ids}

    def links(self, request: HttpRequest, item: Lineage) -> list[Link]:
        return [Link("Open the rule", name.url, "article") for name in rule_names([item.pk]).values()]

    def prepare_rows(self, request: HttpRequest, rows: Sequence[Any]) -> None:
        names = rule_names(row.pk for row in rows)
        for row in rows:
            row.name = names.get(row.pk)

    def rule(self, lineage: Any) -> str:
        return str(lineage.name or "A removed rule")

    @admin.display(description="Aliases")
    def known_as(self, lineage: Lineage) -> str:
        return shorten(", ".join(lineage.aliases))

    def game(self, lineage: Lineage) -> str:
        return lineage.book.game.name
