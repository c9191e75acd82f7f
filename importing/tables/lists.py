"""Which earlier source a file continues. Its name is a hint, and never decides that alone."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from django.db.models import Q

from corpus.errors import Conflict, InvalidInput, NotFound, Remedy
from corpus.folding import name_key
from corpus.models import Game, Source
from importing.merging import Values
from importing.options import NEW_SOURCE, PASTED, Options, described
from importing.plan import recall
from importing.tables.marks import Wording, number_mark, stored_wording, wording_of
from importing.tables.options import TableOptions, table_options
from importing.tables.records import KINDS, FileList, Kind, Records
from importing.tables.vocabulary import column_key
from rulings.spreadsheets import exported_uid

# What people add to the name of a later copy.
_NOT_OF_ITS_NAME = re.compile(
    r"\d+|v|rev|version|copy|of|new|latest|final|updated?|corrected|fixed|revised|"
    r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
)
_ITEMS = {"questions": "prepared_questions"}  # a game's, where they are not called as their kind is
_FIRST = re.compile(r"\D*0*1\W*")
_ASK_FROM = 0.2  # the share of the shorter list that the other seems to repeat
_CONTINUES_FROM = 0.5
_NEARLY_ALL = 0.9


@dataclass
class _Earlier:
    key: str
    name: str
    url: str = ""
    columns: list[str] = field(default_factory=list)
    choices: Values = field(default_factory=dict)
    marks: dict[str, list[list[str]]] = field(default_factory=dict)  # by kind, as `marks_of` gives them


class Lists:
    """The game's lists, for one import."""

    def __init__(self, game: Game | None, options: Options, url: str = "", *, may_ask: bool = False) -> None:
        self.game, self.options, self.url, self.may_ask = game, options, url, may_ask
        self.recalled: list[str] = []
        self._earlier = {
            one.key: _Earlier(one.key, one.name, one.url, one.columns, one.choices, _marks(one))
            for one in (
                game.sources.exclude(kind__in=["rules", "export"]).select_related("said") if game else ()
            )
        }
        self._taken = set(game.sources.values_list("key", flat=True)) if game else set()
        self._holders: dict[Kind, dict[str, set[str]]] = {}  # by kind and mark, the keys of the lists
        if options.source not in ("", NEW_SOURCE, *self._earlier):
            raise NotFound(f"There is no source “{options.source[:80]}”.", sorted(self._earlier)[:8])

    def read(self, name: str, read: Callable[[TableOptions], Records]) -> Records:
        """With the choices of the source that it continues, where the options make none."""
        given = self.options.choices()
        refusal, plain = None, Records()
        try:
            plain = read(table_options(self.options))
        except InvalidInput as error:
            refusal = error
        earlier = self._continued(name, plain)
        candidates = (
            [earlier] if earlier else [] if self.options.source == NEW_SOURCE else self._earlier.values()
        )
        tried = [given]
        for choices in (_joined(one.choices, given) for one in list(candidates)):
            if choices in tried or not (earlier or refusal or choices.keys() & {"kind", "mapping"}):
                continue
            tried.append(choices)
            try:
                records = read(table_options(self.options.but(**choices)))
            except InvalidInput:  # It has other columns, or another way with dates.
                continue
            found = earlier or self._continued(name, records, choices.get("format", ""))
            if found and _joined(found.choices, given) == choices:
                recalled = described(
                    {key: value for key, value in choices.items() if value != given.get(key)}
                )
                self.recalled.append(f"{name} is read as {found.name.rstrip('.')} was: {recalled}.")
                return self._listed(name, records, found, choices)
        if refusal:
            raise refusal
        return self._listed(name, plain, earlier, _joined(earlier.choices, given) if earlier else given)

    def place(self, records: Records) -> None:
        """Find the lists of records that were read without `read`, as a corpus folder's are."""
        for name, own in records.by_file().items():
            if name not in records.lists:
                records.lists |= self._listed(name, own, self._continued(name, own), {}).lists

    def continues_one(self, name: str, read: Callable[[TableOptions], Records]) -> bool:
        try:
            return self._continued(name, read(table_options(self.options))) is not None
        except InvalidInput:
            return False

    def _listed(self, name: str, records: Records, earlier: _Earlier | None, choices: Values) -> Records:
        if not (kinds := [kind for kind in KINDS if getattr(records, kind)]):
            return records
        if _is_exported(records):  # Its ids say all that there is to remember.
            records.lists[name] = FileList(f"exported {kinds[0]}", name, kinds[0], is_exported=True)
            return records
        key = stem = earlier.key if earlier else PurePath(name).stem.casefold()[:300]
        while not earlier and (key in self._taken or key == NEW_SOURCE):
            key = f"{stem}~{int(key.rpartition('~')[2]) + 1 if key != stem else 2}"
        self._taken.add(key)
        for absent in records.absent.values() if "official" in choices else ():
            absent.discard("official")
        choices = choices | ({"date_order": records.date_order} if records.date_order else {})
        records.lists[name] = FileList(
            key, name, kinds[0], records.columns, choices, marks_of(records, name), bool(earlier)
        )
        return records

    def _continued(self, name: str, records: Records, assumed_format: str = "") -> _Earlier | None:
        if self.options.source:
            return self._earlier.get(self.options.source)
        if not records or _is_exported(records):
            return None
        marks = marks_of(records, name)
        strong: dict[str, int] = defaultdict(int)
        weak: dict[str, int] = defaultdict(int)
        for kind, rows in marks.items():
            holders = self._holders_of(kind)
            for row in rows:
                for key in holders.get(f"!{row[0]}", ()):
                    strong[key] += 1
                for key in {key for mark in (f"!{row[0]}", *row[1:]) for key in holders.get(mark, ())}:
                    weak[key] += 1
        size, fitting, unclear = sum(map(len, marks.values())), [], []
        for key in sorted(weak):
            one = self._earlier[key]
            its_size = sum(len(one.marks.get(kind, ())) for kind in marks)
            is_akin = bool(self.url and self.url == one.url) or _gist(name) == _gist(one.name)
            share = weak[key] / min(size, its_size)
            repeats = strong[key] >= its_size * (_CONTINUES_FROM if strong[key] * 4 >= size else _NEARLY_ALL)
            if self.options.format and name_key(self.options.format) != name_key(
                one.choices.get("format", self.options.format)
            ):
                continue
            if (is_akin and share >= _CONTINUES_FROM) or (
                repeats and _has_columns(records, one) and not assumed_format
            ):
                fitting.append(((is_akin, _likeness(name, one.name), weak[key] / max(size, its_size)), one))
            elif (
                is_akin
                and share >= _ASK_FROM
                and _joined(one.choices, self.options.choices()) != self.options.choices()
            ):
                unclear.append(one)
        fitting.sort(key=lambda pair: pair[0], reverse=True)
        # Where lists of one name are read in different ways, overlapping more is too little to choose by.
        rivals = [one for rank, one in fitting if rank[:2] == fitting[0][0][:2]]
        if (
            len({json.dumps(_joined(one.choices, self.options.choices()), sort_keys=True) for one in rivals})
            > 1
        ):
            unclear = rivals
        elif fitting:
            unclear = []
        if unclear and self.may_ask:
            raise Conflict(
                f"{name} repeats a part of {unclear[0].name}, so it may be that list again, or another.",
                code="unclear_source",
                remedies=[
                    *(Remedy(f"Read it as {one.name} was read", {"source": one.key}) for one in unclear),
                    Remedy("Import it as a list of its own", {"source": NEW_SOURCE}),
                ],
            )
        return fitting[0][1] if fitting else None

    def _holders_of(self, kind: Kind) -> dict[str, set[str]]:
        if kind not in self._holders:
            for key, rows in self._unremembered(kind).items():
                self._taken.add(key)
                self._earlier.setdefault(key, _Earlier(key, f"{key}.")).marks[kind] = rows
            holders = self._holders[kind] = defaultdict(set)
            for one in self._earlier.values():
                for strong, *weak in one.marks.get(kind, ()):
                    for mark in (f"!{strong}", *weak):
                        holders[mark].add(one.key)
        return self._holders[kind]

    def _unremembered(self, kind: Kind) -> dict[str, list[list[str]]]:
        """The lists that an export or the first release made, from what their items remember."""
        if self.game is None:
            return {}
        remembered = [one.key for one in self._earlier.values() if kind in one.marks]
        items = getattr(self.game, _ITEMS.get(kind, kind)).filter(~Q(imported__list__in=remembered))
        names = ("card__name", "card_name") if kind == "legality" else ()
        found = defaultdict(list)
        for key, said, *named in items.values_list("key", "imported", *names):
            if said.get("list"):
                said |= {"name": named[0] or named[1]} if named else {}
                found[said["list"]].append((stored_wording(kind, key, said), said.get("number", "")))
        return {key: list(_rows(pairs)) for key, pairs in found.items()}


