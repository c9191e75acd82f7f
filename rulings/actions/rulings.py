"""Writing rulings, and moving them from draft to published, superseded or withdrawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from corpus.access import require
from corpus.actions.items import InvalidItem, begin_edit, save_item
from corpus.actions.versions import keep_first_versions
from corpus.actors import Actor, account
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import Book, Card, Edition, Lineage, Role
from rulings.citations import CHECKED, Citer
from rulings.in_force import RulesInForce
from rulings.models import Citation, Ruling
from rulings.review import Checker

Status = Ruling.Status


@dataclass(frozen=True)
class RuleNumber:
    """A rule as someone typed it. If it means no one rule, it is kept as written and tried again."""

    text: str
    book: Book | None = None


@transaction.atomic
def save_ruling(
    ruling: Ruling,
    *,
    by: Actor,
    rules: Sequence[Lineage | RuleNumber] | None = None,
    cards: Sequence[Card | str] | None = None,
    under: Edition | None = None,
    vouched: bool = True,
    reason: str = "",
) -> Ruling:
    """Add or change a ruling, its status included. `rules` or `cards` left out stay as they are.

    Citations that are still unresolved stay too.
    New citations, and new words for a sound ruling, count as checked, unless `vouched` is false.
    Its numbers are those of the edition `under`, if given. A card's name is kept until that card arrives.
    """
    stored = begin_edit(ruling, by=by)
    was = stored.status if stored else ""
    for field, cited in (("rules", rules), ("cards", cards)):
        owners = [item.book if isinstance(item, RuleNumber) else item for item in cited or ()]
        if any(one and not isinstance(one, str) and one.owning_game != ruling.game for one in owners):
            raise InvalidItem({field: ["One of them belongs to another game."]})
    if ruling.status == Status.SUPERSEDED and was != Status.SUPERSEDED and not ruling.superseded_by:
        raise InvalidItem({"status": ["Use “supersede”, which names the ruling that replaces this one."]})
    if ruling.status != was:
        ruling.status_note = reason if ruling.status in (Status.WITHDRAWN, Status.SUPERSEDED) else ""
    if ruling.status == Status.PUBLISHED and was == Status.SUPERSEDED:
        ruling.superseded_by = None
    elif ruling.status == Status.PUBLISHED and ruling.superseded_by:  # It was superseded, then withdrawn.
        ruling.status = Status.SUPERSEDED
    if ruling.status == Status.PUBLISHED:
        ruling.published_at = ruling.published_at or timezone.now()
    if cards is not None and ruling.kind != Ruling.Kind.POLICY:
        ruling.kind = Ruling.Kind.CARD if cards else Ruling.Kind.GENERAL
    if stored is None:
        ruling.created_by = account(by)
    elif rules is not None or cards is not None:
        keep_first_versions(Ruling, [stored.pk])
        stored.history.filter(cited__isnull=True).update(cited=stored.cited_ids())

    save_item(ruling, by=by, reason=reason, action=ruling.status if stored and ruling.status != was else "")
    citer = Citer(ruling.game, under)
    if stored:
        restated = citer.restate(ruling, stored.citations.all(), stored.statement, vouched=vouched)
        Citation.objects.bulk_update(restated, CHECKED)
    _cite(citer, ruling, stored, rules, cards, vouched)
    return ruling


def publish_ruling(ruling: Ruling, *, by: Actor, reason: str = "") -> Ruling:
    ruling.status = Status.PUBLISHED
    return save_ruling(ruling, by=by, reason=reason or "Published")


def withdraw_ruling(ruling: Ruling, *, by: Actor, reason: str = "") -> Ruling:
    ruling.status = Status.WITHDRAWN
    return save_ruling(ruling, by=by, reason=reason or "Withdrawn")


@transaction.atomic
def supersede_ruling(ruling: Ruling, replacement: Ruling, *, by: Actor, reason: str = "") -> Ruling:
    """The replacement is published, and takes over on its date, or today if it has none.

    Only the link is stored, so the ruling stands for as long as its replacement does not.
    """
    require(by, Role.EDITOR, ruling.game)
    old, new = (begin_edit(one, by=by) or one for one in (ruling, replacement))
    if not ruling.is_public:
        status = ruling.get_status_display().lower()
        raise Conflict(f"Only a published ruling can be superseded, and “{ruling}” is {status}.")
    if old.ends_on:
        raise Conflict(f"“{ruling}” is superseded already, by “{old.superseded_by}”.")
    if replacement == ruling or replacement.status == Status.WITHDRAWN or new.ends_on:
        raise Conflict("The replacement must be another ruling, and one that stands.")
    if replacement.status != Status.PUBLISHED or replacement.date is None:
        replacement.date, replacement.superseded_by = replacement.date or today(), None
        publish_ruling(replacement, by=by, reason=f"Replaces ruling {ruling.pk}")
    ruling.status, ruling.superseded_by = Status.SUPERSEDED, replacement
    return save_ruling(ruling, by=by, reason=reason or f"Superseded by ruling {replacement.pk}")


@transaction.atomic
def confirm_ruling(
    ruling: Ruling, *, by: Actor, rules: RulesInForce | None = None, reason: str = ""
) -> Ruling:
    """“Still correct” under today's wording, or under `rules`, such as those of an upcoming edition."""
    require(by, Role.EDITOR, ruling.game)
    save_item(ruling, by=by, reason=reason or "Still correct", action="confirmed")
    checker = Checker(rules or RulesInForce(ruling.game, ruling.review_day))
    for citation in ruling.citations.exclude(kind=Citation.Kind.MENTION):
        if citation.is_resolved:
            checker.accept(citation)
            citation.pinned = True
            citation.save()
    getattr(ruling, "_prefetched_objects_cache", {}).pop("citations", None)
    return ruling


