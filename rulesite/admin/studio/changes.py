"""What an edition changes, word by word, and which rulings that will send to review."""

from collections import Counter
from dataclasses import dataclass

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from corpus.admin.pages import Tone, admin_url, ids_in
from corpus.comparing import RuleChange, compare, compare_glossaries, full_wording
from corpus.matching import Piece, word_diff
from corpus.models import Edition
from corpus.timeline import predecessor
from corpus.tree import tree_of
from rulesite.admin.studio.frame import edition_page
from rulings.actions.reviewing import rules_for_review
from rulings.admin.review import review_url
from rulings.doubtful import rulings_to_review
from rulings.models import Erratum, Ruling
from rulings.review import errata_to_review

PER_PAGE = 50
RENUMBERED = "renumbered"
_KINDS: dict[str, Tone] = {"edited": "info", "added": "good", "removed": "bad", RENUMBERED: "plain"}


@dataclass(frozen=True)
class Entry:
    change: RuleChange
    kind: str
    tone: Tone
    pieces: list[Piece]
    rulings: list[Ruling]
    match_url: str


@dataclass(frozen=True)
class Fallout:
    """What is in review once the edition is in force, on account of its book."""

    rulings: dict[Ruling, set[int]]  # with the lineages whose wording has changed
    errata: list[Erratum]


def fallout_of(edition: Edition) -> Fallout:
    rules = rules_for_review(edition.owning_game, edition)
    ours = set(edition.book.lineages.values_list("pk", flat=True))
    doubted = {
        found.ruling: {doubt.citation.lineage_id or 0 for doubt in found.doubts} & ours
        for found in rulings_to_review(rules)
    }
    return Fallout(
        {ruling: lineages for ruling, lineages in doubted.items() if lineages},
        [found.erratum for found in errata_to_review(rules) if found.erratum.lineage_id in ours],
    )


def kind_of(change: RuleChange) -> str:
    return RENUMBERED if change.is_renumbering else change.change.removeprefix("moved_and_")


def tally(changes: list[RuleChange]) -> dict[str, int]:
    counts = Counter(map(kind_of, changes))
    return {kind: counts[kind] for kind in _KINDS if counts[kind]}


def earlier_editions(edition: Edition) -> list[Edition]:
    """The latest first."""
    others = edition.book.editions.defer("report", "manuscript")
    earlier = [other for other in others if other.position < edition.position]
    return sorted(earlier, key=lambda other: other.position, reverse=True)


def base_of(request: HttpRequest, edition: Edition) -> Edition | None:
    """The edition to compare with: the one in the address, or else the one that this replaces."""
    earlier, wanted = earlier_editions(edition), ids_in(request.GET.getlist("from"))
    named = [other for other in earlier if other.pk in wanted]
    return named[0] if named else predecessor(edition) or next(iter(earlier), None)


def changes_view(request: HttpRequest, edition: Edition) -> HttpResponse:
    base = base_of(request, edition)
    if base is None:
        return edition_page(request, edition, "changes", "changes")
    changes, fallout = compare(tree_of(base), tree_of(edition)), fallout_of(edition)
    show = request.GET.get("show", "")
    show = show if show in _KINDS else ""
    listed = [one for one in changes if (kind_of(one) == show if show else not one.is_renumbering)]
    shown = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    counts = tally(changes)
    terms = [] if show or shown.has_previous() else compare_glossaries(base, edition)
    return edition_page(
        request,
        edition,
        "changes",
        "changes",
        base=base,
        bases=earlier_editions(edition),
        show=show,
        counts=counts,
        reworded=len(changes) - counts.get(RENUMBERED, 0),
        shown=shown,
        entries=[_entry(request, change, edition, base, fallout) for change in shown],
        terms=[(term, _KINDS[term.change], word_diff(term.old or "", term.new or "")) for term in terms],
        fallout=fallout,
        review_url=review_url(edition=edition),
    )


def _entry(
    request: HttpRequest, change: RuleChange, edition: Edition, base: Edition, fallout: Fallout
) -> Entry:
    rules = [rule for rule in (change.old, change.new) if rule]
    above = {one.lineage_id for rule in rules for one in (rule, *rule.ancestors)}
    kind, side = kind_of(change), "section" if change.new else "earlier"
    query = {side: rules[-1].id, "from": base.pk, "next": request.get_full_path()}
    return Entry(
        change,
        kind,
        _KINDS[kind],
        word_diff(full_wording(change.old), full_wording(change.new)),
        [] if change.is_renumbering else [one for one, cited in fallout.rulings.items() if cited & above],
        admin_url(edition, "match", **query),
    )
