"""From a game's rows to an `Export`, in an order that does not depend on the database."""

from collections.abc import Iterable
from datetime import date, datetime
from pathlib import PurePath
from typing import Any, TypeVar

from django.db.models import Model
from django.utils.text import slugify

from corpus.folding import fingerprint
from corpus.models import Book, Edition, Game, ImportedItem, Lineage, Section
from corpus.pictures import Encoded
from importing.folders.exports import schema
from importing.merging import as_json

S = TypeVar("S", bound=schema.Shape)


def dump_game(game: Game) -> schema.Export:
    return _Dumper(game).export()


def _entry(shape: type[S], row: Model, **links: Any) -> S:
    values = {name: _stable(getattr(row, name)) for name in shape.plain_fields()}
    if "id" in shape.model_fields:
        values["id"] = row.serializable_value("uid")
    if isinstance(row, ImportedItem) and row.imported:
        same = {
            name for name in values if name in row.imported and row.imported[name] == as_json(values[name])
        }
        values["imported"] = _stable({name: was for name, was in row.imported.items() if name not in same})
    elif isinstance(row, Section) and row.imported != fingerprint(row.title, row.text, *row.examples):
        values["imported"] = row.imported
    return shape(**values, **links)


def _stable(value: Any) -> Any:
    """The same from every database: SQLite keeps the order of an object's keys and PostgreSQL does not."""
    if isinstance(value, datetime):
        return value.replace(microsecond=0)
    if isinstance(value, dict):
        return {key: _stable(value[key]) for key in sorted(value)}
    return [_stable(item) for item in value] if isinstance(value, list) else value


def _names(pairs: Iterable[tuple[int, str]]) -> dict[int | None, str]:
    names: dict[int | None, str] = dict(pairs)
    return names | {None: ""}


