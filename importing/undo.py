"""Taking an import back."""

from typing import Any

from django.core import serializers
from django.db import IntegrityError, transaction

from corpus.access import require
from corpus.actions.editions import delete_edition
from corpus.actions.items import lock, record_author, refusing_if_cited
from corpus.actors import Actor
from corpus.changes import announce
from corpus.errors import Conflict
from corpus.models import Book, Edition, Game, Import, Item, Role, SourceFile
from corpus.rows import Row, write_rows
from importing.journal import in_batches, version_of


class ChangedSince(Conflict):
    """Undoing would lose later work. Repeat with `discard_changes` to do so."""


@transaction.atomic
def undo_import(record: Import, *, by: Actor, discard_changes: bool = False) -> None:
    """Delete what it added and restore what it changed. Refused while anything else cites what it added."""
    game = record.game
    if game is None:
        raise Conflict(f"{record.name} imported nothing, so there is nothing to undo.")
    require(by, Role.EDITOR, game)
    lock(game)
    record.refresh_from_db()
    if record.status != Import.Status.DONE:
        raise Conflict(f"The import of {record.name} is {record.status}, so it cannot be undone.")
    if not discard_changes and (changed := changed_since(record)):
        raise ChangedSince(
            f"{len(changed):,} of its items have changed since, such as “{changed[0]}”. "
            "Undoing it would lose that."
        )
    reason = f"Undid the import of {record.name}"
    for step in reversed(record.journal.get("steps", [])):
        if step["step"] == "created":
            _delete(game, step, by)
        elif step["step"] == "changed":
            _restore(game, step, by, reason)
        elif edition := Edition.objects.filter(pk=step["ids"][0]).first():
            rows, alive = (
                [Row(**row) for row in step["rows"]],
                set(edition.book.lineages.values_list("pk", flat=True)),
            )
            for row in rows:
                row.lineage_id = row.lineage_id if row.lineage_id in alive else None
            write_rows(edition, rows, by=by, reason=reason)
            announce(game, [edition])
    announce(game, [game], public=False)
    Import.objects.filter(pk=record.pk).update(status=Import.Status.UNDONE, journal={})
    record.status = Import.Status.UNDONE
    record.replaced_sources.clear()
    SourceFile.objects.delete_unused()


def changed_since(record: Import) -> list[Item]:
    """Its items that an editor or a later import has changed."""
    return [
        item
        for label, versions in record.journal.get("versions", {}).items()
        for batch in in_batches(label, list(versions))
        for item in batch
        if version_of(item) != versions[str(item.pk)]
    ]


def _delete(game: Game, step: dict[str, Any], by: Actor) -> None:
    for batch in in_batches(step["model"], step["ids"]):
        if batch.model is Edition:
            for edition in batch:
                delete_edition(edition, by=by)
            continue
        if batch.model is Book:
            batch = batch.filter(editions=None)  # It stays if it has gained other editions.
        rows = list(batch)
        announce(game, [row for row in rows if isinstance(row, Item)], "deleted")
        with refusing_if_cited(f"What this import added ({batch.model._meta.verbose_name_plural})"):
            batch.delete()


def _restore(game: Game, step: dict[str, Any], by: Actor, reason: str) -> None:
    present = {row.pk: row for batch in in_batches(step["model"], step["ids"]) for row in batch}
    restored = []
    for stored in serializers.deserialize("python", step["before"], ignorenonexistent=True):
        row = stored.object
        if isinstance(row, Item):
            # The old version comes back too, so that the import before this one can be undone in its turn.
            record_author(row, by, reason)
            restored.append(row)
        try:
            with transaction.atomic():
                row.save()
                for name, ids in (stored.m2m_data or {}).items():
                    getattr(row, name).set(ids)
        except IntegrityError:
            raise Conflict(
                f"“{row}” cannot be restored, because something newer has taken its place."
            ) from None
        if isinstance(row, Edition):
            row.touch()
    public = any(item.is_public for item in [*restored, *present.values()] if isinstance(item, Item))
    announce(game, restored, public=public)
