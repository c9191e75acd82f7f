"""What changed: between two editions, and in one rule over all of them."""

import datetime
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel, Field

from assistant.lookups.errata import Erratum, describe_errata, published_errata
from assistant.lookups.games import Edition, describe_edition, find_editions, published_editions
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import find_rule
from assistant.lookups.rulings import Ruling, describe_rulings
from assistant.lookups.scope import Scope
from corpus import comparing, models
from corpus.comparing import ChangeKind, RuleChange, change_of, compare, compare_glossaries, full_wording
from corpus.errors import Ambiguous, Choice, NotFound
from corpus.matching import word_diff
from corpus.timeline import periods, predecessor
from corpus.tree import Rule, Tree, tree_of
from rulings.models import Ruling as StoredRuling


class Words(BaseModel):
    op: Literal["same", "removed", "added"]
    text: str


class Change(BaseModel):
    change: ChangeKind
    old_ref: str | None
    new_ref: str | None
    title: str = Field(description="The nearest heading.")
    old_text: str | None
    new_text: str | None
    words: list[Words] = Field(description="The word-level difference, for an edit.")
    renumbering: bool = Field(description="Only its own number changed, or those of rules that it mentions.")
    url: str


class TermChange(BaseModel):
    change: Literal["added", "removed", "edited"]
    name: str
    old_text: str | None
    new_text: str | None
    words: list[Words] = Field(description="The word-level difference, for an edit.")


class Diff(Listing[Change]):
    old: Edition
    new: Edition
    counts: dict[str, int] = Field(description="By kind of change, before any filter.")
    renumberings: int
    terms: list[TermChange] = Field(description="The changes to the book's glossary, all on the first page.")
    term_count: int
    url: str


class Wording(BaseModel):
    edition: Edition
    until: datetime.date | None = Field(description="The day on which the next edition starts.")
    change: ChangeKind | Literal["unchanged", "first"] = Field(description="Since the edition before it.")
    ref: str | None = Field(description="Null where the rule was removed.")
    title: str
    text: str = Field(description="As printed.")
    words: list[Words]
    url: str | None


class RuleHistory(BaseModel):
    ref: str
    book: str
    permalink: str
    wordings: list[Wording] = Field(description="From the earliest edition that has the rule.")
    errata: list[Erratum] = Field(description="Revoked ones too, and for members upcoming ones.")
    rulings: list[Ruling] = Field(description="Superseded ones too.")


def compare_editions(
    scope: Scope,
    old: str | None = None,
    new: str | None = None,
    *,
    renumberings: bool = True,
    window: Window = FIRST,
) -> Diff:
    """By default, the edition in force against the one before it. The scope's `book` says which book."""
    scope = replace(scope, book=scope.book or _book_with_editions(scope, new or old))
    later = find_editions(scope, new)[0] if new else (scope.editions or published_editions(scope))[0]
    earlier = find_editions(scope, old)[0] if old else predecessor(later)
    if earlier is None:
        raise NotFound(f"{later} is the first edition, so there is none to compare it with.")
    changes = compare(tree_of(earlier), tree_of(later))
    wanted = [change for change in changes if renumberings or not change.is_renumbering]
    page = listing(wanted, window, lambda rows: [_describe(scope, row, earlier, later) for row in rows])
    terms = compare_glossaries(earlier, later)
    kinds = [change.change for change in changes]
    return Diff(
        count=page.count,
        results=page.results,
        old=describe_edition(scope, earlier),
        new=describe_edition(scope, later),
        counts={kind: kinds.count(kind) for kind in sorted(set(kinds))},
        renumberings=sum(change.is_renumbering for change in changes),
        terms=[] if window.offset else list(map(_describe_term, terms)),
        term_count=len(terms),
        url=scope.links.diff(later.book, earlier, later),
    )


def rule_history(scope: Scope, ref: str, *, edition: str | None = None) -> RuleHistory:
    rule, rules = find_rule(scope, ref, edition)
    book = rules.edition_of(rule).book
    wordings = []
    before: Tree | None = None
    for period in periods(book):
        tree = tree_of(period.edition)
        then = tree.by_lineage.get(rule.lineage_id)
        change = change_of(rule.lineage_id, before, tree) if before else None
        if then or change:
            wordings.append(
                Wording(
                    edition=describe_edition(scope, period.edition),
                    until=None if period.end == datetime.date.max else period.end,
                    change=change.change if change else "unchanged" if before else "first",
                    ref=then.ref if then else None,
                    title=then.title if then else "",
                    text=then.printed if then else "",
                    words=_words(change) if change else [],
                    url=scope.links.section(period.edition, then.ref) if then else None,
                )
            )
        before = tree
    cited = StoredRuling.objects.filter(game=scope.game).citing([rule.lineage_id])
    rulings = cited.begun(scope.day, scope.reader).by_authority()
    return RuleHistory(
        ref=rule.ref,
        book=book.slug,
        permalink=scope.links.rule(rule.uid),
        wordings=wordings,
        errata=describe_errata(scope, list(published_errata(scope).filter(lineage=rule.lineage_id))),
        rulings=describe_rulings(scope, list(rulings)),
    )


def _book_with_editions(scope: Scope, label: str | None) -> models.Book:
    books = [edition.book for edition in published_editions(scope)]
    named = [edition.book for edition in find_editions(scope, label)] if label else books
    found = [book for book in dict.fromkeys(named) if books.count(book) > 1]
    if len(found) > 1:
        raise Ambiguous("Which book's editions?", [Choice("book", book.slug, book.name) for book in found])
    if not found:
        raise NotFound(f"No book of {scope.game.name} has a second edition.")
    return found[0]


def _describe(scope: Scope, change: RuleChange, earlier: models.Edition, later: models.Edition) -> Change:
    old, new = change.old, change.new
    rule = new or old
    assert rule is not None
    return Change(
        change=change.change,
        old_ref=old.ref if old else None,
        new_ref=new.ref if new else None,
        title=_heading(rule),
        old_text=full_wording(old) if old else None,
        new_text=full_wording(new) if new else None,
        words=_words(change),
        renumbering=change.is_renumbering,
        url=scope.links.section(later if new else earlier, rule.ref),
    )


def _describe_term(term: comparing.TermChange) -> TermChange:
    words = _redline(term.old or "", term.new or "") if term.change == "edited" else []
    return TermChange(change=term.change, name=term.name, old_text=term.old, new_text=term.new, words=words)


def _words(change: RuleChange) -> list[Words]:
    return _redline(full_wording(change.old), full_wording(change.new)) if "edited" in change.change else []


def _redline(old: str, new: str) -> list[Words]:
    return [Words(op=piece.op, text=piece.text) for piece in word_diff(old, new)]


def _heading(rule: Rule) -> str:
    return next((part.title for part in [rule, *reversed(rule.ancestors)] if part.title), "")
