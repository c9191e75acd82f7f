"""Storing a rulekit folder that has passed its checks."""

import json
import re
from datetime import date

from corpus.actions.editions import unpublish_edition
from corpus.changes import announce
from corpus.models import Book, Game
from corpus.naming import matching_editions, slug_for
from corpus.tree import tree_of
from importing.editions import store_edition
from importing.folders.games import Merger, writing_game
from importing.folders.patch_notes import NoteRecord, link_notes, store_notes
from importing.folders.rulekit import schema
from importing.folders.rulekit.outlines import build_tree
from importing.folders.rulekit.records import profile_of, records_of
from importing.folders.sections import Pointers, store_pointers
from importing.options import Upload
from importing.run import ImportRun
from importing.tables.storing import store

# The format does not say what a book is for, so its name has to.
_TOURNAMENT = re.compile(r"tournament|organi[sz]ed play|policy|penalt|infraction|floor rules", re.IGNORECASE)
_CORE = re.compile(r"\b(core|base|basic|comprehensive)\b", re.IGNORECASE)


def store_corpus(run: ImportRun, corpus: schema.Corpus) -> None:
    with writing_game(run, corpus.game.slug or corpus.game.name) as game:
        merger = Merger(run, game)
        books: dict[str, Book] = {}
        lineages: dict[str, int] = {}
        for slug, editions in _by_book(corpus).items():
            book = merger.book(
                slug, {"name": editions[-1].name, "kind": _kind(editions[-1], first=not books)}
            )
            for position, rulebook in enumerate(editions):
                books[rulebook.id] = book
                # An inactive rulebook is history if an active one follows it, and otherwise a draft.
                shown = any(later.is_active for later in editions[position:])
                lineages |= _store_rulebook(run, corpus, rulebook, book, shown=shown)
        merger.finish(profile_of(corpus))
        notes = [_note(note, lineages) for note in corpus.patch_notes]
        store_notes(run, game, notes)
        tournament = {book.slug for book in books.values() if book.kind == Book.Kind.TOURNAMENT}
        store(run, records_of(corpus, {key: book.slug for key, book in books.items()}, tournament))
        _find_cards(game, corpus, notes)
        link_notes(run, game, notes)


def _by_book(corpus: schema.Corpus) -> dict[str, list[schema.Rulebook]]:
    """The main book first, and each book's editions from the earliest."""
    filled = {rule.rule_book_id for rule in corpus.rules} | {
        section.rule_book_id for section in corpus.sections
    }
    books: dict[str, list[schema.Rulebook]] = {}
    for book in sorted(
        (book for book in corpus.rulebooks if book.id in filled),
        key=lambda book: (
            not book.is_active,
            bool(_TOURNAMENT.search(book.name)),
            not _CORE.search(book.name),
        ),
    ):
        books.setdefault(slug_for((book.slug or book.name)[:80], "book"), []).append(book)
    for editions in books.values():
        editions.sort(key=lambda book: (book.effective_date or date.min, book.is_active))
    return books


def _kind(book: schema.Rulebook, *, first: bool) -> str:
    if first or _CORE.search(book.name):
        return Book.Kind.CORE.value
    return (Book.Kind.TOURNAMENT if _TOURNAMENT.search(book.name) else Book.Kind.EXPANSION).value


def _store_rulebook(
    run: ImportRun, corpus: schema.Corpus, rulebook: schema.Rulebook, book: Book, *, shown: bool
) -> dict[str, int]:
    """Returns each rule's lineage, by the rule's id."""
    tree = build_tree(corpus, rulebook)
    label = rulebook.version or str(rulebook.effective_date or "1")
    existing = matching_editions(book.editions.all(), label)
    if not shown and existing and existing[0].is_public and not run.options.draft:
        run.journal.changing(existing[:1])
        unpublish_edition(existing[0], by=run.by, reason=run.reason)
    draft = run.options.draft or not shown
    options = run.options.model_copy(
        update={"book": book.slug, "edition": label, "effective": rulebook.effective_date, "draft": draft}
    )
    edition = store_edition(run, tree.outline, _source(corpus, rulebook), options)
    if not existing or existing[0].source_id != edition.source_id or options.overwrite:
        known = set(tree.refs.values()) | {section.section_number for section in corpus.sections}
        pointers = {
            tree.refs[rule.id]: Pointers(_unnamed(rule, known), rule.keywords)
            for rule in corpus.rules
            if rule.id in tree.refs
        }
        if store_pointers(run, edition, pointers, is_new=not existing):
            announce(book.game, [edition], public=False)
    stored = tree_of(edition).by_ref
    return {key: stored[ref].lineage_id for key, ref in tree.refs.items() if ref in stored}


def _unnamed(rule: schema.Rule, known: set[str]) -> list[str]:
    """Its cross-references that its own text does not give."""
    written = set(re.findall(r"\w+(?:\.\w+)*", rule.content))
    return [number for number in rule.cross_references if number in known and number not in written]


def _source(corpus: schema.Corpus, book: schema.Rulebook) -> Upload:
    """This book's share of the folder, so that a change to another book leaves its edition alone."""
    entries: list[schema.Section | schema.Rule] = [*corpus.sections, *corpus.rules]
    items = [
        entry.model_dump(mode="json", exclude_unset=True)
        for entry in entries
        if entry.rule_book_id == book.id
    ]
    return Upload("rules.json", json.dumps({"items": items}, ensure_ascii=False).encode())


def _note(note: schema.PatchNote, lineages: dict[str, int]) -> NoteRecord:
    values = note.model_dump(include={"title", "category", "summary", "body", "source_url"})
    values |= {"release": note.version, "date": note.effective_date}
    rules = [lineages[rule] for rule in note.affected_rule_ids if rule in lineages]
    return NoteRecord(note.place, note.address, values, rules)


def _find_cards(game: Game, corpus: schema.Corpus, notes: list[NoteRecord]) -> None:
    cards = dict(game.cards.values_list("key", "pk"))
    for given, note in zip(corpus.patch_notes, notes, strict=True):
        note.cards = [cards[key] for key in given.affected_card_ids if key in cards]
