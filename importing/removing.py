"""Which of the rows that an import added can go when it is undone."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from django.db.models import CASCADE, SET_NULL, Model

from corpus.actions.items import cited_by
from corpus.bulk import in_batches
from corpus.dates import today
from corpus.errors import Conflict
from corpus.models import (
    Book,
    Card,
    Edition,
    Format,
    Item,
    Lineage,
    Printing,
    Section,
    Source,
    Stat,
    Symbol,
    Term,
)
from corpus.timeline import predecessor
from importing.journal import Key, key_of
from importing.merging import UNKNOWN, Values
from importing.plan import Plan
from importing.showing import wording_of
from importing.writer import ORDER
from rulings.models import Citation, Erratum, PreparedQuestion, Ruling

# Other things live in these, so they stay for as long as anything does.
_CONTAINERS = (Book, Format, Source)


def owner_of(row: Any) -> Key | None:
    """The item of which it is a part."""
    if isinstance(row, Printing):
        return "corpus.card", row.card_id
    if isinstance(row, Term):
        return ("corpus.edition", row.edition_id) if row.edition_id else None
    if isinstance(row, Citation):
        return "rulings.ruling", row.ruling_id
    return ("corpus.patchnote", row.patchnote_id) if hasattr(row, "patchnote_id") else None


class Removal:
    def __init__(self, plan: Plan, is_of_an_import: Callable[[Model], bool]) -> None:
        self.plan, self.is_of_an_import = plan, is_of_an_import
        self.discard = plan.options.overwrite
        self._going: dict[Key, Any] = {}
        self._staying: dict[Key, Key] = {}  # each with the row for whose sake it stays
        self._edits: dict[Key, Values] = {}
        self._restored: list[Model] = []

    def consider(self, row: Model, edits: Values) -> None:
        """`edits` are the import's values of the fields that have been changed since."""
        self._going[key_of(row)] = row
        if isinstance(row, (Lineage, *_CONTAINERS)):  # These may stay anyway.
            self._edits[key_of(row)] = edits
        elif edits:
            self.edited(row, edits)

    def edited(self, row: Any, edits: Values) -> None:
        outcome: Any = "overwritten" if self.discard else "conflict"
        item = row.ruling if isinstance(row, Citation) else row
        for name, value in edits.items():
            is_unknown = value == UNKNOWN or row is not item
            shown = ("changed since", "") if is_unknown else (getattr(row, name), value)
            self.plan.show(item, outcome, "existence" if is_unknown else name, *shown)
        if not self.discard and (row is item or key_of(item) in self._going):
            self.stays(item)

    def stays(self, row: Model, for_the_sake_of: Key | None = None) -> None:
        self._going.pop(key_of(row), None)
        self._staying.setdefault(key_of(row), self._staying.get(for_the_sake_of or key_of(row), key_of(row)))

    def restores(self, row: Model) -> None:
        self._restored.append(row)

    def removes(self, key: Key) -> bool:
        return key in self._going

    def is_shown(self, row: Model) -> bool:
        is_icon = isinstance(row, Symbol) and row.picture
        return not (owner_of(row) or isinstance(row, Lineage | Source | Stat) or is_icon)

    def plan_it(self) -> dict[Key, Key]:
        """Returns those that stay, each with the row for whose sake it does."""
        self._add_own_rules()
        for row, holder in self._dependants(Card, Edition, Ruling):
            self._note_addition(row, holder)
        for row in list(self._going.values()):
            if (owner := owner_of(row)) in self._staying:
                self.stays(row, owner)
        generated: list[tuple[Model, Model]] = []
        for model in reversed(ORDER):
            self._keep_what_is_needed(model)
            for row, holder in self._dependants(Lineage) if model is Lineage else ():
                if self._is_generated(holder):
                    generated.append((row, holder))
                else:
                    self._note_addition(row, holder)
            for key, edits in self._edits.items():
                if edits and type(self._going.get(key)) is model:
                    self.edited(self._going[key], edits)
        self._going |= {
            key_of(question): question for rule, question in generated if self.removes(key_of(rule))
        }
        for row in self._going.values():
            if isinstance(row, Edition):
                self._refuse_to_strand(row)
            self.plan.remove(row, shown=self.is_shown(row) or self._is_a_part_that_goes_alone(row))
        return self._staying

    def _is_a_part_that_goes_alone(self, row: Model) -> bool:
        return isinstance(row, Printing | Term) and owner_of(row) not in self._going

    def _dependants(self, *models: type[Model]) -> list[tuple[Model, Model]]:
        """What people have added to rows that are going, and would be deleted with them."""
        return [
            (row, holder)
            for model in models
            for row, holder, on_delete in self._holders(model)
            if on_delete is CASCADE
            and (isinstance(holder, Item) or (isinstance(holder, Citation) and holder.kind != "mention"))
            and (model is Lineage or not self.is_of_an_import(holder))
        ]

    def _is_generated(self, row: Model) -> bool:
        """A model's question is nobody's work, and of no use without its rule."""
        return (
            isinstance(row, PreparedQuestion)
            and row.written_by == PreparedQuestion.Writer.MODEL
            and row.pk not in self._edited_questions
            and not self.is_of_an_import(row)
        )

    @cached_property
    def _edited_questions(self) -> set[int]:
        return set(PreparedQuestion.history.filter(game=self.plan.game.pk).values_list("id", flat=True))

    def _note_addition(self, row: Model, holder: Model) -> None:
        self.plan.show(
            row, "overwritten" if self.discard else "conflict", "additions", wording_of(holder) or holder, ""
        )
        if not self.discard:
            self.stays(row)

    def _add_own_rules(self) -> None:
        """An edition's rules go with it, whoever made them, unless something else has them."""
        for edition in [row for row in self._going.values() if isinstance(row, Edition)]:
            for lineage in Lineage.objects.filter(sections__edition=edition):
                if key_of(lineage) not in self._staying and key_of(lineage) not in self._going:
                    self.consider(lineage, {"aliases": []} if lineage.aliases else {})

    def _keep_what_is_needed(self, model: type[Model]) -> None:
        citing = defaultdict(list)
        for row, holder, on_delete in list(self._holders(model)):
            key = ("corpus.edition", holder.edition_id) if isinstance(holder, Section) else key_of(holder)
            if isinstance(row, _CONTAINERS) or isinstance(holder, Section) or key in self._staying:
                self.stays(row, key)
            elif on_delete is not CASCADE:
                citing[key_of(row)].append(holder)
        if holders := [holder for key, of_row in citing.items() if key in self._going for holder in of_row]:
            raise Conflict(f"What this import added cannot be deleted: {cited_by(holders)}")

    def _holders(self, model: type[Model]) -> Iterator[tuple[Any, Any, object]]:
        """Each of its rows that is going, with each row that will still point at it, and how it does."""
        rows: dict[int, Any] = {row.pk: row for row in self._going.values() if type(row) is model}
        planned = {key_of(edit.row): edit.row for edit in self.plan.edits.values() if edit.row.pk}
        outlines = {rewrite.edition.pk: rewrite.after for rewrite in self.plan.rewrites}
        relations: list[Any] = list(model._meta.related_objects) if rows else []
        for relation in relations:
            field = relation.field
            if relation.on_delete in (None, SET_NULL) or (field.model, model) == (Section, Edition):
                continue
            batches = in_batches(field.model._default_manager.all(), rows, field.name)
            restored = [row for row in self._restored if type(row) is field.model]
            for stored in (*(one for batch in batches for one in batch), *restored):
                holder = planned.get(key_of(stored), stored)
                row, owner = rows.get(getattr(holder, field.attname)), owner_of(holder)
                if isinstance(holder, Section):
                    owner = "corpus.edition", holder.edition_id
                    row = row if row and row.uid in outlines.get(holder.edition_id, [row.uid]) else None
                if (
                    row
                    and key_of(holder) not in self._going
                    and (owner == key_of(row) or owner not in self._going)
                ):
                    yield row, holder, relation.on_delete

    def _refuse_to_strand(self, edition: Edition) -> None:
        """A later edition may have its rules, and yet none would be in force until that one starts."""
        if not Edition.objects.on(today()).filter(pk=edition.pk).exists():
            return
        earlier = predecessor(edition)
        rules = Lineage.objects.filter(sections__edition=edition).exclude(sections__edition=earlier or 0)
        citations = Citation.objects.filter(lineage__in=rules, kind=Citation.Kind.RULE)
        changed = {key_of(edit.row): edit.row for edit in self.plan.edits.values()}
        holders = [
            holder
            for holder in (*citations, *Erratum.objects.filter(lineage__in=rules))
            if not {key_of(holder), owner_of(holder)} & self._going.keys() and key_of(holder) not in changed
        ]
        if holders:
            raise Conflict(f"{edition} is in force, and cannot be deleted: {cited_by(holders)}")
