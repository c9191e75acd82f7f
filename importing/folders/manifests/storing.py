"""Storing the contents of a folder with a game.toml."""

from corpus.models import Book, Edition, Game
from corpus.naming import display_name, matching_book, matching_cards, slug_for
from corpus.tree import tree_of
from importing.editions import store_edition
from importing.folders.games import Merger, Profile, save, writing_game
from importing.folders.manifests.reading import Contents
from importing.folders.manifests.schema import MARKER, BookEntry, Manifest
from importing.folders.patch_notes import NoteRecord, link_notes, store_notes
from importing.run import ImportRun
from importing.tables.records import Place
from importing.tables.storing import store
from rulings.citations import Citer


def store_contents(run: ImportRun, contents: Contents) -> None:
    manifest = contents.manifest
    with writing_game(run, manifest.slug) as game:
        merger = Merger(run, game)
        for entry in manifest.books:
            values = {
                "name": entry.name or display_name(entry.slug),
                "kind": entry.kind,
                "priority": entry.priority,
            }
            book = merger.book(slug_for(entry.slug, "book"), values)
            _store_aliases(run, merger, entry, _store_editions(run, contents, entry, book))
        merger.finish(_profile(manifest))
        store(run, contents.records)
        notes = _notes(run, game, manifest)
        store_notes(run, game, notes)
        link_notes(run, game, notes)


def _store_editions(run: ImportRun, contents: Contents, entry: BookEntry, book: Book) -> Edition:
    """Returns the last."""
    for given in entry.editions:
        source, outline = contents.books[given.file]
        draft = run.options.draft or given.draft
        options = run.options.model_copy(
            update={"book": book.slug, "edition": given.name, "effective": given.effective, "draft": draft}
        )
        edition = store_edition(run, outline, source, options)
    return edition


def _store_aliases(run: ImportRun, merger: Merger, entry: BookEntry, edition: Edition) -> None:
    for number, aliases in entry.aliases.items():
        if (rule := tree_of(edition).find(number)) is None:
            run.report.warnings.append(
                f"{MARKER}: {edition} has no rule {number}, so its aliases were left out."
            )
            continue
        lineage = edition.book.lineages.get(pk=rule.lineage_id)
        added = merger.new_words(f"aliases {lineage.uid}", aliases)
        save(run, lineage, {"aliases": list(dict.fromkeys([*lineage.aliases, *added]))})


def _profile(manifest: Manifest) -> Profile:
    values = manifest.model_dump(exclude={"slug", "books", "tables", "patch_notes"})
    vocabulary, symbols = values.pop("vocabulary"), values.pop("symbols")
    return Profile(values, vocabulary, symbols)


def _notes(run: ImportRun, game: Game, manifest: Manifest) -> list[NoteRecord]:
    citer, books = Citer(game), list(game.books.all())
    notes = []
    for number, given in enumerate(manifest.patch_notes, 1):
        values = given.model_dump(include={"title", "release", "date", "category", "summary", "body"})
        note = NoteRecord(Place(MARKER, number, "patch note"), given.slug, values | {"source_url": given.url})
        book = matching_book(books, given.book) if given.book else next(iter(books), None)
        rules = {ref: citer.candidates(ref, given.date, book) if book else [] for ref in given.rules}
        cards = {name: matching_cards(game, name) for name in given.cards}
        note.rules = [found[0].lineage_id for found in rules.values() if len(found) == 1]
        note.cards = [found[0].pk for found in cards.values() if len(found) == 1]
        counts = {ref: len(found) for ref, found in rules.items()} | {
            name: len(found) for name, found in cards.items()
        }
        run.report.warnings += [
            f"{note.place}: “{name}” is not one rule or {game.piece_name} of the game, so it was not linked."
            for name, count in counts.items()
            if count != 1
        ]
        notes.append(note)
    return notes
