"""Storing an export that has passed its checks, exactly as it is: nothing is matched or resolved again."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from django.db.models import Model

from corpus.changes import announce
from corpus.errors import Conflict, InvalidInput
from corpus.models import (
    Card,
    Edition,
    Format,
    Game,
    ImportedItem,
    Legality,
    Lineage,
    PatchNote,
    Printing,
    Symbol,
    Term,
    VocabularyEntry,
)
from importing.folders.exports import schema
from importing.folders.exports.dumping import dump_game
from importing.folders.exports.storing_books import store_books
from importing.folders.exports.syncing import edited_here, may_replace, sync
from importing.folders.games import save, writing_game
from importing.run import ImportRun
from importing.tables.storing.batch import save_changes
from rulings.models import Citation, Erratum, Ruling

T = TypeVar("T", bound=ImportedItem)
E = TypeVar("E", bound=schema.Entry)


def store_export(run: ImportRun, export: schema.Export) -> None:
    if run.options.draft:
        raise InvalidInput("An export says which of its items are drafts. Leave out --draft.")
    ids = _ids(export)
    with writing_game(
        run, export.game.slug, is_its_own=lambda demo: bool(ids & _ids(dump_game(demo)))
    ) as game:
        site = dump_game(game)
        if (theirs := _ids(site)) and not ids & theirs:
            raise Conflict(
                f"{game.slug} is another game than the one exported: they share no rule, card or ruling. "
                "Give --game a new name, or delete that game first."
            )
        _store_game(run, game, export.game, site.game, is_blank=not theirs)
        run.progress("Saving sections", 0, 0)
        store_books(run, game, export, site)
        run.progress("Saving cards and rulings", 0, 0)
        _Lists(run, game, export, site).store()


def _ids(export: schema.Export) -> set[str]:
    lists = (export.cards, export.terms, export.patch_notes, export.legality, export.errata, export.rulings)
    rules = {section.rule for sections in export.sections.values() for section in sections}
    return rules | {entry.id for entries in lists for entry in entries}


def _store_game(run: ImportRun, game: Game, entry: schema.Game, now: schema.Game, *, is_blank: bool) -> None:
    values = entry.plain_values() | {"slug": game.slug}
    if values != now.plain_values() and may_replace(run, game, edited=not is_blank and edited_here(game)):
        save(run, game, values)
    kinds: list[tuple[type[VocabularyEntry | Symbol | Format], str, Sequence[schema.Shape]]] = [
        (VocabularyEntry, "use", entry.vocabulary),
        (Symbol, "code", entry.symbols),
        (Format, "slug", entry.formats),
    ]
    for model, by, entries in kinds:
        stored = list(model.objects.filter(game=game).order_by("pk"))
        for given in entries:
            row = next((row for row in stored if getattr(row, by) == getattr(given, by)), model(game=game))
            stored = [other for other in stored if other is not row]
            differs = any(getattr(row, name) != value for name, value in given.plain_values().items())
            # These keep no history, so any change since they were added may be an editor's.
            if differs and may_replace(run, row, edited=row.version > 1):
                save(run, row, given.plain_values())


class _Lists:
    def __init__(self, run: ImportRun, game: Game, export: schema.Export, site: schema.Export) -> None:
        self.run, self.game, self.export, self.site = run, game, export, site
        self.books = dict(game.books.values_list("slug", "pk"))
        self.rules = dict(Lineage.objects.filter(book__game=game).values_list("uid", "pk"))
        self.cards: dict[str, int] = {}
        self.notes: dict[str, int] = {}
        self.rows: dict[str, ImportedItem] = {}  # of the list last written, by the export's id
        self.announcements: dict[tuple[str, bool], list[ImportedItem]] = {}

    def store(self) -> None:
        export, site = self.export, self.site
        self._cards()
        self._patch_notes()
        editions = {
            (one.book.slug, one.slug): one
            for one in Edition.objects.filter(book__game=self.game).select_related("book")
        }
        formats = dict(self.game.formats.values_list("slug", "pk"))
        self._sync(
            Term,
            "terms",
            export.terms,
            site.terms,
            lambda term: {
                "lineage_id": self.rules.get(term.rule),
                "edition": editions.get((term.book, term.edition)),
            },
        )
        self._sync(
            Legality,
            "legality entries",
            export.legality,
            site.legality,
            lambda entry: {
                "format_id": formats[entry.format],
                "card_id": self.cards.get(entry.card),
                "patch_note_id": self.notes.get(entry.patch_note),
            },
        )
        self._sync(
            Erratum,
            "errata",
            export.errata,
            site.errata,
            lambda erratum: self._target(erratum) | {"patch_note_id": self.notes.get(erratum.patch_note)},
        )
        self._announce()
        self._rulings()
        self._announce()

    def _cards(self) -> None:
        written = self._sync(
            Card, self.game.piece_name_plural, self.export.cards, self.site.cards, unique="code"
        )
        self.cards = {card.code: self.rows[card.id].pk for card in self.export.cards}
        self._replace(
            Printing.objects.filter(card__game=self.game),
            "card_id",
            {
                card.pk: [Printing(card=card, **one.plain_values()) for one in entry.printings]
                for entry, card in written
            },
        )
        # Now, because new cards resolve waiting citations, and the export's own must stay as they are.
        self._announce()

    def _patch_notes(self) -> None:
        notes = self.export.patch_notes
        for entry, note in self._sync(PatchNote, "patch notes", notes, self.site.patch_notes, unique="slug"):
            note.rules.set([self.rules[rule] for rule in entry.rules])
            note.cards.set([self.cards[card] for card in entry.cards])
        self.notes = {note.slug: self.rows[note.id].pk for note in notes}

    def _rulings(self) -> None:
        written = self._sync(Ruling, "rulings", self.export.rulings, self.site.rulings)
        relinked = [
            (entry, ruling) for entry, ruling in written if entry.superseded_by or ruling.superseded_by_id
        ]
        # Undoing must part them again before it can delete the newer one.
        self.run.journal.changing(ruling for _, ruling in relinked)
        for entry, ruling in relinked:
            ruling.superseded_by_id = self.rows[entry.superseded_by].pk if entry.superseded_by else None
        save_changes([ruling for _, ruling in relinked])
        self._replace(
            Citation.objects.filter(ruling__game=self.game),
            "ruling_id",
            {
                ruling.pk: [
                    Citation(ruling=ruling, **one.plain_values(), **self._target(one))
                    for one in entry.citations
                ]
                for entry, ruling in written
            },
        )

    def _target(self, entry: schema.Erratum | schema.Citation) -> dict[str, int | None]:
        return {
            "book_id": self.books.get(entry.book),
            "lineage_id": self.rules.get(entry.rule),
            "card_id": self.cards.get(entry.card),
        }

    def _sync(
        self,
        model: type[T],
        plural: str,
        entries: Sequence[E],
        now: Sequence[E],
        links: Callable[[E], dict[str, Any]] = lambda entry: {},
        unique: str = "",
    ) -> list[tuple[E, T]]:
        """An entry's row has its id, or else its value of the field `unique`."""
        stored = {row.uid: row for row in model._default_manager.filter(game=self.game)}
        was_public = {row.pk: row.is_public for row in stored.values()}
        holders = {getattr(row, unique): row for row in stored.values()} if unique else {}
        ids = {entry.id for entry in entries}
        pairs = []
        for entry in entries:
            holder = holders.get(getattr(entry, unique, None))
            row = stored.get(entry.id) or (
                holder if holder and holder.uid not in ids else model(game=self.game)
            )
            if holder and holder is not row:
                raise Conflict(
                    f"“{holder}” has the {unique} that the export gives to another. Change it first."
                )
            pairs.append((entry, row))
        if extra := len(stored) - sum(bool(row.pk) for _, row in pairs):
            self.run.report.warnings.append(
                f"The export lacks {extra:,} of the site's {plural}. Those were kept."
            )
        written = sync(self.run, plural, pairs, {entry.id: entry for entry in now}, links)
        self.rows = {entry.id: row for entry, row in pairs}
        for _, row in written:
            action = "changed" if row.pk in was_public else "added"
            public = row.is_public or was_public.get(row.pk, False)
            self.announcements.setdefault((action, public), []).append(row)
        return written

    def _replace(self, stored: Iterable[Model], owner: str, parts: dict[int, list[Any]]) -> None:
        """`parts` has the printings or citations that each written card or ruling is to have."""
        old = [row for row in stored if getattr(row, owner) in parts] if parts else []
        self.run.journal.changing(old)
        for row in old:
            row.delete()
        if new := [part for group in parts.values() for part in group]:
            self.run.journal.created(type(new[0]).objects.bulk_create(new, batch_size=500))

    def _announce(self) -> None:
        for (action, public), rows in self.announcements.items():
            announce(self.game, rows, action, public=public)
        self.announcements.clear()
