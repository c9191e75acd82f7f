"""Merging one entry of an export with the entry that the site itself would export."""

from collections.abc import Callable, Collection
from itertools import pairwise
from typing import Any, TypeVar

from corpus.models import ImportedItem, Item
from corpus.models.base import Origin
from importing.folders.exports import schema
from importing.merging import UNKNOWN, Values, as_json
from importing.plan import Plan
from importing.showing import wording_of

S = TypeVar("S", bound=schema.Shape)


class Entries:
    def __init__(self, last: dict[str, Any], deleted: Collection[str]) -> None:
        self.deleted = deleted  # the names of what editors have deleted
        self.last = last  # by name, the entries of the export that was imported before
        self.said: dict[str, Any] = {}

    def merge(
        self,
        plan: Plan,
        name: str,
        row: Item,
        entry: S,
        now: S | None,
        links: Callable[[S], Values] = lambda entry: {},
        apart: Collection[str] = (),
    ) -> tuple[S, Collection[str]] | None:
        """The entry as the row is to be, and the fields that change. None if an editor has deleted it.

        `now` is None for a new row. The fields `apart` are not for this to merge.
        """
        theirs = entry.model_dump(mode="json", exclude={"id", *apart})
        base, self.said[name] = self.last.get(name), theirs
        if now is None:
            for field, value in _values(entry, links).items():
                setattr(row, field, value)
            if (base is not None or name in self.deleted) and not plan.options.overwrite:
                plan.show(
                    row,
                    "kept" if base in (None, theirs) else "conflict",
                    "existence",
                    "deleted",
                    wording_of(row) or row,
                )
                return None
            _remember_import(plan, plan.add(row, history=False), entry)
            return entry, theirs.keys()
        ours = now.model_dump(mode="json")
        fields = {
            field: value for field, value in theirs.items() if field != "imported" and value != ours[field]
        }
        taken = plan.resolve(row, fields, _base(row, fields, ours, base), ours)
        result = type(entry).model_validate(ours | taken) if taken else now
        if taken:
            plan.put(row, _values(result, links, now), shown=False)
            plan.touch(row)
        if isinstance(entry, schema.Entry):
            plan.put(row, {"uid": entry.id})
        if (base and base != theirs) or (taken and plan.options.overwrite):
            _remember_import(plan, row, entry)
        return result, taken.keys()


def _values(entry: S, links: Callable[[S], Values], now: S | None = None) -> Values:
    """Those that are not as in `now`."""
    values = entry.plain_values() | links(entry)
    if now is None:
        return values | ({"uid": entry.id} if isinstance(entry, schema.Entry) else {})
    was = now.plain_values() | links(now)
    return {field: value for field, value in values.items() if value != was[field]}


def _remember_import(plan: Plan, row: Item, entry: schema.Shape) -> None:
    """What the item's own file last said, so that a corrected copy of that file still finds it."""
    if isinstance(row, ImportedItem) and isinstance(entry, schema.Entry):
        values = {name: as_json(value) for name, value in entry.plain_values().items() if name != "key"}
        plan.put(row, {"imported": {} if entry.imported is None else values | entry.imported})


def _base(row: Item, theirs: Values, ours: Values, last: Values | None) -> Values:
    """What to merge from. An export may be older than the site, and may hold this very site's edits.

    So the last export counts only for fields that no editor here has changed. With none, the site's value
    stands in for it, unless the export has a value that the field has had before.
    """
    if row.version == 1 or not theirs:
        return last or ours
    history: Any = getattr(row, "history", None)
    versions = list(history.order_by("history_id").values()) if history else []
    has_edits = not versions or any(one["history_origin"] == Origin.EDITOR for one in versions[1:])
    base = {}
    for field, value in theirs.items():
        past = [(as_json(one[field]), one["history_origin"]) for one in versions if field in one]
        edits = [was != now and origin == Origin.EDITOR for (was, _), (now, origin) in pairwise(past)]
        is_edited = any(edits) if past else has_edits
        if last and field in last:
            base[field] = UNKNOWN if is_edited and last[field] == ours[field] else last[field]
        else:
            base[field] = (
                UNKNOWN if is_edited or not past or any(value == was for was, _ in past) else ours[field]
            )
    return base
