"""Rows of a CSV file that the site exported. Each id says how the row stood then."""

from collections.abc import Mapping, Sequence

from corpus.models import ImportedItem
from importing.tables.planning.batch import Target
from importing.tables.records import ErratumRecord, RulingRecord
from rulings.models import Erratum, Ruling
from rulings.spreadsheets import Cells, changed_columns, exported_uid


def edits_in(
    target: Target,
    record: RulingRecord | ErratumRecord,
    item: Ruling | Erratum,
    cells: Cells,
    columns: Mapping[str, Sequence[str]],
) -> dict[str, bool]:
    """The fields that were changed in the file, each true if the site's is still as it was exported."""
    in_file = (
        set(record.cells) if target.plan.options.overwrite else changed_columns(record.key, record.cells)
    )
    on_site = changed_columns(record.key, cells.of(item)) if item.version > 1 else set()
    return {name: on_site.isdisjoint(feeding) for name, feeding in columns.items() if in_file & {*feeding}}


def disown_copies(records: Sequence[RulingRecord | ErratumRecord]) -> None:
    """A row that was copied to start a new one has its id too. The one that is least changed keeps it."""
    exported, seen = [record for record in records if exported_uid(record.key)], set()
    for record in sorted(exported, key=lambda record: len(changed_columns(record.key, record.cells))):
        record.key = "" if record.key in seen else record.key
        seen.add(record.key)


def deleted_since(target: Target, model: type[ImportedItem], keys: Sequence[str]) -> set[str]:
    """The ids of the exported rows whose items an editor has deleted."""
    exported = {model(uid=exported_uid(key)).exported_as: key for key in keys if exported_uid(key)}
    if target.plan.options.overwrite or not exported:
        return set()
    return {
        exported[name] for name in target.game.deletions.values_list("name", flat=True) if name in exported
    }
