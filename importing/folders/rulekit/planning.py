"""Planning a rulekit folder that has passed its checks."""

import json
import re
from datetime import date
from functools import partial

from corpus.models import Book, Edition
from corpus.naming import matching_book, matching_editions, slug_for
from corpus.tree import tree_of
from importing.editions.planning import plan_edition
from importing.folders.games import import_game, plan_profile
from importing.folders.patch_notes import NoteRecord, plan_note_links, plan_notes
from importing.folders.rulekit import schema
from importing.folders.rulekit.outlines import build_tree
from importing.folders.rulekit.records import profile_of, records_of
from importing.options import Upload
from importing.plan import Plan, Planner
from importing.run import ImportRun
from importing.tables.planning import table_planners

# The format does not say what a book is for, so its name has to.
_TOURNAMENT = re.compile(r"tournament|organi[sz]ed play|policy|penalt|infraction|floor rules", re.IGNORECASE)
_CORE = re.compile(r"\b(core|base|basic|comprehensive)\b", re.IGNORECASE)


def import_corpus(run: ImportRun, corpus: schema.Corpus) -> None:
    by_book = _by_book(corpus)
    books = {
        slug: {"name": editions[-1].name, "kind": _kind(editions[-1], first=not count)}
        for count, (slug, editions) in enumerate(by_book.items())
    }
    slugs = {rulebook.id: slug for slug, editions in by_book.items() for rulebook in editions}
    tournament = {slug for slug, values in books.items() if values["kind"] == Book.Kind.TOURNAMENT}

    def planners() -> list[Planner]:
        return [
            partial(plan_profile, profile=profile_of(corpus), books=books),
            *(
                # An inactive rulebook is history if an active one follows it, and otherwise a draft.
                partial(
                    _plan_rulebook, corpus, rulebook, slug, any(one.is_active for one in editions[position:])
                )
                for slug, editions in by_book.items()
                for position, rulebook in enumerate(editions)
            ),
            lambda plan: plan_notes(plan, list(map(_note, corpus.patch_notes))),
            *table_planners(run, records_of(corpus, slugs, tournament), is_alone=not books),
            partial(_plan_links, corpus, slugs),
        ]

    import_game(run, corpus.game.slug or corpus.game.name, planners)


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


def _label(rulebook: schema.Rulebook) -> str:
    return rulebook.version or str(rulebook.effective_date or "1")


def _edition(plan: Plan, slug: str, rulebook: schema.Rulebook) -> Edition | None:
    book = matching_book(plan.game.books.all(), slug)
    return next(iter(matching_editions(book.editions.all() if book else (), _label(rulebook))), None)


def _plan_rulebook(
    corpus: schema.Corpus, rulebook: schema.Rulebook, slug: str, shown: bool, plan: Plan
) -> None:
    tree, existing = build_tree(corpus, rulebook), _edition(plan, slug, rulebook)
    known = set(tree.refs.values()) | {section.section_number for section in corpus.sections}
    extras = {
        tree.refs[rule.id]: {"see_also": _unnamed(rule, known), "keywords": rule.keywords}
        for rule in corpus.rules
        if rule.id in tree.refs
    }
    withdraws = not shown and not plan.options.draft and existing is not None and existing.is_public
    draft = plan.options.draft or not (shown or withdraws)
    options = plan.options.but(
        book=slug, edition=_label(rulebook), effective=rulebook.effective_date, draft=draft
    )
    plan_edition(plan, _source(corpus, rulebook), lambda: tree.outline, options, extras, withdraws=withdraws)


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


def _note(note: schema.PatchNote) -> NoteRecord:
    values = note.model_dump(include={"title", "category", "summary", "body", "source_url"})
    return NoteRecord(
        note.place, note.address, values | {"release": note.version, "date": note.effective_date}
    )


def _plan_links(corpus: schema.Corpus, slugs: dict[str, str], plan: Plan) -> None:
    if not corpus.patch_notes:
        return
    cards = dict(plan.game.cards.values_list("key", "pk"))
    lineages: dict[str, int] = {}
    for rulebook in corpus.rulebooks:
        if rulebook.id in slugs and (edition := _edition(plan, slugs[rulebook.id], rulebook)):
            stored, refs = tree_of(edition).by_ref, build_tree(corpus, rulebook).refs
            lineages |= {key: stored[ref].lineage_id for key, ref in refs.items() if ref in stored}
    notes = list(map(_note, corpus.patch_notes))
    for given, note in zip(corpus.patch_notes, notes, strict=True):
        note.rules = [lineages[rule] for rule in given.affected_rule_ids if rule in lineages]
        note.cards = [cards[key] for key in given.affected_card_ids if key in cards]
    plan_note_links(plan, notes)
