"""Taking an import back: its journal, reversed, goes through the same merge and the same writer."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from django.apps import apps
from django.db import IntegrityError, transaction
from django.db.models import Model

from corpus.access import require
from corpus.actions.items import lock
from corpus.actors import Actor
from corpus.bulk import in_batches
from corpus.dates import today
from corpus.errors import Conflict, Remedy
from corpus.models import Edition, Game, Import, Legality, Role, Source, SourceFile, Term
from corpus.models.base import Origin
from importing.editions import differences
from importing.editions.identities import plan_lineages
from importing.editions.merging import merge_outlines
from importing.journal import Entry, Journal, Key, content_of, defaults_of, key_of
from importing.later_lists import LaterLists
from importing.merging import UNKNOWN, Values, as_json
from importing.options import Options
from importing.plan import Plan, Rewrite, Sections
from importing.removing import Removal, owner_of
from importing.report import Change, in_order, plan_id
from importing.run import keep_replaced_files
from importing.sections import are_same, sections_of
from importing.showing import BOOKKEEPING
from importing.writer import Writer
from rulings.models import Citation, Ruling


class ChangedSince(Conflict):
    """Editors have worked on what it imported. Repeat with `keep_changes` or `discard_changes`."""


def plan_undo(record: Import, *, by: Actor, discard_changes: bool = False) -> list[Change]:
    """What undoing it would do. Raises if it cannot be undone."""
    return in_order(_Undo(record, by, discard_changes).plan.changes)


@transaction.atomic
def undo_import(
    record: Import, *, by: Actor, discard_changes: bool = False, keep_changes: bool = False, shown: str = ""
) -> list[Change]:
    """`shown` is the `plan_id` of what the editor saw. What a later import says too passes to that one."""
    if record.game:
        lock(record.game)
    undo = _Undo(record, by, discard_changes)
    changes, game = in_order(undo.plan.changes), undo.plan.game
    if shown not in ("", plan_id(changes)):
        raise Conflict("The site has changed since you were shown what undoing it does. Look at that again.")
    if (conflicts := [one for one in changes if one.outcome == "conflict"]) and not keep_changes:
        raise ChangedSince(
            f"Its items have changed since, such as the {conflicts[0].kind} “{conflicts[0].item}”.",
            remedies=[
                Remedy("Undo the rest, and keep their changes", {"keep_changes": True}),
                Remedy("Lose their changes too", {"discard_changes": True}),
            ],
        )
    try:
        Writer(Journal(), f"Undid the import of {record.name}", Origin.UNDO).apply(undo.plan)
    except IntegrityError:
        raise Conflict(
            "What it changed cannot be restored, because something newer has taken its place."
        ) from None
    undo.hand_over()
    if undo.journal.was_unopened and not _has_published(game):
        Game.objects.filter(pk=game.pk).update(is_unopened=True)
    Import.objects.filter(pk=record.pk).update(status=Import.Status.UNDONE, journal={})
    record.status = Import.Status.UNDONE
    record.replaced_sources.clear()
    SourceFile.objects.delete_unused()
    return changes


class _Undo:
    def __init__(self, record: Import, by: Actor, discard: bool) -> None:
        if record.game is None:
            raise Conflict(f"{record.name} imported nothing, so there is nothing to undo.")
        require(by, Role.EDITOR, record.game)
        record.refresh_from_db()
        if record.status != Import.Status.DONE:
            raise Conflict(f"The import of {record.name} is {record.status}, so it cannot be undone.")
        if record.options.get("dry_run"):
            raise Conflict(f"The import of {record.name} was a dry run, so there is nothing to undo.")
        self.record, self.discard, self.journal = record, discard, Journal.read(record.journal)
        self.plan = Plan(Game.objects.get(pk=record.game.pk), Options(overwrite=discard), by)
        self.rows = dict(self._load())
        self.heirs: dict[Key, int] = {}  # the later import that takes over each entry
        self.removal = Removal(self.plan, self._is_of_an_import)
        self._recited: dict[int, tuple[list[Citation], list[Citation]]] = defaultdict(lambda: ([], []))
        self.lists = LaterLists(self.plan, self.journal, self._later, self.rows)
        for key, entry in self.journal.rows.items():
            self._reverse(key, entry)
        self.lists.plan_it(self.removal, lambda row: self._edits_of(row, content_of(row)))
        for pk, (before, after) in self.journal.outlines.items():
            self._reverse_outline(pk, before, after)
        for key, heir in self.removal.plan_it().items():
            if heir in self.heirs:
                self.heirs[key] = self.heirs[heir]
        self._show_citations()
        self._show_books_left_bare()

    def hand_over(self) -> None:
        """As if the later imports had found the site without this one."""
        for key, pk in self.heirs.items():
            later, entry = self._later[pk], self.journal.rows.get(key)
            if entry:
                later.rows[key] = entry.then(later.rows[key]) if key in later.rows else entry
                later.was_unopened |= self.journal.was_unopened
            if key[0] == "corpus.edition" and key[1] in self.journal.outlines:
                before, after = self.journal.outlines[key[1]]
                its_before, its_after = later.outlines.get(key[1], (after, after))
                if before and after is not None and its_before is not None:
                    before = merge_outlines(after, before, its_before).sections
                later.outlines[key[1]] = before, its_after
        for (slug, day), pk in self.lists.heirs.items():
            self._later[pk].versions[slug][day] = True
        for heir in Import.objects.filter(pk__in={*self.heirs.values(), *self.lists.heirs.values()}):
            later = self._later[heir.pk]
            later.rows = {key: entry for key, entry in later.rows.items() if entry != (None, None)}
            Import.objects.filter(pk=heir.pk).update(journal=later.stored())
            keep_replaced_files(heir, later)

    def _load(self) -> Iterator[tuple[Key, Any]]:
        ids = defaultdict(list)
        for label, pk in [*self.journal.rows, *(("corpus.edition", pk) for pk in self.journal.outlines)]:
            ids[label].append(pk)
        for label, of_model in ids.items():
            model = apps.get_model(label)
            shown_with = [name for name in ("card", "format") if hasattr(model, f"{name}_id")]
            rows = (
                model._default_manager.select_related(*shown_with)
                if shown_with
                else model._default_manager.all()
            )
            for batch in in_batches(rows, of_model):
                yield from ((key_of(row), self.plan.game if model is Game else row) for row in batch)

    @cached_property
    def _later(self) -> dict[int, Journal]:
        """The imports that ran after it, from the earliest."""
        done = self.plan.game.imports.filter(status=Import.Status.DONE).exclude(pk=self.record.pk)
        times = [(at, pk) for pk, at in done.values_list("pk", "journal__at") if at and at > self.journal.at]
        return {
            pk: Journal.read(Import.objects.values_list("journal", flat=True).get(pk=pk))
            for _, pk in sorted(times)
        }

    def _heir_of(self, key: Key | None) -> int | None:
        for pk, later in self._later.items():
            if key in later.rows or key in later.restated:
                return pk
        return None

    def _is_of_an_import(self, row: Model) -> bool:
        return self._heir_of(key_of(row)) is not None

    def _reverse(self, key: Key, entry: Entry) -> None:
        row, model = self.rows.get(key), apps.get_model(key[0])
        owner = owner_of(row or model(**_typed(model, entry.before or {})))
        heir = self._heir_of(key) or self._heir_of(owner)
        if self.lists.decides(key, entry, bool(heir)):
            self.heirs |= {key: heir} if heir else {}
        elif heir and (not self.discard or model is Source):
            self.heirs[key] = heir
            if row and entry.before is None:
                self.removal.stays(row)
            is_seen = entry.before is None or not BOOKKEEPING.issuperset(entry.before)
            if row and is_seen and self.removal.is_shown(row):
                self.plan.show(row, "kept", "existence", "a later import has it too", "")
        elif entry.after is None:
            self._restore(model, key[1], entry.before or {})
        elif row and entry.before is None:
            self.removal.consider(row, self._edits_of(row, entry.after))
            if isinstance(row, Citation):
                self._recited[row.ruling_id][1].append(row)
        elif row:
            before = {
                name: was
                for name, was in _typed(model, entry.before or {}).items()
                if _exists(model, name, was)
            }
            if isinstance(row, Source | Citation):  # Nobody edits these fields, so nobody is asked.
                same = [name for name in before if as_json(getattr(row, name)) == entry.after.get(name)]
                self.plan.put(row, {name: before[name] for name in same}, shown=False)
            else:
                self.plan.merge(row, before, entry.after)
            if heir and (later := self._later[heir].rows.get(key)) and later.before:
                self.heirs[key] = heir
            if isinstance(row, Citation) and self.plan.is_changed(row):
                self._recited.setdefault(row.ruling_id, ([], []))

    def _edits_of(self, row: Model, added: Values) -> Values:
        """What the import gave the fields that have been changed since. Publishing is no work to lose."""
        if isinstance(row, Edition | Source):
            return {}
        if isinstance(row, Citation):
            return {"pinned": False} if row.pinned and not added.get("pinned") else {}
        if isinstance(row, Legality):  # Undoing another version of its list may have given it another date.
            added = added | row.imported
        given = {name: added.get(name, default) for name, default in defaults_of(type(row)).items()}
        return {name: value for name, value in given.items() if as_json(getattr(row, name)) != value}

    def _restore(self, model: type[Model], pk: int, values: Values) -> None:
        values = _typed(model, values)
        if all(_exists(model, name, value) for name, value in values.items()):
            row = self.plan.add(model(pk=pk, **values), shown=model is Term, history=False)
            self.removal.restores(row)
            if isinstance(row, Citation):
                self._recited[row.ruling_id][0].append(row)

    def _reverse_outline(self, pk: int, before: Sections, after: Sections | None) -> None:
        key = "corpus.edition", pk
        edition, entry = self.rows.get(key), self.journal.rows.get(key)
        if edition is None or (key in self.heirs and not self.discard):
            return
        ours = sections_of(edition)
        if entry and entry.before is None:
            if after is None:
                self.removal.edited(edition, {"sections": UNKNOWN})
            elif differences.edited_in(after, ours):
                self.removal.edited(edition, {})
                outcome: Any = "overwritten" if self.discard else "conflict"
                differences.show_differences(self.plan, ours, after, outcome=outcome)
            return
        if after is None and not self.discard:
            differences.show_differences(self.plan, ours, before, outcome="conflict")
            return
        if self.discard:
            wanted = before
            edited = differences.edited_in(after or {}, ours)
            differences.show_differences(self.plan, ours, wanted, edited=edited)
        else:
            result = merge_outlines(after or {}, before, ours)
            wanted = before if are_same(after or {}, ours) else result.sections
            differences.show_differences(self.plan, ours, wanted)
            differences.show_conflicts(self.plan, result, before, ours)
        if not are_same(ours, wanted):
            plan_lineages(self.plan, edition.book, list(wanted))
            self.plan.rewrites.append(Rewrite(edition, ours, wanted))
            self.plan.touch(edition)

    def _show_citations(self) -> None:
        """As a change to their ruling, unless that goes too."""
        ids = [pk for pk in self._recited if not self.removal.removes(("rulings.ruling", pk))]
        for batch in in_batches(Ruling.objects.prefetch_related("citations"), ids):
            for stored in batch:
                restored, added = self._recited[stored.pk]
                gone = [one for one in added if self.removal.removes(key_of(one))]
                if added and not (restored or gone):
                    continue
                ruling, now = self.rows.get(key_of(stored), stored), list(stored.citations.all())
                self.plan.touch(ruling)
                sides = now, [one for one in now if one not in gone] + restored
                was, will = ("; ".join(sorted(str(c) for c in side if c.kind != "mention")) for side in sides)
                if was != will:
                    self.plan.show(ruling, "updated", "citations", was, will)

    def _show_books_left_bare(self) -> None:
        edits = {edit.row.pk: edit for edit in self.plan.edits.values() if isinstance(edit.row, Edition)}
        for in_force in Edition.objects.on(today()).filter(pk__in=edits):
            editions: list[Any] = [
                edits[one.pk].row if one.pk in edits else one
                for one in in_force.book.editions.all()
                if not self.removal.removes(key_of(one))
            ]
            if not any(one.is_public and one.position[0] <= today() for one in editions):
                said = f"No edition replaces “{in_force.label}”, so this book will have no rules in force."
                self.plan.changes.insert(
                    0, Change(kind="rules in force", item=str(in_force.book), after=said, outcome="removed")
                )


def _typed(model: type[Model], values: Values) -> Values:
    """From JSON, without the fields that the model no longer has."""
    fields = {field.attname: field for field in model._meta.concrete_fields}
    return {name: fields[name].to_python(value) for name, value in values.items() if name in fields}


def _exists(model: type[Model], name: str, value: Any) -> bool:
    """False for a link to what has been deleted."""
    field: Any = next(one for one in model._meta.concrete_fields if one.attname == name)
    return (
        not field.is_relation
        or value is None
        or field.related_model._default_manager.filter(pk=value).exists()
    )


def _has_published(game: Game) -> bool:
    published = (
        Edition.objects.published().filter(book__game=game),
        game.rulings.published(),
        game.errata.published(),
        game.terms.filter(edition=None),
        *(game.cards, game.legality, game.patch_notes),
    )
    return any(rows.exists() for rows in published)
