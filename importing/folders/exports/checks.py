"""Whether an export's items agree with each other and fit the database."""

from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.db.models import Field, Model, SlugField, URLField

from corpus import models as corpus
from importing.folders.exports import schema
from importing.folders.problems import Problems
from importing.folders.trees import check_parents
from rulings import models as rulings

MODELS: dict[type[schema.Shape], type[Model]] = {
    schema.Game: corpus.Game,
    schema.Word: corpus.VocabularyEntry,
    schema.Symbol: corpus.Symbol,
    schema.Stat: corpus.Stat,
    schema.Format: corpus.Format,
    schema.Book: corpus.Book,
    schema.Rule: corpus.Lineage,
    schema.Edition: corpus.Edition,
    schema.Section: corpus.Section,
    schema.Term: corpus.Term,
    schema.Card: corpus.Card,
    schema.Printing: corpus.Printing,
    schema.PatchNote: corpus.PatchNote,
    schema.Legality: corpus.Legality,
    schema.Erratum: rulings.Erratum,
    schema.Ruling: rulings.Ruling,
    schema.Citation: rulings.Citation,
    schema.PreparedQuestion: rulings.PreparedQuestion,
}


def check_export(export: schema.Export, incomplete: set[str], problems: Problems) -> None:
    """Links into an `incomplete` file, which has been reported, are not reported again as dangling."""
    checker = _Checker(export, incomplete, problems)
    checker.check_game()
    checker.check_books()
    checker.check_cards_and_terms()
    checker.check_changes()
    checker.check_rulings()
    checker.check_questions()


def _where(file: str, name: str) -> str:
    return f"{file} ({name})"


