"""Handing what points at one rule to another, so that mending an edition strands nothing."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Q

from corpus.access import require
from corpus.actions.items import record_author, save_item
from corpus.actions.versions import keep_first_versions
from corpus.actors import Actor
from corpus.changes import announce
from corpus.models import Edition, Lineage, Role, Term
from rulings.models import Citation, Erratum, PreparedQuestion


@dataclass(frozen=True)
class Holders:
    """Some of what points at a rule."""

    citations: Iterable[Citation] = ()
    errata: Iterable[Erratum] = ()
    terms: Iterable[Term] = ()


def hand_over(holders: Holders, heir: Lineage, *, by: Actor, reason: str) -> None:
    """A citation keeps the wording that it was checked against, so its ruling goes to review if need be."""
    game, citations = heir.owning_game, list(holders.citations)
    items: list[Erratum | Term] = [*holders.errata, *holders.terms]
    rulings = list({citation.ruling for citation in citations})
    if any(item.is_public for item in [*items, *rulings]):
        require(by, Role.EDITOR, game)
    for citation in citations:
        citation.lineage = heir
        citation.save(update_fields=["lineage"])
    for item in items:
        keep_first_versions(type(item), [item.pk])
        item.lineage, item.version = heir, item.version + 1
        record_author(item, by, reason)
        item.save()
    announce(game, [*rulings, *items])


def hand_over_all(lineage: Lineage, heir: Lineage, *, by: Actor, reason: str) -> None:
    """Hand over everything, aliases included. The lineage goes if no edition has it any more."""
    is_gone = not lineage.sections.exists()
    terms = lineage.terms.filter(Q() if is_gone else ~Q(edition__status=Edition.Status.DRAFT))
    hand_over(Holders(lineage.citations.all(), lineage.errata.all(), terms), heir, by=by, reason=reason)
    heir.patch_notes.add(*lineage.patch_notes.all())
    _hand_over_questions(lineage, heir)
    if set(lineage.aliases) - set(heir.aliases):
        heir.aliases = list(dict.fromkeys([*heir.aliases, *lineage.aliases]))
        save_item(heir, by=by, reason=reason)
    if is_gone:
        lineage.delete()


def _hand_over_questions(lineage: Lineage, heir: Lineage) -> None:
    """They keep their fingerprints, so they lapse unless the heir is worded as their rule was."""
    game = heir.owning_game
    questions = list(game.prepared_questions.on_rule(lineage).select_related("lineage"))
    for question in questions:
        if question.lineage == lineage:
            question.lineage = heir
        others = dict.fromkeys(heir.uid if uid == lineage.uid else uid for uid in question.other_rules)
        question.other_rules = [uid for uid in others if uid != question.lineage.uid]
        question.version += 1
    PreparedQuestion.objects.bulk_update(questions, ["lineage", "other_rules", "version"])
    announce(game, questions)


def lives_elsewhere(lineage_id: int, edition: Edition) -> bool:
    """Whether another edition has the rule. For a published one, a draft does not count."""
    others = Edition.objects.filter(sections__lineage=lineage_id).exclude(pk=edition.pk)
    return (others.published() if edition.is_public else others).exists()
