"""Editions with no file: starting one, copying the last, and saving its Markdown."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.db import transaction

from corpus.access import require
from corpus.actions.editions import forget_rules
from corpus.actions.items import InvalidItem, lock, record_author, save_item, validate
from corpus.actions.rows import write_rows
from corpus.actors import Actor
from corpus.authoring.compiling import Manuscript
from corpus.authoring.decompiling import manuscript_of
from corpus.changes import announce
from corpus.errors import Conflict, NotFound
from corpus.matching.lineages import follow_lineages, matched
from corpus.models import Book, Edition, Game, Role, Term
from corpus.models.base import new_stamp
from corpus.naming import matching_book, matching_editions, slug_for
from corpus.rows import Row, rows_of
from corpus.tree import tree_of


class ManuscriptConflict(Conflict):
    """The edition changed after its Markdown was opened. `current` is that Markdown now."""

    def __init__(self, edition: Edition, current: str) -> None:
        self.current = current
        latest = edition.history.first()
        who = latest.history_user if latest and latest.history_user else "Someone else"
        super().__init__(f"{who} changed this edition after you opened it.")


@transaction.atomic
def start_book(game: Game, name: str, *, by: Actor) -> Book:
    """A contributor may: readers see no book until one of its editions is published."""
    require(by, Role.CONTRIBUTOR, game)
    lock(game)
    books, slug = list(game.books.all()), slug_for(name, "book")
    if matching_book(books, name) or matching_book(books, slug):
        raise InvalidItem({"new_book": [f"{game} has a book of that name already."]})
    kind = Book.Kind.EXPANSION if books else Book.Kind.CORE
    book = Book(game=game, name=name, slug=slug, kind=kind, is_default=not books)
    validate(book)
    record_author(book, by, "")
    book.save()
    announce(game, [book], "added", public=False)
    return book


@transaction.atomic
def start_edition(
    book: Book, label: str, *, by: Actor, effective: date | None = None, reason: str = ""
) -> Edition:
    """An empty draft."""
    require(by, Role.CONTRIBUTOR, book.game)
    lock(book.game)
    if matching_editions(book.editions.all(), label):
        raise InvalidItem({"edition": [f"{book} has an edition with that label already."]})
    return save_item(Edition(book=book, label=label, effective_date=effective), by=by, reason=reason)


@transaction.atomic
def start_next_edition(current: Edition, label: str, *, by: Actor, effective: date | None = None) -> Edition:
    """A draft with the same sections, refs and glossary. Rulings and errata hold for both."""
    reason = f"Copied from {current.label}"
    draft = start_edition(current.book, label, by=by, effective=effective, reason=reason)
    current = _stored(current)
    write_rows(draft, [_off_the_page(row) for row in rows_of(current)], by=by, reason=reason)
    terms = list(current.terms.all())
    for term in terms:
        term.pk, term.uid, term.version, term.edition, term.page = None, new_stamp(), 1, draft, None
    Term.objects.bulk_create(terms)
    draft.manuscript = current.manuscript
    Edition.objects.filter(pk=draft.pk).update(manuscript=draft.manuscript)
    draft.touch()
    return draft


def _off_the_page(row: Row) -> Row:
    """Its page and its place on it are those of the old file."""
    return replace(row, page=None, boxes=[], figures=[figure | {"page": None} for figure in row.figures])


@transaction.atomic
def save_manuscript(edition: Edition, markdown: str, *, by: Actor, opened: str) -> Edition:
    """Make a draft's sections those of this Markdown. `opened` is `mark_of` the text it began as."""
    require(by, Role.CONTRIBUTOR, edition.owning_game)
    lock(edition.owning_game)
    edition = _stored(edition)
    if edition.is_public:
        raise Conflict(f"{edition} is published. Start the next edition to change its rules.")
    current = manuscript_of(edition)
    if mark_of(current) != opened:
        raise ManuscriptConflict(edition, current)
    manuscript, before = Manuscript(markdown), tree_of(edition)
    rows = _identified(manuscript, Manuscript(current), edition)
    write_rows(edition, rows, by=by, reason="Written in Markdown")
    dropped = list(set(before.by_lineage) - {row.lineage_id for row in rows})
    edition.terms.filter(lineage__in=dropped).update(lineage=None)
    for lineage_id in dropped:
        forget_rules(edition.book, [lineage_id], before.by_lineage[lineage_id].ref)
    edition.manuscript = manuscript.linked()
    return save_item(edition, by=by, reason="Saved its Markdown")


def mark_of(markdown: str) -> str:
    return hashlib.sha256(markdown.encode()).hexdigest()[:16]


def _stored(edition: Edition) -> Edition:
    if stored := Edition.objects.filter(pk=edition.pk).select_related("book__game").first():
        return stored
    raise NotFound("This edition has been deleted.")


def _identified(manuscript: Manuscript, previous: Manuscript, edition: Edition) -> list[Row]:
    """A rule is the one that had its name, or else its wording, or else its fixed ref."""
    stored = {row.ref: row for row in rows_of(edition)}
    rows = list(manuscript.rows.values())
    named = {name: stored.get(previous.rows[block].ref) for name, block in previous.named.items()}
    by_name = {
        manuscript.rows[block].ref: was.lineage_id
        for name, block in manuscript.named.items()
        if (was := named.get(name))
    }
    by_ref = {
        row.ref: stored[row.ref].lineage_id
        for block, row in manuscript.rows.items()
        if block.fixed_ref in stored
    }
    taken: set[int | None] = {None}
    for lineages in (by_name, matched(rows, tree_of(edition)), by_ref):
        for row in rows:
            if row.lineage_id is None and lineages.get(row.ref) not in taken:
                row.lineage_id = lineages[row.ref]
                taken.add(row.lineage_id)
    _keep_the_unwritten(rows, {row.lineage_id: row for row in stored.values()})
    if any(row.lineage_id is None for row in rows):
        follow_lineages(rows, list(edition.book.editions.exclude(pk=edition.pk)), edition.position[0])
    return rows


def _keep_the_unwritten(rows: Sequence[Row], stored: dict[int | None, Row]) -> None:
    """What a section has that Markdown does not show."""
    for row in rows:
        if was := stored.get(row.lineage_id):
            row.page, row.imported, row.needs_proofreading = was.page, was.imported, was.needs_proofreading
            row.boxes, row.figures, row.doubts = was.boxes, was.figures, was.doubts
            row.deprecated, row.deprecation_note = was.deprecated, was.deprecation_note
            row.see_also, row.keywords = was.see_also, was.keywords
            if row.ref == was.ref:
                row.label = was.label
            if row.printed.split() == was.printed.split() and row.printed.count("\n") == was.printed.count(
                "\n"
            ):
                row.text, row.examples = was.text, was.examples