class _Checker:
    def __init__(self, export: schema.Export, incomplete: set[str], problems: Problems) -> None:
        self.export, self.problems = export, problems
        self.book_of: dict[str, str] = {}
        for book in export.books:
            printed = [section.rule for edition in book.editions for section in export.sections[edition.file]]
            for rule in dict.fromkeys([*printed, *(rule.id for rule in book.rules)]):
                if self.book_of.setdefault(rule, book.slug) != book.slug:
                    problems.error(_where("books.json", book.slug), f'rule "{rule}" is in another book too.')
        targets: dict[str, tuple[Collection[str], set[str]]] = {
            "rule": (self.book_of, {"books.json", *export.sections}),
            "book": ({book.slug for book in export.books}, {"books.json"}),
            "edition": ({f"{b.slug}/{e.slug}" for b in export.books for e in b.editions}, {"books.json"}),
            "card": ({card.code for card in export.cards}, {"cards.json"}),
            "patch_note": ({note.slug for note in export.patch_notes}, {"patch-notes.json"}),
            "format": ({format.slug for format in export.game.formats}, {schema.MARKER}),
            "superseded_by": ({ruling.id for ruling in export.rulings}, {"rulings.json"}),
        }
        self.targets = {kind: ids for kind, (ids, files) in targets.items() if not files & incomplete}
        self.incomplete = incomplete

    def check_game(self) -> None:
        game = self.export.game
        self._check(schema.MARKER, game, *game.vocabulary, *game.symbols, *game.stats, *game.formats)
        self._unique(schema.MARKER, "code", game.symbols)
        self._unique(schema.MARKER, "name", game.stats)
        self._unique(schema.MARKER, "slug", game.formats)
        if not game.attribution:
            self.problems.note(
                schema.MARKER, 'there is no "attribution" to tell readers whose rules these are.'
            )

    def check_books(self) -> None:
        self._unique("books.json", "slug", self.export.books)
        if sum(book.is_default for book in self.export.books) > 1:
            self.problems.error("books.json", "more than one book is the default.")
        for book in self.export.books:
            where = _where("books.json", book.slug)
            self._check(where, book, *book.editions)
            self._unique(f"{where}, rules", "id", book.rules)
            for field in ("slug", "label"):
                self._unique(f"{where}, editions", field, book.editions)
        for file, sections in self.export.sections.items():
            self._check_sections(file, sections)

    def _check_sections(self, file: str, sections: list[schema.Section]) -> None:
        self._unique(file, "ref", sections)
        self._unique(file, "rule", sections)
        parents = {section.ref: section.parent for section in sections}
        check_parents(parents, lambda ref: _where(file, ref), self.problems)
        seen = {""}
        for section in sections:
            where = _where(file, section.ref)
            self._check_values(where, section)
            if section.parent not in seen and section.parent in parents:
                self.problems.error(where, f'it must come after its parent, "{section.parent}".')
            elif section.parent not in seen and file not in self.incomplete:
                self.problems.error(
                    where, f'parent "{section.parent}" is dangling: there is no such section.'
                )
            seen.add(section.ref)

    def check_cards_and_terms(self) -> None:
        self._unique("cards.json", "id", self.export.cards)
        self._unique("cards.json", "code", self.export.cards)
        for card in self.export.cards:
            where = _where("cards.json", card.code)
            self._check(where, card, *card.printings)
            self._unique(f"{where}, printings", "code", card.printings)
        self._unique("terms.json", "id", self.export.terms)
        owners: dict[tuple[str, str, str], schema.Term] = {}
        for term in self.export.terms:
            where = _where("terms.json", term.name)
            self._check(where, term)
            self._follow(where, "edition", term.edition and f"{term.book}/{term.edition}")
            for alias in term.aliases:
                # Only a note: the admin allows it, and whatever was exported must import.
                if (
                    owner := owners.setdefault((term.book, term.edition, alias.casefold()), term)
                ) is not term:
                    self.problems.note(where, f'duplicate alias "{alias}", which {owner.name} has too.')

    def check_changes(self) -> None:
        self._unique("patch-notes.json", "slug", self.export.patch_notes)
        for note in self.export.patch_notes:
            for kind, links in (("rule", note.rules), ("card", note.cards)):
                for link in links:
                    self._follow(_where("patch-notes.json", note.id), kind, link)
        lists: dict[str, Sequence[schema.Entry]] = {
            "patch-notes.json": self.export.patch_notes,
            "legality.json": self.export.legality,
            "errata.json": self.export.errata,
        }
        for file, entries in lists.items():
            self._unique(file, "id", entries)
            for entry in entries:
                self._check(_where(file, entry.id), entry)
        for erratum in self.export.errata:
            if erratum.rule and erratum.card:
                self.problems.error(
                    _where("errata.json", erratum.id), "it changes a rule or a card, not both."
                )

    def check_rulings(self) -> None:
        self._unique("rulings.json", "id", self.export.rulings)
        for ruling in self.export.rulings:
            where = _where("rulings.json", ruling.id)
            self._check(where, ruling, *ruling.citations)
            if ruling.kind == "card" and all(citation.kind != "card" for citation in ruling.citations):
                self.problems.note(where, "a card ruling names no card.")

    def check_questions(self) -> None:
        self._unique("questions.json", "id", self.export.questions)
        for question in self.export.questions:
            self._check(_where("questions.json", question.id), question)

    def _unique(self, file: str, field: str, entries: Sequence[schema.Shape]) -> None:
        places = (f"{file}, item {number}" for number in range(1, len(entries) + 1))
        self.problems.check_unique(
            field, zip(places, (getattr(entry, field) for entry in entries), strict=True)
        )

    def _check(self, where: str, *entries: schema.Shape) -> None:
        for entry in entries:
            self._check_values(where, entry)
            for kind in sorted(entry.LINKS & self.targets.keys() - {"edition"}):
                self._follow(where, kind, getattr(entry, kind))

    def _follow(self, where: str, kind: str, link: str) -> None:
        if link and kind in self.targets and link not in self.targets[kind]:
            self.problems.error(where, f'{kind} "{link}" is dangling: the export has no such item.')

    def _check_values(self, where: str, entry: schema.Shape) -> None:
        for name, value in entry.plain_values().items():
            column = MODELS[type(entry)]._meta.get_field(name)
            if isinstance(column, SlugField) and not value:
                self.problems.error(where, f'"{name}" is empty.')
            elif isinstance(column, Field) and value:
                try:
                    column.run_validators(value)
                except ValidationError as error:
                    if isinstance(column, URLField):
                        self.problems.check_link(where, value)
                    else:
                        self.problems.error(where, f'"{name}": {error.messages[0]}')
