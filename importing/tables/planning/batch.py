"""What planning any kind of record has in common."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic, TypeVar

from corpus.models import ImportedItem
from importing.coming import citer_for
from importing.merging import Values, as_json, merged
from importing.plan import Plan, recall
from importing.showing import label_of, wording_of
from importing.tables import marks
from importing.tables.planning.card_finder import CardFinder
from importing.tables.planning.exported import Edits
from importing.tables.planning.rule_finder import RuleFinder
from importing.tables.records import ErratumRecord, Kind, Notice, Place, Record, Records, RulingRecord

T = TypeVar("T", bound=ImportedItem)

_DEFAULTS: tuple[Any, ...] = ("", None, [], "community")
_STATUS = ("status", "is_draft")


class Target:
    """The game that records go into, and what their sources remember."""

    def __init__(self, plan: Plan, records: Records, memories: dict[str, Values]) -> None:
        self.plan, self.game, self.records = plan, plan.game, records
        self.notices: list[Notice] = []
        self._memories = memories  # by list, what this import says

    @cached_property
    def cards(self) -> CardFinder:
        return CardFinder(self.game)

    @cached_property
    def rules(self) -> RuleFinder:
        return RuleFinder(citer_for(self.game, self.plan.options))

    def notice(self, place: Place, message: str) -> None:
        self.notices.append(Notice(place, message))

    def list_of(self, place: Place) -> str:
        return self.records.lists[place.file].key

    def last_said(self, place: Place, part: str) -> Values:
        return self._last.get(self.list_of(place), {}).get(part, {})

    def start_saying(self, part: str) -> None:
        """Forget this part of an earlier attempt at the same plan."""
        for memory in self._memories.values():
            memory.pop(part, None)

    def saying(self, place: Place, part: str) -> Values:
        """To fill in, for the next import's `last_said`."""
        return self._memories.setdefault(self.list_of(place), {}).setdefault(part, {})

    @cached_property
    def _last(self) -> dict[str, Values]:
        keys = {listed.key for listed in self.records.lists.values()}
        return {source.key: recall(source.said) for source in self.game.sources.all() if source.key in keys}

    def lacks(self, place: Place, *fields: str) -> bool:
        """Whether the record's table has a column for none of these."""
        return self.records.absent.get((place.file, place.sheet), set()) >= {*fields}

    def unsaid(self, place: Place, columns: Mapping[str, str], values: Values) -> set[str]:
        """The model's fields that an update leaves alone. `columns` gives the table's field for each."""
        return {
            name for name, field in columns.items() if self.lacks(place, field) and values[name] in _DEFAULTS
        }


def last_imported(item: ImportedItem, *fields: str) -> Values:
    """The values by which a file knows an item, whatever editors have made of them since."""
    return {name: item.imported.get(name, as_json(getattr(item, name))) for name in fields}


def _is_drafted(item: ImportedItem) -> bool:
    said = item.imported
    return said.get("drafted", True) and (said.get("status") == "draft" or said.get("is_draft") is True)


