"""What an import wrote, kept so that it can be undone."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

from django.db.models import Model
from django.utils import timezone

from importing.merging import Values, as_json
from importing.plan import Sections
from importing.sections import packed, unpacked
from importing.showing import BOOKKEEPING

Key = tuple[str, int]  # a model's label, and a row's id

# Worked out from the other fields each time that a row is written.
DERIVED = frozenset({"id", "version", "stamp", "keys", "name_key", "question_key"})


class Entry(NamedTuple):
    """Of a row that changed, the fields that did. Of a new one, the content that is not its default."""

    before: Values | None  # None for a new row
    after: Values | None  # None for one that was removed

    def then(self, later: "Entry") -> "Entry":
        """The two as one."""
        before = None if self.before is None else (later.before or {}) | self.before
        return Entry(before, None if later.after is None else (self.after or {}) | later.after)


@dataclass
class Journal:
    at: str = field(default_factory=lambda: timezone.now().isoformat())
    rows: dict[Key, Entry] = field(default_factory=dict)
    # By edition: its sections before and after. None where a released import did not keep the latter.
    outlines: dict[int, tuple[Sections, Sections | None]] = field(default_factory=dict)
    restated: set[Key] = field(default_factory=set)
    was_unopened: bool = False  # of its game
    versions: dict[str, dict[str, bool]] = field(default_factory=dict)  # as `Plan.versions`

    def enter(self, key: Key, entry: Entry) -> None:
        self.rows[key] = self.rows[key].then(entry) if key in self.rows else entry

    def created(self, model: type[Model]) -> list[int]:
        label = model._meta.label_lower
        return [pk for (of, pk), entry in self.rows.items() if of == label and entry.before is None]

    def replaced_files(self) -> set[str]:
        """Those that undoing it would bring back."""
        former = [entry.before for entry in self.rows.values() if entry.before]
        return {
            one[name] for one in former for name in ("source_id", "reading_id", "said_id") if one.get(name)
        }

    def stored(self) -> Values:
        restated: dict[str, list[int]] = {}
        for label, pk in sorted(self.restated - self.rows.keys()):
            restated.setdefault(label, []).append(pk)
        return {
            "at": self.at,
            "rows": [[*key, *entry] for key, entry in self.rows.items()],
            "outlines": [
                [pk, packed(before), None if after is None else packed(after)]
                for pk, (before, after) in self.outlines.items()
            ],
            "restated": restated,
            "was_unopened": self.was_unopened,
            "versions": self.versions,
        }

    @classmethod
    def read(cls, stored: Values) -> Self:
        return cls(
            stored.get("at", ""),
            {(label, pk): Entry(before, after) for label, pk, before, after in stored.get("rows", [])},
            {
                pk: (unpacked(before), None if after is None else unpacked(after))
                for pk, before, after in stored.get("outlines", [])
            },
            {(label, pk) for label, ids in stored.get("restated", {}).items() for pk in ids},
            stored.get("was_unopened", False),
            stored.get("versions", {}),
        )


def key_of(row: Model) -> Key:
    return row._meta.label_lower, row.pk


def values_of(row: Model) -> Values:
    names = (column.attname for column in row._meta.concrete_fields)
    return {name: as_json(getattr(row, name)) for name in names if name not in DERIVED}


def content_of(row: Model) -> Values:
    """What someone could have changed, where it is not the default."""
    return {
        name: as_json(value)
        for name, default in defaults_of(type(row)).items()
        if (value := getattr(row, name)) != default
    }


@cache
def defaults_of(model: type[Model]) -> Values:
    columns = model._meta.concrete_fields
    return {one.attname: one.get_default() for one in columns if one.attname not in DERIVED | BOOKKEEPING}
