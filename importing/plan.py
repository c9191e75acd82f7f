"""A plan: the rows that an import would add, change and remove. Making one writes nothing."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db.models import Model

from corpus.actors import Actor
from corpus.errors import Remedy
from corpus.models import Edition, Game, Item, SourceFile
from corpus.pictures import Encoded
from importing.merging import UNKNOWN, Values, as_json, merged
from importing.options import Options
from importing.report import Change, EditionReport, Outcome, Tally
from importing.showing import BOOKKEEPING, field_text, kind_of, label_of, name_of, wording_of

M = TypeVar("M", bound=Model)
Sections = dict[str, Values]  # an edition's, in its order, by the uid of each one's lineage


@dataclass(slots=True)
class Edit:
    row: Model  # as it is to be
    before: Values | None  # what the database has in the fields that change; None for a new row
    was_public: bool = False
    removes: bool = False
    is_version: bool = False  # It gets an entry in its history.


@dataclass
class Rewrite:
    edition: Edition
    before: Sections
    after: Sections


class Plan:
    def __init__(self, game: Game, options: Options, by: Actor) -> None:
        self.game, self.options, self.by = game, options, by
        self.edits: dict[int, Edit] = {}  # by the identity of the row's object
        self.rewrites: list[Rewrite] = []
        self.files: dict[str, bytes] = {}  # by digest
        self.pictures: list[Encoded] = []
        self.restated: list[Model] = []  # The file has these, whether or not they change.
        # By a format's slug, the days of the versions of its list that the file has, and whether each is new.
        self.versions: dict[str, dict[str, bool]] = {}
        self.changes: list[Change] = []
        self.notes: list[str] = []
        self.remedies: list[Remedy] = []
        self.counts: dict[str, Tally] = {}
        self.editions: list[tuple[Edition, EditionReport]] = []
        self.reworded_rules: set[int] = set()  # lineages
        self.reworded_cards: set[int] = set()

    @property
    def writes(self) -> bool:
        return bool(self.edits or self.rewrites)

    def add(self, row: M, *, shown: bool = True, history: bool = True, name: str = "") -> M:
        """Without `history`, its first edit records how it began."""
        self.edits[id(row)] = Edit(row, None, is_version=history)
        if shown:
            self.show(row, "added", after=wording_of(row), name=name)
        return row

    def remove(self, row: Model, *, shown: bool = True) -> None:
        self._edit(row).removes = True
        if shown:
            self.show(row, "removed", before=wording_of(row))

    def put(self, row: Model, values: Values, *, shown: bool = True) -> set[str]:
        """Whatever the site has. A link may be given as a row, even a new one. Returns what changed."""
        changed, name = set(), ""
        for field, value in values.items():
            now = getattr(row, field)
            is_row = isinstance(value, Model)
            if (value.pk is not None and value.pk == now) if is_row else as_json(value) == as_json(now):
                continue
            edit = self._edit(row)
            if edit.before is not None:
                edit.before.setdefault(field, now)
                edit.is_version |= field not in BOOKKEEPING
                if shown and field not in BOOKKEEPING:
                    name = name or name_of(row)
                    self.show(row, "updated", field, now, value, name)
            setattr(row, field.removesuffix("_id") if is_row else field, value)
            changed.add(field)
        return changed

    def touch(self, row: Model) -> None:
        """A part of it changes, such as a citation, so it gets a new version."""
        edit = self._edit(row)
        edit.is_version |= edit.before is not None

    def merge(self, row: Model, theirs: Values, base: Values) -> set[str]:
        """Take what the source has changed since `base`, and keep what the site has."""
        ours = {field: getattr(row, field) for field in theirs}
        return self.put(row, self.resolve(row, theirs, base, ours), shown=False)

    def resolve(self, row: Model, theirs: Values, base: Values, ours: Values) -> Values:
        """Show how each field merges, and return those that are to change."""
        taken = {}
        for field, value in theirs.items():
            now = ours[field]
            if as_json(value) == as_json(now):
                continue
            result, conflict = merged(field, base.get(field, UNKNOWN), value, now)
            outcome: Outcome = "updated"
            if self.options.overwrite and result != value:
                result, conflict, outcome = value, False, "overwritten"
            if result != now:
                taken[field] = result
            if field in BOOKKEEPING:
                continue
            if result != now:
                self.show(row, outcome, field, now, result)
            if conflict:
                self.show(row, "conflict", field, result, value)
        return taken

    def show(
        self, row: Model, outcome: Outcome, field: str = "", before: Any = "", after: Any = "", name: str = ""
    ) -> None:
        before, after = (field_text(row, field, value) for value in (before, after))
        self.tell(kind_of(row), name or name_of(row), outcome, field, before, after)

    def tell(
        self, kind: str, item: str, outcome: Outcome, field: str = "", before: str = "", after: str = ""
    ) -> None:
        self.changes.append(
            Change(kind=kind, item=item, field=label_of(field), before=before, after=after, outcome=outcome)
        )

    def tally(self, plural: str, rows: Iterable[Model]) -> None:
        """Count the rows that the file has, by what becomes of each."""
        for row in {id(row): row for row in rows}.values():
            tally, edit = self.counts.setdefault(plural, Tally()), self.edits.get(id(row))
            if edit and edit.before is None:
                tally.added += 1
                continue
            tally.updated += self.is_changed(row)
            tally.unchanged += not self.is_changed(row)
            self.restated.append(row)

    def is_changed(self, row: Model) -> bool:
        edit = self.edits.get(id(row))
        return bool(edit and edit.before is not None and edit.is_version)

    def keep(self, data: bytes) -> str:
        """A file to store. Returns its `SourceFile`'s key."""
        digest = hashlib.sha256(data).hexdigest()
        self.files[digest] = data
        return digest

    def remember(self, memory: Values) -> str:
        """As `keep`, for what `recall` gives back."""
        return self.keep(zlib.compress(json.dumps(memory, sort_keys=True).encode(), 1))

    def _edit(self, row: Model) -> Edit:
        if id(row) not in self.edits:
            self.edits[id(row)] = Edit(row, {}, was_public=isinstance(row, Item) and row.is_public)
        return self.edits[id(row)]


# Fills in a plan from the database as it stands. An import whose parts need each other has several.
Planner = Callable[[Plan], None]


def recall(file: SourceFile | None) -> Values:
    return json.loads(zlib.decompress(file.data)) if file else {}
