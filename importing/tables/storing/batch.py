"""Adding and updating many items at once, without losing what editors have changed."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import PurePath
from typing import Any, Generic, TypeVar

from django.db.models import Model

from corpus.actors import account
from corpus.changes import announce
from corpus.models import Game, ImportedItem
from importing.report import Tally
from importing.run import ImportRun
from importing.tables.records import Notice, Place, Records

T = TypeVar("T", bound=ImportedItem)
Values = dict[str, Any]

_LABELS = {"type_line": "type", "source_name": "source", "source_url": "link", "is_draft": "draft state"}
_CHUNK = 500


class Target:
    """The game that records go into, and what there is to tell the importer."""

    def __init__(self, run: ImportRun, game: Game, records: Records) -> None:
        self.run = run
        self.game = game
        self.records = records
        self.notices = list(records.notices)

    def notice(self, place: Place, message: str) -> None:
        self.notices.append(Notice(place, message))

    def lacks(self, place: Place, *fields: str) -> bool:
        """Whether the record's table has a column for none of these."""
        return self.records.absent.get((place.file, place.sheet), set()) >= {*fields}

    def unsaid(self, place: Place, columns: Mapping[str, str], values: Values) -> set[str]:
        """The model's fields that an update leaves alone. `columns` gives the table's field for each."""
        return {
            name for name, field in columns.items() if self.lacks(place, field) and values[name] in _DEFAULTS
        }


_DEFAULTS: tuple[Any, ...] = ("", None, [], "community")


def list_name(place: Place) -> str:
    """What stays the same when a file is moved, or saved in another format."""
    return PurePath(place.file).stem.casefold()


def as_json(value: Any) -> Any:
    return value.isoformat() if isinstance(value, datetime.date) else value


def last_imported(item: ImportedItem, *fields: str) -> Values:
    """The values by which a file knows an item, whatever editors have made of them since."""
    return {name: item.imported.get(name, as_json(getattr(item, name))) for name in fields}


def save_changes(rows: Sequence[Model]) -> None:
    """As an upsert, which is many times quicker than `bulk_update`."""
    if rows:
        model = type(rows[0])
        fields = [field.name for field in model._meta.concrete_fields if not field.primary_key]
        model._default_manager.bulk_create(
            rows, batch_size=_CHUNK, update_conflicts=True, unique_fields=["id"], update_fields=fields
        )


