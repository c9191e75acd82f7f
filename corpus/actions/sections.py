"""Adding a rule that an import missed, deleting one, proofreading one, and giving one an alias."""

from django.db import transaction
from django.db.models import RESTRICT, F

from corpus.actions.editions import forget_rules
from corpus.actions.items import begin_edit, cited_by, delete_item, lock, save_item
from corpus.actors import Actor
from corpus.changes import announce
from corpus.errors import Conflict, InvalidInput, NotFound
from corpus.folding import name_key
from corpus.models import Edition, Lineage, Section
from corpus.tree import Rule, tree_of


@transaction.atomic
def add_section(section: Section, beside: Section, *, under: bool, by: Actor) -> Section:
    """As the last rule under `beside`, or else as the next one after it."""
    lock(beside.owning_game)
    section.edition = edition = beside.edition
    section.parent_id = beside.pk if under else beside.parent_id
    section.order = max(rule.order for rule in _with_descendants(beside)) + 1
    section.lineage = Lineage.objects.create(book=edition.book)
    edition.sections.filter(order__gte=section.order).update(order=F("order") + 1)
    return save_item(section, by=by)


@transaction.atomic
def delete_section(section: Section, *, by: Actor) -> None:
    """With all that is under it."""
    begin_edit(section, by=by)
    refuse_if_cited(section)
    name, doomed = str(section), _with_descendants(section)
    below = section.edition.sections.filter(pk__in=[rule.id for rule in doomed[1:]])
    announce(section.owning_game, list(below), "deleted", public=section.is_public)
    delete_item(section, by=by)
    forget_rules(section.edition.book, [rule.lineage_id for rule in doomed], name)


def refuse_if_cited(section: Section) -> None:
    """A draft may drop a cited rule, as the next edition of a book may."""
    if not section.is_public:
        return
    lineages = [rule.lineage_id for rule in _with_descendants(section)]
    holders = [
        holder
        for relation in Lineage._meta.related_objects
        if relation.on_delete is RESTRICT and relation.related_model is not Section
        for holder in relation.field.model._default_manager.filter(**{f"{relation.field.name}__in": lineages})
    ]
    if holders:
        raise Conflict(f"“{section}” cannot be deleted: {cited_by(holders)}")


def mark_proofread(section: Section, *, by: Actor, reason: str = "") -> Section:
    """With whatever corrections it has been given."""
    section.needs_proofreading, section.doubts = False, []
    return save_item(section, by=by, reason=reason or "Proofread")


@transaction.atomic
def add_alias(lineage: Lineage, alias: str, *, by: Actor, reason: str = "") -> Lineage:
    """Whatever aliases it has gained meanwhile are kept."""
    alias = " ".join(alias.split())
    if not alias:
        raise InvalidInput("Give the words that fans use for this rule.")
    lock(lineage.owning_game)
    lineage.refresh_from_db()
    if name_key(alias) not in map(name_key, lineage.aliases):
        lineage.aliases = [*lineage.aliases, alias]
    return save_item(lineage, by=by, reason=reason)


def _with_descendants(section: Section) -> list[Rule]:
    rule = tree_of(Edition.objects.only("stamp").get(pk=section.edition_id)).by_id.get(section.pk)
    if rule is None:
        raise NotFound("This section has been deleted.")
    return list(rule.walk())
