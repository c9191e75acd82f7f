"""Sections, the table of contents and the glossary."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from pydantic import Field

from assistant.citations.citing import MAY_BE_MISREAD, cite_rule, cite_term
from assistant.lookups import figures, sections, terms
from assistant.lookups.paging import EVERYTHING, Window, listing
from assistant.lookups.rules import RuleLink, find_rule
from assistant.lookups.rulings import describe_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from assistant.tools.definition import Call, tool
from assistant.tools.replies import (
    MAX_REPLY,
    MOST_ITEMS,
    Compact,
    Limit,
    Offset,
    Reply,
    fitting,
    page_hint,
    part_of,
)
from assistant.tools.rulings import Erratum, Ruling, shown_erratum, shown_ruling
from corpus.errors import Ambiguous, NotFound
from corpus.tree import Rule
from rulings.in_force import RulesInForce

MAX_IDS = 10
MAX_SECTIONS = 2 * MAX_REPLY  # for several together
MAX_RULINGS = 10
MAX_DEPTH = 10
MAX_REFERENCES = 12
MAX_PICTURES = 4

InEdition = Annotated[
    str | None, Field(description="An edition's label, to read it in place of the one in force.")
]


@part_of(RuleLink, always="ref", given="title")
class Neighbour(Compact):
    """A rule near this one, or one that it points to."""


@part_of(figures.Figure, given="caption description page")
class Figure(Compact):
    url: str


class Item(Compact):
    ref: str
    title: str = ""
    text: str = Field(default="", description="Its own text, with examples, errata applied.")
    page: int | None = Field(default=None, description="Below the top, given only where a new page starts.")
    figures: list[Figure] = []
    doubts: list[str] = Field(default=[], description="Signs that its text was misread from the file.")
    children: list["Item"] = []
    truncated: bool = Field(default=False, description="Something under it is left out: ask for it by ref.")


class Section(Item):
    text: str = Field(description="Its own text, with examples, errata applied.")
    trail: list[str] = []
    book: str
    book_kind: str | None = Field(default=None, description="Given for an expansion or tournament rules.")
    edition: str
    url: str
    excerpt_url: str | None = Field(default=None, description="Of a picture of it as it is printed.")
    warning: str = Field(default="", description="Why this text is not, or may not be, the rule in force.")
    parent: Neighbour | None = None
    previous: Neighbour | None = None
    next: Neighbour | None = None
    references: list[Neighbour] = Field(default=[], description="The rules that its text points to.")
    errata: list[Erratum] = Field(default=[], description="On it and the rules shown under it.")
    rulings: list[Ruling] = Field(default=[], description="On it and everything under it, official first.")


class Sections(Section, Reply):
    others: list[Section] = Field(default=[], description="The rest, where several were asked for.")


@part_of(sections.Entry, always="ref", given="page child_count")
class Entry(Compact):
    title: str = Field(default="", description="Its heading, or else its first words.")
    book: str | None = Field(default=None, description="Given where the game has several.")
    parent: str | None = None


class Contents(Reply):
    count: int
    results: list[Entry]


@part_of(terms.Term, always="name url", given="definition aliases category book")
class Term(Compact):
    ref: str | None = Field(default=None, description="The rule that defines it, for get_section.")
    needs_review: bool = Field(default=False, description="An erratum has changed its rule: trust the rule.")


class Terms(Reply):
    results: list[Term]


@tool("Reading a rule", core=True)
def get_section(
    call: Call,
    section_id: Annotated[
        str | Annotated[list[str], Field(min_length=1, max_length=MAX_IDS)],
        Field(
            description=f"A ref such as 4.1b or Rule 7, Section IV, a heading, or a list of up to {MAX_IDS}."
        ),
    ],
    edition: InEdition = None,
    offset: Annotated[int, Field(ge=0, description="How many of its children to skip, to read on.")] = 0,
    figure_offset: Annotated[int, Field(ge=0, description="How many of its figures' images to skip.")] = 0,
) -> Sections:
    """Use this when you have a rule's ref, from a search hit, a cross-reference or the user. Returns its
    text in force with the rules under it, its parent, neighbours, cross-references, errata and rulings, and
    its figures as images. A long chapter is cut short, and `more` says how to read on. An unknown ref is an
    error that suggests near ones. A ref that two books share is an error that lists them: repeat with
    `book`.
    """
    refs = list(dict.fromkeys([section_id] if isinstance(section_id, str) else section_id))
    found: list[Section] = []
    hints: list[str] = []
    misses: list[NotFound | Ambiguous] = []
    for place, ref in enumerate(refs):
        room = min(MAX_SECTIONS - sum(len(section.model_dump_json()) for section in found), MAX_REPLY)
        if room < MAX_REPLY // 2:
            hints.append(f"There was no room for {', '.join(refs[place:])}. Ask again for those.")
            break
        try:
            found.append(_section(call.scope, ref, edition, offset, room, hints))
        except (NotFound, Ambiguous) as miss:
            misses.append(miss)
    if not found:
        raise misses[0]
    more = " ".join([*map(str, misses), *hints])
    reply = Sections.of(found[0], others=found[1:], more=more).citing(*found[0]._sources)
    if call.caller.scope is None:  # The site's own model is shown no pictures.
        _attach_figures(call.scope, reply, found, figure_offset)
    return reply


def _attach_figures(scope: Scope, reply: Reply, found: list[Section], start: int) -> None:
    def figures_in(item: Item) -> list[Figure]:
        return [*item.figures, *(figure for child in item.children for figure in figures_in(child))]

    urls = list(dict.fromkeys(figure.url for section in found for figure in figures_in(section)))
    reply.pictures.extend(figures.picture_at(scope, url) for url in urls[start : start + MAX_PICTURES])
    if len(urls) > (end := start + MAX_PICTURES):
        reply.add_hint(
            f"The images are figures {start + 1} to {end} of {len(urls)}. Repeat with figure_offset={end}."
        )


@tool("Reading the contents", core=True)
def list_sections(
    call: Call,
    parent: Annotated[
        str | None, Field(description="List what is under this ref. By default, the top.")
    ] = None,
    depth: Annotated[
        int | None,
        Field(
            ge=1,
            le=MAX_DEPTH,
            description="How many levels to list. By default two, and the headings below them if they fit.",
        ),
    ] = None,
    edition: InEdition = None,
    offset: Offset = 0,
    limit: Limit = MOST_ITEMS,
) -> Contents:
    """Use this to browse when search finds nothing, or to learn the rulebook's own words. Returns the table
    of contents in the book's order: refs and headings, without the text, which get_section gives. An
    unknown parent is an error that suggests near ones.
    """
    scope, window = call.scope, Window(offset, limit)
    contents = partial(sections.list_sections, scope, parent=parent, edition=edition)
    found = contents(depth=depth or 2, window=window)
    if depth is None and found.count < MOST_ITEMS:
        found = listing(_outline(contents(depth=MAX_DEPTH, window=EVERYTHING).results), window, list)
    shown = fitting(
        Entry.of(
            entry,
            title=entry.title or entry.preview,
            book=entry.book if len(scope.rules.editions) > 1 else None,
            parent=entry.trail[-1] if entry.trail else None,
        )
        for entry in found.results
    )
    hint = page_hint(len(shown), found.count, offset, "There are no sections here.")
    return Contents(count=found.count, results=shown, more=hint)


@tool("Looking in the glossary", needs="terms")
def get_term(
    call: Call, term: Annotated[str, Field(description="A term or keyword, or an alias of one.")]
) -> Terms:
    """Use this for what a defined term or keyword means. Returns its definition from each book that has
    one, with the ref of its defining rule. An unknown term is an error that suggests near ones.
    """
    return Terms(
        results=fitting(
            Term.of(
                found,
                definition=found.definition or found.summary,
                ref=found.rule.ref if found.rule else None,
                book=found.rule.book if found.rule else found.book,
            ).citing(cite_term(call.scope, found))
            for found in terms.find_terms(call.scope, term)
        )
    )


def _outline(entries: list[sections.Entry]) -> list[sections.Entry]:
    top = min((len(entry.trail) for entry in entries), default=0)
    headings = [entry for entry in entries if entry.title or len(entry.trail) < top + 2]
    return headings if len(headings) <= MOST_ITEMS else [one for one in headings if len(one.trail) < top + 2]


def _section(
    scope: Scope, ref: str, edition: str | None, offset: int, room: int, hints: list[str]
) -> Section:
    rule, rules = find_rule(scope, ref, edition)
    full = sections.describe_section(
        scope, rule, rules, max_chars=room * 2 // 3, max_rulings=0, offset=offset
    )
    parts, tree = list(_walk(full)), rules.tree(rule)
    errata = [shown_erratum(scope, erratum) for part in parts for erratum in part.errata]
    cited = rulings_in_force(scope).citing(part.lineage_id for part in rule.walk())
    described = describe_rulings(scope, list(cited[:MAX_RULINGS]))
    pointed = [other.ref for part in parts for other in part.references]
    pointed += [other.ref for part in parts for other in part.see_also]
    outside = [other for other in dict.fromkeys(pointed) if other not in {part.ref for part in parts}]
    top = _item(scope, rules, full, None)
    section = Section.of(
        full,
        children=top.children,
        figures=top.figures,
        book_kind=full.book_kind if full.book_kind != "core" else None,
        warning=_warning(full),
        **{name: _neighbour(getattr(full, name)) for name in ("parent", "previous", "next")},
        references=[
            Neighbour(ref=other, title=tree.by_ref[other].title) for other in outside[:MAX_REFERENCES]
        ],
        errata=fitting(errata, room // 4),
        rulings=fitting((shown_ruling(scope, ruling) for ruling in described), room // 3),
    )
    if full.next_offset:
        hints.append(f"{full.ref} goes on. Repeat with offset={full.next_offset} for its further children.")
    elif any(child.truncated for child in full.children):
        hints.append(f"Some of what is under {full.ref} is left out. Ask for a truncated child by its ref.")
    if len(section.errata) < len(errata):
        hints.append(f"list_errata with section={full.ref} has the rest of its errata.")
    if described and len(section.rulings) < (count := cited.count()):
        hints.append(f"list_rulings with section={full.ref} has all {count} of its rulings.")
    return section.citing(*top._sources)


def _item(scope: Scope, rules: RulesInForce, section: sections.Section, page: int | None) -> Item:
    children = []
    before = section.page
    for child in section.children:
        children.append(_item(scope, rules, child, before))
        before = child.page
    shown = [Figure.of(figure) for figure in section.figures]
    item = Item.of(
        section, children=children, figures=shown, page=section.page if section.page != page else None
    )
    rule = _rule_of(rules, section)
    return item if rule.deprecated else item.citing(cite_rule(scope, rule, rules=rules))


def _rule_of(rules: RulesInForce, section: sections.Section) -> Rule:
    return rules.find(section.ref, [one.book for one in rules.editions if one.book.slug == section.book])[0]


def _walk(section: sections.Section) -> Iterator[sections.Section]:
    yield section
    for child in section.children:
        yield from _walk(child)


def _neighbour(link: RuleLink | None) -> Neighbour | None:
    return Neighbour.of(link) if link else None


def _warning(section: sections.SectionInContext) -> str:
    if not section.in_force:
        today = f"Today this rule is {section.current.ref}." if section.current else section.deprecation_note
        return f"This wording is not in force. {today}".strip()
    return MAY_BE_MISREAD if section.is_doubtful else ""