class Batch(Generic[T]):
    def __init__(self, target: Target, model: type[T], plural: str) -> None:
        self.target = target
        self.model = model
        self.plural = plural
        self.added: list[T] = []
        self.changed: dict[int, T] = {}
        self._noted: dict[int, T] = {}  # only what the file last said of them has changed
        self._seen: set[int] = set()
        self._were_public: set[int] = set()

    def add(self, item: T, place: Place, values: Values, about: Values) -> None:
        """`about` is kept beside the values, for the next import to find the item by."""
        values = self._fitted(place, values)
        for name, value in values.items():
            setattr(item, name, value)
        item.imported = {name: as_json(value) for name, value in values.items()} | about
        item.key = item.key[:300]
        item.derive()
        self.added.append(item)

    def may_change(self, item: T, place: Place, values: Values) -> bool:
        """A draft import leaves alone what readers see."""
        self._seen.add(item.pk)
        if not self.target.run.options.draft or item.open_to_contributors:
            return True
        wording = {
            name: value for name, value in values.items() if name not in ("status", "is_draft") and value
        }
        if any(getattr(item, name) != value for name, value in wording.items()):
            self.target.notice(place, f"“{item}” is no draft, so a draft import does not change it.")
        return False

    def update(
        self,
        item: T,
        place: Place,
        values: Values,
        about: Values,
        skip: Collection[str] = (),
        edit: bool = False,
    ) -> set[str]:
        """Take what the file has changed and keep what editors have. Returns the fields that changed.

        With `edit`, the file is an export that an editor has worked on, so its values count as theirs.
        """
        self._seen.add(item.pk)
        if item.is_public:
            self._were_public.add(item.pk)
        values = self._fitted(place, {name: value for name, value in values.items() if name not in skip})
        changed, theirs = set(), []
        for name, value in values.items():
            now = getattr(item, name)
            base = item.imported.get(name, self._fields[name].get_default())
            if name == "aliases":
                value = [alias for alias in now if alias in value or alias not in base]
                value += [alias for alias in values[name] if alias not in now and alias not in base]
            if value == now:
                continue
            if name != "aliases" and as_json(now) != base and not edit:
                # To publish, withdraw or fill in what the file leaves empty is no disagreement with it.
                if as_json(value) == base and (not value or name in ("status", "is_draft")):
                    continue
                theirs.append(_LABELS.get(name, name.replace("_", " ")))
                if not self.target.run.options.overwrite:
                    continue
            setattr(item, name, value)
            changed.add(name)
        if theirs:
            self.report_edit(item, place, " and ".join(theirs))
        imported = item.imported | {name: as_json(value) for name, value in values.items()} | about
        if imported != item.imported and not edit:
            item.imported = imported
            self._noted[item.pk] = item
        if changed:
            self.touch(item)
        return changed

    def report_edit(self, item: T, place: Place, what: str) -> None:
        if self.target.run.options.overwrite:
            outcome = "The file's replaced it, and the history has the editor's."
        else:
            outcome = "That was kept; --overwrite takes the file's."
        self.target.notice(place, f"an editor has changed the {what} of “{item}”. {outcome}")

    def touch(self, item: T) -> None:
        """Count it as updated."""
        if item.pk:
            self.changed[item.pk] = item

    def save(self, *, history_of_added: bool = True) -> None:
        run = self.target.run
        changed = list(self.changed.values())
        rows = list((self._noted | self.changed).values())
        run.journal.changing(rows)
        self._keep_first_versions(list(self.changed))
        for item in changed:
            item.version += 1
            item.derive()
        save_changes(rows)
        run.journal.created(self.model._default_manager.bulk_create(self.added, batch_size=_CHUNK))
        for items, update in ((self.added if history_of_added else [], False), (changed, True)):
            self._history.bulk_history_create(
                items,
                _CHUNK,
                update=update,
                default_user=account(run.by),
                default_change_reason=run.reason[:100],
            )
        tally: Tally = run.report.tally(self.plural)
        tally.added += len(self.added)
        tally.updated += len(changed)
        tally.unchanged += len(self._seen - self.changed.keys())

    def announce(self) -> None:
        game, changed = self.target.game, self.changed.values()
        announce(game, self.added, "added")
        announce(game, [item for item in changed if item.pk in self._were_public], public=True)
        announce(game, [item for item in changed if item.pk not in self._were_public])

    def report_missing(self, stored: Sequence[T], places: Sequence[Place]) -> None:
        """An import deletes nothing, since others may cite it."""
        files = {list_name(place): place.file for place in places}
        missing: dict[str, list[T]] = {}
        for item in stored:
            if item.pk not in self._seen and item.imported.get("list") in files:
                missing.setdefault(files[item.imported["list"]], []).append(item)
        for file, items in missing.items():
            self.target.notice(
                Place(file),
                f"no longer has {len(items):,} of the {self.plural} that it had, such as “{items[0]}”. "
                "Those were kept: withdraw or delete them in the admin if they no longer hold.",
            )

    def _keep_first_versions(self, ids: list[int]) -> None:
        for start in range(0, len(ids), _CHUNK):
            chunk = ids[start : start + _CHUNK]
            recorded = self._history.filter(id__in=chunk).values("id")
            bare = self.model._default_manager.filter(pk__in=chunk).exclude(pk__in=recorded)
            self._history.bulk_history_create(list(bare), default_change_reason="As imported")

    def _fitted(self, place: Place, values: Values) -> Values:
        for name, value in values.items():
            limit = self._fields[name].max_length
            if limit and isinstance(value, str) and len(value) > limit:
                self.target.notice(place, f"the {_LABELS.get(name, name)} was cut to {limit} characters.")
                values = values | {name: value[:limit]}
        return values

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return {field.attname: field for field in self.model._meta.concrete_fields}

    @property
    def _history(self) -> Any:
        return self.model.history  # type: ignore[attr-defined]
