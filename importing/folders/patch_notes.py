"""Planning a folder's patch notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from corpus.models import PatchNote
from importing.folders.games import remember
from importing.merging import Values, as_json
from importing.plan import Plan
from importing.tables.records import Place


@dataclass
class NoteRecord:
    place: Place
    slug: str
    values: Values
    rules: list[int] = field(default_factory=list)  # lineages
    cards: list[int] = field(default_factory=list)


def plan_notes(plan: Plan, records: Sequence[NoteRecord]) -> None:
    """Before the errata and bans that name them."""
    if records and plan.options.draft:
        plan.notes.append("Patch notes cannot be drafts, and were left out.")
        return
    stored, notes = {note.slug: note for note in plan.game.patch_notes.all()}, []
    said = plan.game.profile.get("imported", {}).get("patch notes", [])
    for record in records:
        values = {name: _cut(name, value) for name, value in record.values.items()}
        if note := stored.get(record.slug):
            plan.merge(note, values, {name: getattr(PatchNote(), name) for name in values} | note.imported)
        elif record.slug in said and not plan.options.overwrite:
            plan.tell("patch note", values["title"], "kept", "existence", "deleted", values["title"])
            continue
        else:
            note = plan.add(PatchNote(game=plan.game, slug=record.slug, **values))
        plan.put(note, {"imported": note.imported | {name: as_json(one) for name, one in values.items()}})
        notes.append(note)
    plan.tally("patch notes", notes)
    if records:
        remember(plan, "patch notes", [record.slug for record in records])


def plan_note_links(plan: Plan, records: Sequence[NoteRecord]) -> None:
    """After the cards. Links that editors have added stay."""
    stored = {note.slug: note for note in plan.game.patch_notes.all()}
    for record in [] if plan.options.draft else records:
        if note := stored.get(record.slug):
            link_note(plan, note, record.rules, record.cards)


def link_note(plan: Plan, note: PatchNote, rules: list[int], cards: list[int], *, only: bool = False) -> None:
    """With `only`, its other links go."""
    links: list[tuple[Any, str, list[int]]] = [
        (PatchNote.rules.through, "lineage_id", rules),
        (PatchNote.cards.through, "card_id", cards),
    ]
    for model, name, ids in links:
        present = {getattr(row, name): row for row in model.objects.filter(patchnote=note.pk or 0)}
        for pk in dict.fromkeys(pk for pk in ids if pk not in present):
            plan.add(model(patchnote=note, **{name: pk}), shown=False)
        for pk in present.keys() - set(ids) if only else ():
            plan.remove(present[pk], shown=False)


def _cut(name: str, value: Any) -> Any:
    field: Any = PatchNote._meta.get_field(name)
    return value[: field.max_length] if isinstance(value, str) else value
