"""Rows of a CSV file that the site exported. Each id says how the row stood then."""

from collections.abc import Mapping, Sequence
from typing import Any

from corpus.folding import fingerprint
from corpus.models import ImportedItem
from importing.merging import UNKNOWN, as_json
from importing.plan import Plan
from importing.tables.records import ErratumRecord, RulingRecord
from rulings.models import Erratum, Ruling
from rulings.spreadsheets import Cells, changed_columns, exported_uid


class Edits:
    """The fields that were changed in a row. `columns` are those that feed each field."""

    def __init__(
        self,
        plan: Plan,
        record: RulingRecord | ErratumRecord,
        item: Ruling | Erratum,
        cells: Cells,
        columns: Mapping[str, Sequence[str]],
    ) -> None:
        self._plan, self._key, self._item = plan, record.key, item
        in_file = set(record.cells) if plan.options.overwrite else changed_columns(record.key, record.cells)
        on_site = changed_columns(record.key, cells.of(item)) if item.version > 1 else set()
        self.fields = {name for name, feeding in columns.items() if in_file & {*feeding}}
        self._as_exported = {name for name, feeding in columns.items() if on_site.isdisjoint(feeding)}

    def base(self, name: str, theirs: Any, ours: Any) -> Any:
        """What the field is merged against. The item remembers the edit, so that a second can follow it."""
        last, mark = self._item.imported.get("cells", {}), self._mark
        if last.get(name) == mark(theirs):
            return as_json(theirs)
        is_free = name in self._as_exported or last.get(name) == mark(ours)
        if theirs != ours and (is_free or self._plan.options.overwrite):
            said = {"cells": last | {name: mark(theirs)}}
            self._plan.put(self._item, {"imported": self._item.imported | said})
        return as_json(ours) if is_free else UNKNOWN

    def _mark(self, value: Any) -> str:
        """Another export, or another editor's copy of this one, has not seen the edit."""
        return fingerprint(self._key, str(self._plan.by), str(value))


def disown_copies(records: Sequence[RulingRecord | ErratumRecord]) -> None:
    """A row that was copied to start a new one has its id too. The one that is least changed keeps it."""
    exported, seen = [record for record in records if exported_uid(record.key)], set()
    for record in sorted(exported, key=lambda record: len(changed_columns(record.key, record.cells))):
        record.key = "" if record.key in seen else record.key
        seen.add(record.key)


def deleted_since(plan: Plan, model: type[ImportedItem], keys: Sequence[str]) -> set[str]:
    """The ids of the exported rows whose items an editor has deleted."""
    exported = {model(uid=exported_uid(key)).exported_as: key for key in keys if exported_uid(key)}
    if plan.options.overwrite or not exported:
        return set()
    return {exported[name] for name in plan.game.deletions.values_list("name", flat=True) if name in exported}
