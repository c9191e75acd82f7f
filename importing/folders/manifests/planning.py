"""Planning the contents of a folder with a game.toml."""

from dataclasses import replace
from functools import partial

from corpus.card_names import matching_cards
from corpus.naming import display_name, matching_book, matching_editions, slug_for
from corpus.tree import tree_of
from importing.editions.planning import plan_edition
from importing.folders.games import Profile, import_game, plan_profile, remember
from importing.folders.manifests.reading import Contents
from importing.folders.manifests.schema import MARKER, BookEntry, EditionEntry, Manifest
from importing.folders.patch_notes import NoteRecord, plan_note_links, plan_notes
from importing.merging import merged
from importing.plan import Plan, Planner
from importing.run import ImportRun
from importing.tables.faq import place_entries
from importing.tables.planning import table_planners
from importing.tables.planning.batch import Target
from importing.tables.records import Place, Records
from rulings.citations import Citer


def import_contents(run: ImportRun, contents: Contents) -> None:
    manifest = contents.manifest
    run.gallery.files |= contents.pictures
    books = {
        slug_for(one.slug, "book"): {
            "name": one.name or display_name(one.slug),
            "kind": one.kind,
            "priority": one.priority,
        }
        for one in manifest.books
    }

    placing = [partial(_place, *faq) for faq in contents.faqs]

    def planners() -> list[Planner]:
        return [
            partial(plan_profile, profile=_profile(manifest), books=books),
            *(
                partial(_plan_edition, contents, book, one)
                for book in manifest.books
                for one in book.editions
            ),
            *(partial(_plan_aliases, book) for book in manifest.books if book.aliases),
            *table_planners(run, contents.records, is_alone=not books, placing=placing),
            lambda plan: plan_notes(plan, _notes(plan, manifest)),
            lambda plan: plan_note_links(plan, _notes(plan, manifest)),
        ]

    import_game(run, manifest.slug, planners)


def _plan_edition(contents: Contents, book: BookEntry, given: EditionEntry, plan: Plan) -> None:
    source, outline = contents.books[given.file]
    options = plan.options.but(
        book=slug_for(book.slug, "book"),
        edition=given.name,
        effective=given.effective,
        draft=plan.options.draft or given.draft,
    )
    plan_edition(plan, source, lambda: outline, options)


def _place(faq: Records, book: str, target: Target) -> None:
    place_entries(replace(faq, notices=target.notices), target.rules.citer, book)


def _plan_aliases(entry: BookEntry, plan: Plan) -> None:
    book = matching_book(plan.game.books.all(), slug_for(entry.slug, "book"))
    for edition in matching_editions(book.editions.all(), entry.editions[-1].name)[:1] if book else ():
        for number, aliases in entry.aliases.items():
            if (rule := tree_of(edition).find(number)) is None:
                plan.notes.append(f"{MARKER}: {edition} has no rule {number}, so its aliases were left out.")
                continue
            lineage, key = edition.book.lineages.get(pk=rule.lineage_id), f"aliases {rule.uid}"
            last = [] if plan.options.overwrite else plan.game.profile.get("imported", {}).get(key, [])
            plan.put(lineage, {"aliases": merged("aliases", last, aliases, lineage.aliases)[0]})
            remember(plan, key, aliases)


def _profile(manifest: Manifest) -> Profile:
    values = manifest.model_dump(exclude={"slug", "books", "tables", "patch_notes"})
    vocabulary, symbols = values.pop("vocabulary"), values.pop("symbols")
    return Profile(values, vocabulary, symbols)


def _notes(plan: Plan, manifest: Manifest) -> list[NoteRecord]:
    game = plan.game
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
        plan.notes += [
            f"{note.place}: “{name}” is not one rule or {game.piece_name} of the game, so it was not linked."
            for name, count in counts.items()
            if count != 1
        ]
        notes.append(note)
    return notes
