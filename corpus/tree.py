"""An edition's sections in memory. Pages, search and answers all walk the same cached tree."""

import threading
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from corpus.models import Edition, Picture, Section
from corpus.printed import Box, Figure
from corpus.refs import RefEntry, RefIndex

MAX_CACHED_RULES = 100_000


@dataclass(slots=True, eq=False)
class Rule:
    """A section as printed. It is shared between threads, so nothing may change it."""

    id: int
    edition_id: int
    lineage_id: int
    uid: str  # of its lineage
    ref: str
    label: str
    title: str
    text: str
    examples: list[str]
    see_also: list[str]
    keywords: list[str]
    page: int | None
    order: int
    needs_proofreading: bool
    deprecated: bool
    deprecation_note: str
    boxes: list[Box]
    figures: list[Figure]
    doubts: list[str]
    imported: str  # the fingerprint of the file's wording
    parent: "Rule | None" = field(default=None, repr=False)
    children: list["Rule"] = field(default_factory=list, repr=False)

    @property
    def printed(self) -> str:
        """Its own text with its examples, before any erratum."""
        return "\n\n".join(filter(None, [self.text, *self.examples]))

    @property
    def is_bare(self) -> bool:
        """It only heads its children: it has no text, nor a figure with words to be found by."""
        has_diagram = any(figure["caption"] or figure["description"] for figure in self.figures)
        return bool(self.children) and not (self.printed or has_diagram)

    @property
    def is_doubtful(self) -> bool:
        """It may have been misread, and no editor has yet said that it looks right."""
        return self.needs_proofreading or bool(self.doubts)

    @property
    def ancestors(self) -> list["Rule"]:
        """From the top of the book down to its parent."""
        return [*self.parent.ancestors, self.parent] if self.parent else []

    @property
    def trail(self) -> list[str]:
        return [ancestor.ref for ancestor in self.ancestors]

    @property
    def parts(self) -> list["Rule"]:
        """The children that are read with it. A deprecated rule is read for the record, with them all."""
        return self.children if self.deprecated else standing(self.children)

    def walk(self) -> Iterator["Rule"]:
        """Itself and its descendants, in the book's order."""
        yield self
        for child in self.children:
            yield from child.walk()


def standing(rules: Iterable[Rule]) -> list[Rule]:
    """Those that hold while their edition does: neither deprecated, nor under a rule that is."""
    return [rule for rule in rules if not rule.deprecated]


class Tree:
    def __init__(self, edition_id: int) -> None:
        rows = Section.objects.filter(edition=edition_id).order_by("order", "pk").values_list(*_COLUMNS)
        placed = [(Rule(*values), parent) for parent, *values in rows]
        self.edition_id = edition_id
        self.by_id = {rule.id: rule for rule, _ in placed}
        self.roots: list[Rule] = []
        for rule, parent in placed:
            rule.parent = self.by_id.get(parent)
            (rule.parent.children if rule.parent else self.roots).append(rule)
        self.rules = [rule for root in self.roots for rule in root.walk()]
        for rule in self.rules:  # The one verdict: whatever is under a deprecated rule goes with it.
            if rule.parent and rule.parent.deprecated and not rule.deprecated:
                rule.deprecated, rule.deprecation_note = True, rule.parent.deprecation_note
        self.by_ref = {rule.ref: rule for rule in self.rules}
        self.by_lineage = {rule.lineage_id: rule for rule in self.rules}

    @cached_property
    def by_uid(self) -> dict[str, Rule]:
        return {rule.uid: rule for rule in self.rules}

    @cached_property
    def index(self) -> RefIndex:
        return RefIndex(
            RefEntry(rule.ref, rule.label, rule.title, rule.parent.ref if rule.parent else None)
            for rule in self.rules
        )

    @cached_property
    def picture_sizes(self) -> dict[str, tuple[int, int]]:
        """Of its figures, by digest."""
        used = {figure["picture"] for rule in self.rules for figure in rule.figures}
        pictures = Picture.objects.filter(game__books__editions=self.edition_id)
        sizes = pictures.values_list("digest", "width", "height") if used else []
        return {digest: (width, height) for digest, width, height in sizes if digest in used}

    def family(self, rule: Rule) -> list[Rule]:
        """The rule among the siblings that stand."""
        siblings = rule.parent.children if rule.parent else self.roots
        return [other for other in siblings if other is rule or not other.deprecated]

    def find(self, typed: str) -> Rule | None:
        """By its ref, in any of the ways that people write one."""
        found = self.by_ref.get(typed) or self.by_ref.get(self.index.resolve(typed) or "")
        return found or self._showing_page(typed)

    def _showing_page(self, typed: str) -> Rule | None:
        """A page with only a diagram has no `page-8` of its own: that means the rule with its figure."""
        if not typed.startswith("page-") or any(typed == f"page-{rule.page}" for rule in self.rules):
            return None
        showing = {rule for rule in self.rules for one in rule.figures if typed == f"page-{one['page']}"}
        return showing.pop() if len(showing) == 1 else None

    def without_numbers(self, rule: Rule | None, text: str) -> str:
        """`text` with its cross-references replaced by identities, which renumbering leaves alone."""
        for found in reversed(self.index.references(text, rule.ref if rule else None)):
            if target := self.by_ref.get(found.ref or ""):
                text = f"{text[: found.start]}<{target.uid}>{text[found.end :]}"
        return text


_COLUMNS = ["parent", "pk", "edition", "lineage", "lineage__uid", "ref", "label", "title", "text", "examples"]
_COLUMNS += ["see_also", "keywords", "page", "order", "needs_proofreading", "deprecated", "deprecation_note"]
_COLUMNS += ["boxes", "figures", "doubts", "imported"]

_cache: OrderedDict[int, tuple[str, Tree]] = OrderedDict()
_lock = threading.Lock()


def tree_of(edition: Edition) -> Tree:
    """Read once for each value of the edition's stamp."""
    with _lock:
        stamp, tree = _cache.get(edition.pk, ("", None))
        if tree is not None and stamp == edition.stamp:
            _cache.move_to_end(edition.pk)
            return tree
    tree = Tree(edition.pk)
    with _lock:
        _cache.pop(edition.pk, None)
        while _cache and sum(len(kept.rules) for _, kept in _cache.values()) > MAX_CACHED_RULES:
            _cache.popitem(last=False)
        _cache[edition.pk] = edition.stamp, tree
    return tree
