"""Adding to items' histories in bulk."""

from typing import Any

from django.db.models import Exists, Model, OuterRef, QuerySet
from django.utils import timezone

from corpus.actors import Actor, account
from corpus.bulk import in_batches, insert_from
from corpus.models.base import Origin


def keep_first_versions(model: type[Model], ids: list[int]) -> None:
    """Imports write no history for much of what they add, so call this before such rows change."""
    if history := getattr(model, "history", None):
        unrecorded = model._default_manager.filter(~Exists(history.filter(id=OuterRef("pk"))))
        for batch in in_batches(unrecorded, ids):
            add_versions(batch, "+", "As imported", Origin.IMPORT)


def add_versions(rows: QuerySet[Any], sign: str, reason: str, origin: Origin, by: Actor = None) -> None:
    """Copy the rows, as they are stored, into their history."""
    versions = rows.model.history.model
    about = {
        "history_type": sign,
        "history_date": timezone.now(),
        "history_change_reason": reason,
        "history_origin": origin,
        "history_user": getattr(account(by), "pk", None),
    }
    copied = {field.name: field.attname for field in versions.tracked_fields}
    insert_from(versions, rows.order_by("pk"), copied, about)