def _cite(
    citer: Citer,
    ruling: Ruling,
    stored: Ruling | None,
    rules: Sequence[Lineage | RuleNumber] | None,
    cards: Sequence[Card | str] | None,
    vouched: bool,
) -> None:
    """Citations that stay keep the wording that they were checked against."""
    existing = list(Citation.objects.filter(ruling=ruling))
    replaced: dict[str, bool] = {Citation.Kind.RULE: rules is not None, Citation.Kind.CARD: cards is not None}
    wanted = [
        old for old in existing if old.kind in replaced and not (replaced[old.kind] and old.is_resolved)
    ]
    wanted += [old for old in existing if old.link and old.kind == Citation.Kind.MENTION]
    wanted += [_cite_rule(citer, ruling, rule) for rule in rules or ()]
    wanted += [
        citer.card(ruling, None, card) if isinstance(card, str) else citer.card(ruling, card)
        for card in cards or ()
    ]
    # A number that is in the prose already goes on meaning the rule that it meant, unless the date changes.
    same_day = stored is not None and stored.date == ruling.date
    known = {_identity(old): old for old in existing if old.kind != Citation.Kind.MENTION or same_day}
    kept: dict[tuple[str, object], Citation] = {}
    for citation in [*wanted, *citer.mentions(ruling, wanted)]:
        kept.setdefault(_identity(citation), known.get(_identity(citation), citation))
    Citation.objects.filter(pk__in=[old.pk for old in existing if old not in kept.values()]).delete()
    added = [citation for citation in kept.values() if citation.pk is None]
    for citation in () if vouched else added:
        citation.accepted = []
    Citation.objects.bulk_create(added)
    getattr(ruling, "_prefetched_objects_cache", {}).pop("citations", None)


def _identity(citation: Citation) -> tuple[str, object]:
    target = None if citation.kind == Citation.Kind.MENTION else citation.lineage_id or citation.card_id
    return citation.kind, target or citation.link or citation.cited_as


def _cite_rule(citer: Citer, ruling: Ruling, chosen: Lineage | RuleNumber) -> Citation:
    if isinstance(chosen, RuleNumber):
        return citer.rule(ruling, chosen.text, chosen.book)
    citation = Citation(ruling=ruling, kind=Citation.Kind.RULE, book=chosen.book, lineage=chosen, pinned=True)
    for day in (ruling.date, None):
        if rule := citer.rules_on(day).locate(chosen.pk):
            citation.cited_as = rule.ref
            citer.check(citation, day)
            return citation
    # The rule is only in a past, upcoming or draft edition.
    section = chosen.sections.select_related("edition__book").order_by("-edition").first()
    if section is None:
        raise InvalidItem({"rules": ["One of them is in no edition."]})
    citation.cited_as = section.ref
    Checker(RulesInForce(ruling.game, today()).with_edition(section.edition)).accept(citation)
    return citation
