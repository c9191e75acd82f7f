"""What changed between two editions, rule by rule and term by term."""

from dataclasses import dataclass
from typing import Literal

from corpus.folding import name_key, plain
from corpus.models import Edition, Term
from corpus.tree import Rule, Tree, tree_of

ChangeKind = Literal["added", "removed", "edited", "moved", "moved_and_edited"]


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
    old: str | None  # the definition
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
    changes = []
    for key in sorted(before.keys() | after.keys()):
        was, now = (terms[key].definition if key in terms else None for terms in (before, after))
        if was is None or now is None or not _say_the_same(was, tree_of(old), now, tree_of(new)):
            changes.append(TermChange((after.get(key) or before[key]).name, was, now))
    return changes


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
