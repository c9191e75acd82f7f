"""A section with all that bears on it, and the table of contents."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel, Field

from assistant.lookups.errata import Erratum, describe_errata
from assistant.lookups.excerpts import excerpt_note, excerpt_url
from assistant.lookups.figures import Figure, describe_figures
from assistant.lookups.games import find_editions
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.rules import RuleLink, find_rule, link_to, link_to_lineage, preview
from assistant.lookups.rulings import Ruling, describe_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from corpus.tree import Rule, standing, tree_of
from rulings.in_force import RulesInForce
from rulings.models import Citation

MAX_CHARS = 60_000
MAX_RULINGS = 25
_OVERHEAD = 40  # what a section costs beyond its words, so that many short ones are bounded too


class Reference(BaseModel):
    """A cross-reference: `text[start:end]` of the section that holds it."""

    start: int
    end: int
    ref: str
    url: str


class Placed(BaseModel):
    ref: str
    label: str = Field(description="Its number as printed. Empty under a bare heading.")
    trail: list[str] = Field(description="Its ancestors' refs, from the top.")
    book: str
    book_name: str
    book_kind: str = Field(description="core, expansion or tournament.")
    language: str = Field(description="Its book's, as a code such as en or de.")
    edition: str
    title: str
    page: int | None
    url: str = Field(description="Always opens this edition's wording.")
    child_count: int


class Entry(Placed):
    """A line of the table of contents."""

    preview: str = Field(description="Its first words.")


class Section(Placed):
    text: str = Field(description="Its own text, with examples, errata applied.")
    printed_text: str | None = Field(description="The wording before errata, where they changed it.")
    permalink: str = Field(description="Follows the rule from edition to edition.")
    references: list[Reference]
    see_also: list[RuleLink]
    errata: list[Erratum]
    rulings: list[Ruling] = Field(description="Those that cite this very section, official ones first.")
    ruling_count: int = Field(description="More than `rulings` holds if that list was cut short.")
    children: list["Section"]
    truncated: bool = Field(description="Some descendants are left out: ask for a child by its ref.")
    needs_proofreading: bool = Field(description="Its text was read from a scan.")
    doubts: list[str] = Field(description="Signs that it was misread, until an editor has proofread it.")
    figures: list[Figure]
    excerpt_url: str | None = Field(description="Of a picture of it, cut from the PDF's page.")
    excerpt_note: str = Field(description="Says so if an erratum or an editor has changed the printed words.")
    deprecated: bool
    deprecation_note: str

    @property
    def is_doubtful(self) -> bool:
        return self.needs_proofreading or bool(self.doubts)


class SectionInContext(Section):
    in_force: bool = Field(description="False in a past or upcoming edition.")
    current: RuleLink | None = Field(
        description="Where the rule is today, if this is not the edition in force."
    )
    parent: RuleLink | None
    previous: RuleLink | None
    next: RuleLink | None
    next_offset: int | None = Field(
        description="The offset that gives its further children, if some did not fit."
    )


def get_section(scope: Scope, ref: str, *, edition: str | None = None, offset: int = 0) -> SectionInContext:
    rule, rules = find_rule(scope, ref, edition)
    return describe_section(scope, rule, rules, offset=offset)


def describe_section(
    scope: Scope,
    rule: Rule,
    rules: RulesInForce,
    *,
    max_chars: int = MAX_CHARS,
    max_rulings: int = MAX_RULINGS,
    offset: int = 0,
) -> SectionInContext:
    """With as many whole levels of descendants as fit in `max_chars`, starting at the child `offset`."""
    children = rule.parts
    shown = _fitting(rule, children[max(offset, 0) :], max_chars)
    section = _Builder(scope, rules, shown, max_rulings).build(rule)
    siblings = rules.tree(rule).family(rule)
    at, reached = siblings.index(rule), max(offset, 0) + len(section.children)
    in_force = rules.edition_of(rule) in scope.rules.editions
    return SectionInContext(
        **dict(section),
        in_force=in_force and not rule.deprecated,
        current=None if in_force else link_to_lineage(scope, rule.lineage_id),
        parent=link_to(scope, rule.parent, rules) if rule.parent else None,
        previous=link_to(scope, siblings[at - 1], rules) if at else None,
        next=link_to(scope, siblings[at + 1], rules) if at + 1 < len(siblings) else None,
        next_offset=reached if reached < len(children) else None,
    )


def list_sections(
    scope: Scope,
    *,
    parent: str | None = None,
    edition: str | None = None,
    depth: int = 1,
    window: Window = FIRST,
) -> Listing[Entry]:
    """The top level of each book, or a parent's children, with `depth` levels in the book's order."""
    if parent:
        rule, rules = find_rule(scope, parent, edition)
        tops = [(rule.parts, rules)]
    elif edition:
        tops = [
            (standing(tree_of(one).roots), scope.rules.with_edition(one))
            for one in find_editions(scope, edition)
        ]
    else:
        tops = [(standing(tree_of(one).roots), scope.rules) for one in scope.editions]
    found = [(rule, rules) for top, rules in tops for rule in _levels(top, depth)]
    return listing(
        found,
        window,
        lambda rows: [
            Entry(**dict(placed(scope, rule, rules)), preview=preview(rules.wording(rule).text))
            for rule, rules in rows
        ],
    )


def placed(scope: Scope, rule: Rule, rules: RulesInForce) -> Placed:
    edition = rules.edition_of(rule)
    return Placed(
        ref=rule.ref,
        label=rule.label,
        trail=rule.trail,
        book=edition.book.slug,
        book_name=edition.book.name,
        book_kind=edition.book.kind,
        language=edition.book.language,
        edition=edition.label,
        title=rule.title,
        page=rule.page,
        url=scope.links.section(edition, rule.ref),
        child_count=len(rule.parts),
    )


def _levels(rules: Sequence[Rule], depth: int) -> Iterator[Rule]:
    for rule in rules:
        yield rule
        if depth > 1:
            yield from _levels(rule.parts, depth - 1)


def _fitting(rule: Rule, children: Sequence[Rule], room: int) -> set[Rule]:
    """Whole levels while they fit. Of the first level, as many as fit, and at least one."""

    def size(part: Rule) -> int:
        return len(part.title) + len(part.printed) + _OVERHEAD

    shown, room = {rule}, room - size(rule)
    for child in children:
        room -= size(child)
        if room < 0 and len(shown) > 1:
            return shown
        shown.add(child)
    level = list(children)
    while level := [child for part in level for child in part.parts]:
        room -= sum(map(size, level))
        if room < 0:
            break
        shown.update(level)
    return shown


class _Builder:
    def __init__(self, scope: Scope, rules: RulesInForce, shown: set[Rule], max_rulings: int) -> None:
        self.scope, self.rules, self.shown, self.max_rulings = scope, rules, shown, max_rulings
        lineages = [rule.lineage_id for rule in shown]
        cited = Citation.objects.filter(kind=Citation.Kind.RULE, lineage__in=lineages)
        is_cited = cited.exists()  # Most rules have none, and this is the cheaper question.
        rulings = list(rulings_in_force(scope).filter(pk__in=cited.values("ruling"))) if is_cited else []
        self.rulings: dict[int | None, list[Ruling]] = {}
        # A ruling is described as it stands today, even under an old edition: it gives today's numbers.
        for ruling, described in zip(rulings, describe_rulings(scope, rulings), strict=True):
            for lineage in {
                one.lineage_id for one in ruling.citations.all() if one.kind == Citation.Kind.RULE
            }:
                self.rulings.setdefault(lineage, []).append(described)

    def build(self, rule: Rule) -> Section:
        scope, rules = self.scope, self.rules
        wording, tree, edition = rules.wording(rule), rules.tree(rule), rules.edition_of(rule)
        children = [self.build(child) for child in rule.children if child in self.shown]
        rulings = self.rulings.get(rule.lineage_id, [])
        excerpt = excerpt_url(scope, edition, [rule])
        return Section(
            **dict(placed(scope, rule, rules)),
            text=wording.text,
            printed_text=wording.printed if wording.printed != wording.text else None,
            permalink=scope.links.rule(rule.uid),
            references=[
                Reference(
                    start=found.start,
                    end=found.end,
                    ref=found.ref,
                    url=scope.links.section(edition, found.ref),
                )
                for found in tree.index.references(wording.text, rule.ref)
                if found.ref and not tree.by_ref[found.ref].deprecated
            ],
            see_also=[
                link_to(scope, other, rules)
                for other in standing([tree.by_ref[ref] for ref in rule.see_also if ref in tree.by_ref])
            ],
            errata=describe_errata(scope, [erratum for erratum, _ in wording.errata], rules),
            rulings=rulings[: self.max_rulings],
            ruling_count=len(rulings),
            children=children,
            truncated=len(children) < len(rule.parts) or any(child.truncated for child in children),
            needs_proofreading=rule.needs_proofreading,
            doubts=rule.doubts,
            figures=describe_figures(scope, edition, rule),
            excerpt_url=excerpt,
            excerpt_note=excerpt_note(rules, [rule]) if excerpt else "",
            deprecated=rule.deprecated,
            deprecation_note=rule.deprecation_note,
        )
