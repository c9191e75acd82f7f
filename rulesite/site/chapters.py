"""A section laid out for reading: its rules as rows, and its place in the book."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from django.utils.formats import date_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assistant.lookups.errata import Erratum
from assistant.lookups.links import Links
from assistant.lookups.rules import preview
from assistant.lookups.scope import Scope
from assistant.lookups.sections import Section
from corpus.tree import Rule, standing
from rulesite.site.text.typesetter import Typesetter
from rulings.in_force import RulesInForce

MAX_INDENT = 4
MAX_BRANCHES = 250
NEIGHBOURS = 3


@dataclass(frozen=True)
class Row:
    section: Section
    html: SafeString
    citation: str
    level: int  # of its heading
    indent: int
    gutter: str
    is_folded: bool  # Its children are on a page of their own.

    @property
    def has_notes(self) -> bool:
        section = self.section
        return bool(section.errata or section.rulings or section.see_also or section.is_doubtful)


@dataclass(frozen=True)
class Branch:
    """A line of a table of contents."""

    label: str
    title: str
    url: str
    is_current: bool = False
    branches: Sequence["Branch"] = ()


def rows_of(section: Section, typesetter: Typesetter, *, link_terms: bool) -> list[Row]:
    """The section, then all that is under it. If that is too much for a page, then only its children."""

    def walk(part: Section, level: int, indent: int, gutter: str, explained: set[int]) -> Iterator[Row]:
        explained = set() if part.title else explained
        html = typesetter.rule(part, explained if link_terms else None)
        is_folded = part is not section and section.truncated and part.child_count > 0
        cited = citation(typesetter.scope, part)
        yield Row(part, html, cited, min(level, 6), min(indent, MAX_INDENT), gutter, is_folded)
        inner = gutter_for(child.label for child in part.children if not child.title)
        for child in [] if is_folded else part.children:
            is_heading = part is section or bool(part.title)
            yield from walk(child, level + is_heading, 0 if is_heading else indent + 1, inner, explained)

    return list(walk(section, 1, 0, "", set()))


def gutter_for(labels: Iterable[str]) -> str:
    """The style that leaves room for the longest of these, so that the texts beside them line up."""
    longest = max(map(len, labels), default=0)
    return "short" if longest <= 2 else "middling" if longest <= 5 else "long"


def name_of(rule: Rule | Section) -> str:
    """How a heading or a page's title names it."""
    return f"{rule.label} {rule.title}".strip() if rule.title else rule.ref


def citation(scope: Scope, section: Section) -> str:
    book = section.book_name
    source = book if scope.game.name.casefold() in book.casefold() else f"{scope.game.name}, {book}"
    place = section.ref if section.label or not section.title else f"“{section.title}”"
    page = ", " + _("p. %(page)s") % {"page": section.page} if section.page else ""
    corrections = "".join(f", {_corrected_by(one)}" for one in section.errata if one.state == "applied")
    return f"{source} ({section.edition}), {place}{page}{corrections}"


def _corrected_by(erratum: Erratum) -> str:
    named = _("as corrected by the erratum of %(day)s") if erratum.date else _("as corrected by an erratum")
    words = named % {"day": date_format(erratum.date) if erratum.date else ""}
    return f"{words} ({erratum.source_name})" if erratum.source_name else words


@dataclass(frozen=True)
class Guide:
    """The ways around one edition."""

    links: Links
    rules: RulesInForce  # those under that edition

    def branch(self, rule: Rule, branches: Sequence[Branch] = (), *, is_current: bool = False) -> Branch:
        title = rule.title or preview(self.rules.wording(rule).text)
        url = self.links.section(self.rules.edition_of(rule), rule.ref)
        return Branch(rule.label, title, url, is_current, branches)

    def contents(self, rules: Sequence[Rule], depth: int) -> list[Branch]:
        """These rules, with the headings under them to `depth` levels in all."""
        return [
            self.branch(rule, self.contents(_headings(rule.children), depth - 1))
            for rule in standing(rules if depth else ())
        ]

    def way_to(self, current: Rule) -> list[Branch]:
        """The book's headings, opened only along the way to this rule."""
        trail = [*current.ancestors, current]
        nearest = next((rule for rule in reversed(trail) if rule.title), None)

        def opened(rules: Sequence[Rule]) -> list[Branch]:
            return [
                self.branch(rule, opened(rule.children) if rule in trail else (), is_current=rule is nearest)
                for rule in _headings(rules)
            ]

        return opened(self.rules.tree(current).roots)

    def neighbours(self, rule: Rule) -> list[Branch]:
        family = self.rules.tree(rule).family(rule)
        at = family.index(rule)
        near = family[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS + 1]
        return [self.branch(other, is_current=other is rule) for other in near] if len(near) > 1 else []


def _headings(rules: Sequence[Rule]) -> list[Rule]:
    return [rule for rule in standing(rules) if rule.title][:MAX_BRANCHES]
