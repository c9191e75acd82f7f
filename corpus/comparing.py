"""What changed between two editions, rule by rule and term by term."""

from dataclasses import dataclass
from typing import Literal

from rapidfuzz import fuzz, process

from corpus.folding import name_key, plain
from corpus.models import Edition, Term
from corpus.tree import Rule, Tree, tree_of

ChangeKind = Literal["added", "removed", "edited", "moved", "moved_and_edited"]
RENAMED = 85  # of 100: how alike two glossary entries must be to count as one


@dataclass(frozen=True)
class RuleChange:
    change: ChangeKind
    old: Rule | None
    new: Rule | None
    references_only: bool = False  # The only edit is that rules which it mentions have new numbers.

    @property
    def is_renumbering(self) -> bool:
        return self.change == "moved" or self.references_only


@dataclass(frozen=True)
class TermChange:
    name: str
    old: str | None  # the definition, after the name if that has changed too
    new: str | None

    @property
    def change(self) -> Literal["added", "removed", "edited"]:
        return "added" if self.old is None else "removed" if self.new is None else "edited"


def compare(old: Tree, new: Tree) -> list[RuleChange]:
    """In the new edition's order, with each removed rule where it used to stand."""
    removed_after: dict[int | None, list[RuleChange]] = {}
    survivor = None
    for rule in old.rules:
        if rule.lineage_id in new.by_lineage:
            survivor = rule.lineage_id
        else:
            removed_after.setdefault(survivor, []).append(RuleChange("removed", rule, None))
    changes = removed_after.get(None, [])
    for rule in new.rules:
        if change := change_of(rule.lineage_id, old, new):
            changes.append(change)
        changes += removed_after.get(rule.lineage_id, [])
    return changes


def compare_glossaries(old: Edition, new: Edition) -> list[TermChange]:
    """By name. A definition in which only the numbers of rules have changed has not."""
    before, after = _glossary(old), _glossary(new)
    gone = [term for key, term in before.items() if key not in after]
    changes = []
    for key, term in after.items():
        was = before.get(key) or _take_renamed(term, gone)
        if was is None:
            changes.append(TermChange(term.name, None, term.definition))
        elif key not in before:
            changes.append(TermChange(term.name, _entry(was), _entry(term)))
        elif not _say_the_same(was.definition, tree_of(old), term.definition, tree_of(new)):
            changes.append(TermChange(term.name, was.definition, term.definition))
    changes += [TermChange(term.name, term.definition, None) for term in gone]
    return sorted(changes, key=lambda change: name_key(change.name))


def _take_renamed(term: Term, gone: list[Term]) -> Term | None:
    """Takes out of `gone` the term that had this one's rule and nearly its words, under another name."""
    rivals = {at: _entry(old) for at, old in enumerate(gone) if old.lineage_id == term.lineage_id}
    found = process.extractOne(_entry(term), rivals, scorer=fuzz.ratio, score_cutoff=RENAMED)
    return gone.pop(found[2]) if found else None


def _entry(term: Term) -> str:
    return f"{term.name}\n\n{term.definition}"


def _glossary(edition: Edition) -> dict[str, Term]:
    """An imported entry's key tells it from a namesake."""
    return {term.key or name_key(term.name): term for term in edition.terms.defer("imported")}


def _say_the_same(was: str, old: Tree, now: str, new: Tree) -> bool:
    return plain(was) == plain(now) or plain(old.without_numbers(None, was)) == plain(
        new.without_numbers(None, now)
    )


def change_of(lineage_id: int, old: Tree, new: Tree) -> RuleChange | None:
    before, after = old.by_lineage.get(lineage_id), new.by_lineage.get(lineage_id)
    if before is None or after is None:
        return RuleChange("added" if after else "removed", before, after) if before or after else None
    moved = before.ref != after.ref
    was, now = full_wording(before), full_wording(after)
    if was == now or plain(was) == plain(now):
        return RuleChange("moved", before, after) if moved else None
    references_only = plain(old.without_numbers(before, was)) == plain(new.without_numbers(after, now))
    return RuleChange("moved_and_edited" if moved else "edited", before, after, references_only)


def full_wording(rule: Rule | None) -> str:
    return "\n\n".join(filter(None, [rule.title, rule.printed])) if rule else ""