class Batch(Generic[T]):
    """The items of one kind. Each remembers in `imported` what its file last said of it."""

    def __init__(self, target: Target, kind: Kind, model: type[T], stored: Sequence[T]) -> None:
        self.target, self.plan, self.kind, self.stored = target, target.plan, kind, stored
        self.seen: list[T] = []
        self._fields: dict[str, Any] = {field.attname: field for field in model._meta.concrete_fields}
        self._sorted_out: set[str | None] | None = None
        names = target.game.deletions.filter(name__startswith=f"{model.item_kind()} ")
        self._deleted = {name.partition(" ")[2] for name in names.values_list("name", flat=True)}
        target.start_saying(kind)

    def add(
        self,
        item: T,
        record: Record,
        values: Values,
        about: Values,
        *,
        history: bool = True,
        called: str = "",
    ) -> bool:
        """False if an editor has deleted it. `about` is kept beside the values, to find the item by."""
        values = self._fitted(record.place, values)
        for name, value in values.items():
            setattr(item, name, value)
        if self._deleted and not self.plan.options.overwrite and self._stays_deleted(item, record):
            return False
        item.imported = {name: as_json(value) for name, value in values.items()} | about
        if item.open_to_contributors:
            item.imported["drafted"] = self.plan.options.draft
        item.key = item.key[:300]
        self.plan.add(item, history=history, name=called)
        self.see(item, record)
        return True

    def see(self, item: T, record: Record) -> None:
        self.seen.append(item)
        self._remember(record, [item.uid])

    def may_change(self, item: T, record: Record, values: Values) -> bool:
        """A draft import leaves alone what readers see."""
        if not self.plan.options.draft or item.open_to_contributors:
            return True
        self.see(item, record)
        for name, value in values.items():
            is_news = as_json(value) not in (item.imported.get(name), as_json(getattr(item, name)))
            if is_news and value not in _DEFAULTS and name not in (*_STATUS, "kind"):
                self.plan.show(item, "held", name, getattr(item, name), value)
        return False

    def update(
        self, item: T, record: Record, values: Values, about: Values, skip: Collection[str] = ()
    ) -> set[str]:
        """Take what the file has changed and keep what editors have. Returns the fields that changed."""
        self.see(item, record)
        values = self._fitted(record.place, {name: one for name, one in values.items() if name not in skip})
        base = {name: item.imported.get(name, self._fields[name].get_default()) for name in values}
        # To publish, withdraw or fill in what the file leaves empty is no disagreement with it.
        disputed = {
            name: value
            for name, value in values.items()
            if as_json(value) != base[name] or (value and name not in (*_STATUS, "aliases"))
        }
        changed = self.plan.merge(item, disputed, base)
        self.note(item, {name: as_json(value) for name, value in values.items()} | about)
        return changed

    def keeps_status(self, item: T, record: Record, was_published: Callable[[T], object]) -> bool:
        """Whether the file has nothing to say of it.

        What arrived as a draft only because the import was one is published by an import that is not, unless
        editors have begun to publish that list's drafts themselves.
        """
        if self.plan.options.draft:
            return True
        if not _is_drafted(item):
            return self.target.lacks(record.place, "status")
        if self._sorted_out is None:
            drafted = filter(_is_drafted, self.stored)
            self._sorted_out = {one.imported.get("list") for one in drafted if was_published(one)}
        return item.imported.get("list") in self._sorted_out

    def keeps_date(self, record: RulingRecord | ErratumRecord) -> bool:
        """The options' date is that of the new rows, since a list that grows has its old ones too."""
        options = self.plan.options
        return bool(options.effective) and not (record.has_own_date or options.overwrite)

    def take_edits(self, item: T, record: Record, values: Values, edits: Edits) -> set[str]:
        self.see(item, record)
        values = self._fitted(record.place, {name: values[name] for name in values if name in edits.fields})
        base = {name: edits.base(name, value, getattr(item, name)) for name, value in values.items()}
        return self.plan.merge(item, values, base)

    def aim(self, item: T, links: Values, theirs: str, ours: str, base: str, shown: tuple[str, str]) -> None:
        """Merge its rule or card, for which three tokens stand. `shown` names the site's and the file's."""
        taken, conflict = merged("", base, theirs, ours)
        if taken != ours or (self.plan.options.overwrite and theirs != ours):
            self.plan.show(item, "updated" if taken != ours else "overwritten", "cited_as", *shown)
            self.plan.put(item, links, shown=False)
        elif conflict:
            self.plan.show(item, "conflict", "cited_as", *shown)

    def note(self, item: T, said: Values) -> None:
        self.plan.put(item, {"imported": item.imported | said})

    def finish(self, plural: str, expected: Iterable[T] | None = None) -> None:
        """Count them, and show those of `expected` that their lists have dropped. Others may cite those."""
        self.plan.tally(plural, self.seen)
        for name in self.target.records.lists if self._deleted else ():  # A row may leave, and come back.
            last, saying = (
                self.target.last_said(Place(name), self.kind),
                self.target.saying(Place(name), self.kind),
            )
            saying |= {
                mark: uids for mark, uids in last.items() if mark not in saying and self._deleted >= {*uids}
            }
        files = {one.key: name for name, one in self.target.records.lists.items() if not one.is_exported}
        seen, gone = {item.uid for item in self.seen}, defaultdict(list)
        for item in self.stored if expected is None else expected:
            if item.uid not in seen and item.imported.get("list") in files:
                self.plan.show(item, "gone", before=wording_of(item))
                gone[files[item.imported["list"]]].append(item)
        for file, items in gone.items():
            self.target.notice(
                Place(file),
                f"no longer has {len(items):,} of the {plural} that it had, such as “{items[0]}”. "
                "Those were kept: withdraw or delete them in the admin if they no longer hold.",
            )

    def _stays_deleted(self, item: T, record: Record) -> bool:
        wording, last = marks.wording_of(record), self.target.last_said(record.place, self.kind)
        is_same = wording.exact in last
        telling = (one for one in wording.identities if one in last and self._identities[one] == 1)
        mark = wording.exact if is_same else next(telling, "")
        if not (deleted := [uid for uid in last.get(mark, ()) if uid in self._deleted]):
            return False
        self._remember(record, deleted)
        self.plan.show(
            item, "kept" if is_same else "conflict", "existence", "deleted", wording_of(item) or item
        )
        return True

    @cached_property
    def _identities(self) -> Counter[str]:
        records = getattr(self.target.records, self.kind)
        return Counter(mark for record in records for mark in marks.wording_of(record).identities)

    def _remember(self, record: Record, uids: list[str]) -> None:
        wording, saying = marks.wording_of(record), self.target.saying(record.place, self.kind)
        for mark in (wording.exact, *wording.identities):
            saying[mark] = sorted({*saying.get(mark, ()), *uids})

    def _fitted(self, place: Place, values: Values) -> Values:
        for name, value in values.items():
            limit = self._fields[name].max_length
            if limit and isinstance(value, str) and len(value) > limit:
                self.target.notice(place, f"the {label_of(name)} was cut to {limit} characters.")
                values = values | {name: value[:limit]}
        return values