class _Dumper:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.books = _names(game.books.values_list("pk", "slug"))
        self.rules = _names(Lineage.objects.filter(book__game=game).values_list("pk", "uid"))
        self.cards = _names(game.cards.values_list("pk", "code"))
        self.notes = _names(game.patch_notes.values_list("pk", "slug"))
        self.result = schema.Export(
            _entry(
                schema.Game,
                game,
                vocabulary=[_entry(schema.Word, word) for word in game.vocabulary.order_by("pk")],
                symbols=[_entry(schema.Symbol, symbol) for symbol in game.symbols.order_by("pk")],
                stats=[_entry(schema.Stat, stat) for stat in game.stats.order_by("pk")],
                formats=[_entry(schema.Format, format) for format in game.formats.order_by("pk")],
                sources=[_entry(schema.Source, one) for one in game.sources.order_by("key") if one.choices],
            )
        )

    def export(self) -> schema.Export:
        result = self.result
        result.books = [self._book(book) for book in self.game.books.order_by("pk")]
        result.cards, result.terms, result.patch_notes = self._cards(), self._terms(), self._patch_notes()
        result.legality, result.errata, result.rulings = self._legality(), self._errata(), self._rulings()
        result.questions = [
            _entry(schema.PreparedQuestion, row, rule=self.rules[row.lineage_id])
            for row in self.game.prepared_questions.order_by("pk")
        ]
        used = result.picture_files()
        for picture in self.game.pictures.iterator() if used else ():
            if (file := schema.picture_file(picture.digest)) in used:
                result.pictures[file] = Encoded(bytes(picture.data), picture.width, picture.height)
        return result

    def _book(self, book: Book) -> schema.Book:
        editions = [self._edition(edition) for edition in book.editions.order_by("pk")]
        printed = {section.rule for edition in editions for section in self.result.sections[edition.file]}
        linked: set[str] = set()
        for relation in ("citations", "errata", "terms", "patch_notes", "prepared_questions"):
            linked |= set(
                book.lineages.filter(**{f"{relation}__isnull": False}).values_list("uid", flat=True)
            )
        unprinted = linked - printed
        rules = [
            _entry(schema.Rule, lineage)
            for lineage in sorted(book.lineages.all(), key=lambda lineage: lineage.uid)
            if lineage.aliases or lineage.uid in unprinted
        ]
        return _entry(schema.Book, book, editions=editions, rules=rules)

    def _edition(self, edition: Edition) -> schema.Edition:
        # Plain ASCII in lower case, so that every file system gives back the name that it was given.
        stem = (
            "books/"
            + "-".join(slugify(slug.replace(".", "-")) or "x" for slug in (edition.book.slug, edition.slug))[
                :120
            ]
        )
        while f"{stem}.json" in self.result.sections:
            stem += "_"
        self.result.sections[f"{stem}.json"] = self._sections(list(edition.sections.order_by("order", "pk")))
        source = ""
        if edition.source:
            suffix = slugify(PurePath(edition.source_name).suffix)[:8] or "bin"
            source = f"sources/{edition.source.sha256}.{suffix}"
            self.result.sources[source] = bytes(edition.source.data)
        return _entry(schema.Edition, edition, file=f"{stem}.json", source=source)

    def _sections(self, sections: list[Section]) -> list[schema.Section]:
        refs = _names((section.pk, section.ref) for section in sections)
        return [
            _entry(
                schema.Section, section, rule=self.rules[section.lineage_id], parent=refs[section.parent_id]
            )
            for section in sections
        ]

    def _cards(self) -> list[schema.Card]:
        return [
            _entry(
                schema.Card, card, printings=[_entry(schema.Printing, row) for row in card.printings.all()]
            )
            for card in self.game.cards.prefetch_related("printings").order_by("pk").iterator(500)
        ]

    def _terms(self) -> list[schema.Term]:
        editions = Edition.objects.filter(book__game=self.game).defer("manuscript", "report").in_bulk()
        return [
            _entry(
                schema.Term,
                term,
                rule=self.rules[term.lineage_id],
                book=self.books[editions[term.edition_id].book_id] if term.edition_id else "",
                edition=editions[term.edition_id].slug if term.edition_id else "",
            )
            for term in self.game.terms.order_by("pk")
        ]

    def _patch_notes(self) -> list[schema.PatchNote]:
        return [
            _entry(
                schema.PatchNote,
                note,
                rules=sorted(rule.uid for rule in note.rules.all()),
                cards=sorted(card.code for card in note.cards.all()),
            )
            for note in self.game.patch_notes.prefetch_related("rules", "cards").order_by("pk")
        ]

    def _legality(self) -> list[schema.Legality]:
        return [
            _entry(
                schema.Legality,
                row,
                format=row.format.slug,
                card=self.cards[row.card_id],
                patch_note=self.notes[row.patch_note_id],
            )
            for row in self.game.legality.select_related("format").order_by("pk")
        ]

    def _errata(self) -> list[schema.Erratum]:
        return [
            _entry(schema.Erratum, row, patch_note=self.notes[row.patch_note_id], **self._target(row))
            for row in self.game.errata.order_by("pk")
        ]

    def _rulings(self) -> list[schema.Ruling]:
        rulings = list(
            self.game.rulings.prefetch_related("citations", "superseded_by").order_by("pk").iterator(500)
        )
        ids = _names((ruling.pk, ruling.uid) for ruling in rulings)
        return [
            _entry(
                schema.Ruling,
                ruling,
                superseded_by=ids[ruling.superseded_by_id],
                superseded_on=None if ruling.ends_on == date.min else ruling.ends_on,
                citations=[
                    _entry(schema.Citation, row, **self._target(row)) for row in ruling.citations.all()
                ],
            )
            for ruling in rulings
        ]

    def _target(self, row: Any) -> dict[str, str]:
        return {
            "book": self.books[row.book_id],
            "rule": self.rules[row.lineage_id],
            "card": self.cards[row.card_id],
        }
