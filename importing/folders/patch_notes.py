"""Storing a folder's patch notes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from corpus.models import Game, PatchNote
from importing.run import ImportRun
from importing.tables.records import Place, Records
from importing.tables.storing.batch import Batch, Target, Values


@dataclass
class NoteRecord:
    place: Place
    slug: str
    values: Values
    rules: list[int] = field(default_factory=list)  # lineages
    cards: list[int] = field(default_factory=list)


def store_notes(run: ImportRun, game: Game, records: Sequence[NoteRecord]) -> None:
    """Before the errata and bans that name them."""
    if not records:
        return
    if run.options.draft:
        run.report.warnings.append("Patch notes cannot be drafts, and were left out.")
        return
    target = Target(run, game, Records())
    batch = Batch(target, PatchNote, "patch notes")
    stored = {note.slug: note for note in game.patch_notes.all()}
    for record in records:
        if record.slug in stored:
            batch.update(stored[record.slug], record.place, record.values, {})
        else:
            batch.add(PatchNote(game=game, slug=record.slug), record.place, record.values, {})
    batch.save()
    batch.announce()
    run.report.warnings += map(str, target.notices)


def link_notes(run: ImportRun, game: Game, records: Sequence[NoteRecord]) -> None:
    """After the cards. Links that editors have added stay."""
    stored = {note.slug: note for note in game.patch_notes.prefetch_related("rules", "cards")}
    for record in [] if run.options.draft else records:
        note = stored[record.slug]
        rules = set(record.rules) - {rule.pk for rule in note.rules.all()}
        cards = set(record.cards) - {card.pk for card in note.cards.all()}
        if rules or cards:
            run.journal.changing([note])
            note.rules.add(*rules)
            note.cards.add(*cards)
