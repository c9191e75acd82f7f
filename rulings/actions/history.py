"""Going back to an earlier version of an item."""

from typing import Any

from django.db import transaction
from django.utils import timezone

from corpus.actions.items import save_item
from corpus.actors import Actor
from corpus.errors import Conflict, NotFound
from corpus.models import Card, Item, Lineage, Section
from rulings.actions.errata import save_erratum
from rulings.actions.rulings import save_ruling
from rulings.models import Erratum, PreparedQuestion, Ruling

_PUBLICATION: dict[type[Item], list[str]] = {Ruling: ["status"], Erratum: ["is_draft"]}
_BESIDE_THE_FORM: dict[type[Item], tuple[str, ...]] = {
    Section: ("figures",),
    Ruling: ("formatting",),
    Card: ("wordings", "picture", "picture_address", "hides_picture"),
}


@transaction.atomic
def revert_item(item: Item, history_id: int, *, by: Actor) -> Item:
    """Save that version's content as a new version. Whether the item is published stays as it is."""
    past: Any = item.history.filter(history_id=history_id).first() if hasattr(item, "history") else None
    if past is None:
        raise NotFound(f"This {item._meta.verbose_name} has no such version.")
    beside = _BESIDE_THE_FORM.get(type(item), ())
    if isinstance(item, PreparedQuestion) and item.lineage_id != past.lineage_id:
        beside = ("other_rules", "stretch", "fingerprints")  # Its passage goes back with its rule.
    for field in past.tracked_fields:
        if field.editable and field.name not in ("id", *_PUBLICATION.get(type(item), ())):
            value = getattr(past, field.attname)
            if field.is_relation and value and not field.related_model.objects.filter(pk=value).exists():
                raise Conflict(f"That version's {field.verbose_name} has been deleted since.")
            setattr(item, field.attname, value)
    for name in beside:
        setattr(item, name, getattr(past, name))
    reason = f"Reverted to the version of {timezone.localtime(past.history_date):%Y-%m-%d %H:%M}"
    if isinstance(item, Ruling) and past.cited is not None:
        rules = list(Lineage.objects.filter(pk__in=past.cited["rules"]))
        cards = list(Card.objects.filter(pk__in=past.cited["cards"]))
        return save_ruling(item, by=by, rules=rules, cards=cards, vouched=False, reason=reason)
    if isinstance(item, Ruling):
        return save_ruling(item, by=by, vouched=False, reason=reason)
    if isinstance(item, Erratum):
        return save_erratum(item, by=by, reason=reason)
    return save_item(item, by=by, reason=reason)