def marks_of(records: Records, name: str) -> dict[Any, list[list[str]]]:
    """By kind, each item's strong mark and then its weak ones. A card list is known by its cards alone."""
    kinds = ["cards"] if records.cards else [kind for kind in KINDS if getattr(records, kind)]
    is_pasted = name.startswith(PASTED)
    return {
        kind: list(
            _rows(
                (wording_of(one), "" if is_pasted else getattr(one, "number", ""))
                for one in getattr(records, kind)
            )
        )
        for kind in kinds
    }


def _rows(numbered: Iterable[tuple[Wording, str]]) -> Iterator[list[str]]:
    """Any two lists may both count from 1, so then their numbers show nothing."""
    unique = {wording.strong: (wording, number) for wording, number in numbered}
    counts = any(_FIRST.fullmatch(number) for _, number in unique.values())
    for strong, (wording, number) in unique.items():
        yield [strong, *wording.weak, *([number_mark(number)] if number and not counts else [])]


def _marks(source: Source) -> dict[str, list[list[str]]]:
    return recall(source.said).get("marks", {})


def _is_exported(records: Records) -> bool:
    keys = [*(one.key for one in records.rulings), *(one.key for one in records.errata)]
    return any(map(exported_uid, keys))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", PurePath(name).stem.casefold())


def _gist(name: str) -> list[str]:
    return [word for word in _words(name) if not _NOT_OF_ITS_NAME.fullmatch(word)] or _words(name)


def _likeness(name: str, other: str) -> tuple[bool, int]:
    return PurePath(name).name == PurePath(other).name, len({*_words(name)} & {*_words(other)})


def _has_columns(records: Records, earlier: _Earlier) -> bool:
    ours, theirs = ({*map(column_key, columns)} for columns in (records.columns, earlier.columns))
    return len(ours & theirs) * 2 >= min(len(ours), len(theirs))


def _joined(remembered: Values, given: Values) -> Values:
    """Those given now win. The columns chosen for one kind say nothing of another."""
    if given.get("kind", remembered.get("kind")) != remembered.get("kind", given.get("kind")):
        return given
    taken = given.get("mapping", {})
    mapping = {name: one for name, one in remembered.get("mapping", {}).items() if one not in taken.values()}
    return remembered | given | ({"mapping": mapping | taken} if mapping or taken else {})
