"""Making rows agree with an export's entries, without overwriting what editors have done on this site."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from corpus.actions.items import keep_first_version
from corpus.actors import account
from corpus.models import ImportedItem, Item
from importing.folders.exports import schema
from importing.run import ImportRun
from importing.tables.storing.batch import as_json, save_changes

T = TypeVar("T", bound=Item)
S = TypeVar("S", bound=schema.Shape)

_BY_IMPORTS = ("Imported from ", "As imported", "Undid the import ")


def edited_here(row: Any) -> bool:
    """Whether the last change to it was an editor's."""
    latest = row.history.order_by("-history_id").first() if row.pk else None
    return latest is not None and not (latest.history_change_reason or "").startswith(_BY_IMPORTS)


def may_replace(run: ImportRun, row: Item, *, edited: bool) -> bool:
    if edited:
        outcome = (
            "The export's replaced it, and the history has the editor's."
            if run.options.overwrite
            else "That was kept; --overwrite takes the export's."
        )
        run.report.warnings.append(f"An editor has changed the {row._meta.verbose_name} “{row}”. {outcome}")
    return run.options.overwrite or not edited


def sync(
    run: ImportRun,
    plural: str,
    pairs: Iterable[tuple[S, T]],
    current: Mapping[str, S],
    links: Callable[[S], dict[str, Any]] = lambda entry: {},
) -> list[tuple[S, T]]:
    """Write each entry to its row, which may be new. Returns the pairs that were written.

    `current` has the entries that the site itself would export, by id.
    """
    written = []
    for entry, row in pairs:
        if row.pk and current.get(row.serializable_value("uid")) == entry:
            run.report.tally(plural).unchanged += 1
        elif may_replace(run, row, edited=edited_here(row)):
            if row.pk:
                keep_first_version(row)
            _fill(row, entry, links(entry))
            written.append((entry, row))
        else:
            run.report.tally(plural).unchanged += 1
    _save(run, plural, [row for _, row in written])
    return written


def _fill(row: Item, entry: schema.Shape, links: dict[str, Any]) -> None:
    values = entry.plain_values()
    for name, value in (values | links | {"uid": entry.model_dump(include={"id"})["id"]}).items():
        setattr(row, name, value)
    if isinstance(row, ImportedItem) and isinstance(entry, schema.Entry):
        as_imported = {name: as_json(value) for name, value in values.items()}
        row.imported = {} if entry.imported is None else as_imported | entry.imported
    row.derive()


def _save(run: ImportRun, plural: str, rows: Sequence[Item]) -> None:
    if not rows:
        return
    model: Any = type(rows[0])
    added, changed = [row for row in rows if not row.pk], [row for row in rows if row.pk]
    run.journal.changing(changed)
    for row in changed:
        row.version += 1
    save_changes(changed)
    model.history.bulk_history_create(
        changed, update=True, default_user=account(run.by), default_change_reason=run.reason[:100]
    )
    run.journal.created(model.objects.bulk_create(added, batch_size=500))
    run.report.tally(plural).added += len(added)
    run.report.tally(plural).updated += len(changed)
