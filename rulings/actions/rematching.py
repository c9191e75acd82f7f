"""Correcting which rule of an earlier edition a section carries on."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import F

from corpus.access import require
from corpus.actions.items import begin_edit, save_item
from corpus.actors import Actor
from corpus.errors import Conflict, InvalidInput
from corpus.models import Edition, Lineage, Role, Section
from corpus.tree import Rule, Tree, tree_of
from rulings.actions.identities import Holders, hand_over, hand_over_all
from rulings.actions.mending import only_in
from rulings.models import Ruling


@transaction.atomic
def rematch_section(section: Section, earlier: Section | None, *, by: Actor) -> Section:
    """Make it the same rule as `earlier`, or with None, a new one. Later editions follow it.

    A section that had been matched to `earlier` becomes a new rule.
    """
    begin_edit(section, by=by)
    book, old = section.edition.book, section.lineage
    editions = sorted(book.editions.all(), key=lambda one: one.position)
    at = editions.index(section.edition)
    before = editions[:at]
    onward = [one for one in editions[at:] if old.pk in tree_of(one).by_lineage]
    if any(one.is_public for one in onward):
        require(by, Role.EDITOR, book.game)
    if earlier is None:
        if not any(old.pk in tree_of(one).by_lineage for one in before):
            raise Conflict(f"{section.ref} is a new rule already.")
        reason, heir = f"Made {section.ref} a new rule", Lineage.objects.create(book=book)
    else:
        if earlier.edition not in before:
            raise InvalidInput(f"Choose a rule from an edition of {book} that comes before this one.")
        heir = Lineage.objects.get(sections=earlier)
        if heir == old:
            raise Conflict(f"{section.ref} is matched to {earlier.ref} already.")
        reason = f"Matched {section.ref} to {earlier.ref} of {earlier.edition.label}"
        if displaced := [one for one in onward if heir.pk in tree_of(one).by_lineage]:
            _branch(heir, Lineage.objects.create(book=book), before, displaced, by, reason)
    _branch(old, heir, before, onward, by, reason)
    for edition in onward:
        save_item(edition, by=by, reason=reason)
    return Section.objects.get(pk=section.pk)


def _branch(
    old: Lineage, heir: Lineage, before: Sequence[Edition], onward: Sequence[Edition], by: Actor, reason: str
) -> None:
    """From these editions on, the rule is `heir`. What was written about their wording goes with it."""
    holders = _written_against(old, before, onward)
    old.sections.filter(edition__in=onward).update(lineage=heir, version=F("version") + 1)
    for edition in onward:
        edition.touch()
    if old.sections.exists():
        hand_over(holders, heir, by=by, reason=reason)
    else:
        hand_over_all(old, heir, by=by, reason=reason)


def _written_against(lineage: Lineage, before: Sequence[Edition], onward: Sequence[Edition]) -> Holders:
    earlier, later = [tree_of(one) for one in before], [tree_of(one) for one in onward]
    first = next((one for one in onward if one.published_at), None)

    def names_it(typed: str, trees: Sequence[Tree]) -> bool:
        return any((rule := tree.find(typed)) and rule.lineage_id == lineage.pk for tree in trees)

    def is_of_their_time(ruling: Ruling) -> bool:
        if first is None or first.published_at is None or (ruling.date and ruling.date < first.position[0]):
            return False
        return ruling.published_at is None or ruling.published_at > first.published_at

    def wordings(trees: Sequence[Tree]) -> list[Rule]:
        return [tree.by_lineage[lineage.pk] for tree in trees if lineage.pk in tree.by_lineage]

    citations = [
        citation
        for citation in lineage.citations.select_related("ruling")
        if names_it(citation.cited_as, later)
        and (not names_it(citation.cited_as, earlier) or is_of_their_time(citation.ruling))
    ]
    errata = [
        erratum
        for erratum in lineage.errata.all()
        if any(all(only_in(erratum.before, new, old) for old in wordings(earlier)) for new in wordings(later))
    ]
    return Holders(citations, errata, list(lineage.terms.filter(edition__in=onward)))
