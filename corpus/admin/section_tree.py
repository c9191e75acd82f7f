"""An edition as a tree. A branch is fetched when it is opened, so a page never holds a whole long book."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse

from corpus.admin.editions import standings
from corpus.admin.pages import admin_url, fragment, ids_in, page, shorten
from corpus.admin.related import RELATED
from corpus.admin.roles import games_of
from corpus.models import Edition, Import, Section
from corpus.tree import Rule, tree_of

PARAMETERS = {"game", "book", "edition", "open"}
MAX_SIBLINGS = 250


@dataclass(frozen=True)
class Twig:
    rule: Rule
    url: str
    words: str
    rulings: int
    errata: int
    branch: "Branch | None"  # if it is open


@dataclass(frozen=True)
class Branch:
    twigs: list[Twig]
    rest_url: str  # of further siblings


def tree_page(request: HttpRequest) -> HttpResponse:
    games = {game.pk: game for game in games_of(request)}
    editions = standings(Edition.objects.filter(book__game__in=list(games)))
    ordered = sorted(editions, key=lambda edition: list(games).index(edition.book.game_id))
    wanted = {name: ids_in(request.GET.getlist(name)) for name in PARAMETERS}
    fitting = [
        edition
        for edition in ordered
        if all(
            pk in wanted[name] or not wanted[name]
            for name, pk in (
                ("game", edition.book.game_id),
                ("book", edition.book_id),
                ("edition", edition.pk),
            )
        )
    ]
    context = {"opts": Section._meta, "import_url": admin_url(Import, "add", game=request.GET.get("game"))}
    if not fitting:
        return page(request, "tree", "Sections", **context)
    edition, tree = fitting[0], tree_of(fitting[0])
    shown = next(filter(None, map(tree.by_id.get, wanted["open"])), None)
    return page(
        request,
        "tree",
        "Sections",
        **context,
        edition=edition,
        edition_url=admin_url(edition),
        editions=[
            {"game": games[one.book.game_id], "edition": one, "standing": editions[one]} for one in ordered
        ],
        branch=top_branch(edition, shown),
        shown=shown,
        total=len(tree.rules),
        to_proofread=sum(rule.is_doubtful for rule in tree.rules),
    )


def top_branch(edition: Edition, shown: Rule | None = None) -> Branch:
    """The top of the book, opened down to `shown`."""
    return _Grower(edition, [*shown.ancestors, shown] if shown else []).grow(None, tree_of(edition).roots)


def branch_view(request: HttpRequest) -> HttpResponse:
    """The rules under `parent`, or at the top of the edition, from the `start`th."""
    editions = Edition.objects.filter(book__game__in=games_of(request)).only("stamp", "book", "status")
    edition = editions.filter(pk__in=ids_in(request.GET.getlist("edition"))).first()
    if edition is None:
        raise Http404
    [parent_id], [start] = (ids_in([request.GET.get(name)]) or [0] for name in ("parent", "start"))
    tree = tree_of(edition)
    parent = tree.by_id.get(parent_id)
    rules = parent.children if parent else [] if parent_id else tree.roots
    return fragment(
        request, "branch", branch=_Grower(edition, []).grow(parent, rules, start), edition=edition
    )


class _Grower:
    def __init__(self, edition: Edition, opened: Sequence[Rule]) -> None:
        self.edition, self.opened = edition, opened
        self.counts = {
            plural: counts
            for related in RELATED
            for plural, counts in related.counts(edition.book_id).items()
        }

    def grow(self, parent: Rule | None, rules: Sequence[Rule], start: int = 0) -> Branch:
        end = max([start + MAX_SIBLINGS, *(rules.index(rule) + 10 for rule in self.opened if rule in rules)])
        rest = admin_url(Section, "branch", edition=self.edition.pk, parent=parent and parent.id, start=end)
        return Branch([self._twig(rule) for rule in rules[start:end]], rest if end < len(rules) else "")

    def _twig(self, rule: Rule) -> Twig:
        return Twig(
            rule,
            admin_url(Section(pk=rule.id)),
            shorten(rule.text, 160),
            self.counts["rulings"].get(rule.lineage_id, 0),
            self.counts["errata"].get(rule.lineage_id, 0),
            self.grow(rule, rule.children) if rule in self.opened else None,
        )
