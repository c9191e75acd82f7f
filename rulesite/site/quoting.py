"""An answer's citations laid out for reading: rule by rule, with the deciding words marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from assistant.answers import Answer, Citation
from assistant.lookups.rulings import Ruling, describe_rulings, rulings_in_force
from assistant.lookups.sources import shown_pages
from corpus.models import Edition
from corpus.tree import Rule, tree_of
from rulesite.site.chapters import gutter_for
from rulesite.site.text.markup import Range
from rulesite.site.visits import Visit

_OPENING = 60  # characters of a rule by which it is recognised in a quotation
_FIRST_SCREEN = 700  # characters of a rule that a phone shows with little scrolling
_MAX_DEPTH = 3


@dataclass(frozen=True)
class Excerpt:
    html: SafeString
    label: str = ""
    url: str = ""
    gutter: str = ""
    title: str = ""
    depth: int = 0


@dataclass(frozen=True)
class Quotation:
    citation: Citation
    excerpts: list[Excerpt]
    name: str  # of the rule that decides, or of whatever else is cited
    url: str
    page: int | None
    page_url: str = ""  # where readers may see the printed page
    around: Sequence[Excerpt] = ()  # the rest of the passage
    whole_url: str = ""  # of the rule that it is only part of

    @property
    def headings(self) -> list[str]:
        return self.citation.title.split(" > ")

    @property
    def far_down(self) -> str:
        """The marked words, if they would otherwise have to be scrolled to."""
        mark = self.citation.highlight
        return self.citation.marked_words if mark and mark.start > _FIRST_SCREEN and not self.around else ""


def quotations(visit: Visit, answer: Answer) -> list[Quotation]:
    """A sure answer leads with its deciding rule. Otherwise a passage keeps the book's order."""
    cited = [one.id for one in answer.citations if one.kind == "ruling" and one.id]
    rows = list(rulings_in_force(visit.scope).filter(pk__in=cited))
    rulings = {(str(ruling.id), ruling.answer): ruling for ruling in describe_rulings(visit.scope, rows)}
    return [
        _quotation(
            visit, citation, rulings.get((citation.id or "", citation.quote)), answer.status == "answered"
        )
        for citation in answer.citations
    ]


def _quotation(visit: Visit, citation: Citation, ruling: Ruling | None, is_sure: bool) -> Quotation:
    typesetter, highlight = visit.typesetter, citation.highlight
    marks = [(highlight.start, highlight.end)] if highlight else []
    if citation.kind == "section" and (edition := _edition(visit, citation)):
        return _of_rules(visit, citation, edition, marks, is_sure)
    if citation.kind == "term":
        html = typesetter.passage(citation.quote, citation.book, marks=marks)
    elif ruling:
        html = typesetter.ruling(ruling, marks)
    elif citation.kind in ("ruling", "patch_note"):
        html = typesetter.note(citation.quote, marks)
    else:
        html = typesetter.plain(citation.quote, marks)
    name = _("Rulings, errata and legality") if citation.kind == "card" else citation.label
    return Quotation(citation, [Excerpt(html)], name, citation.url, citation.page)


def _edition(visit: Visit, citation: Citation) -> Edition | None:
    cited = citation.book, citation.edition
    return next((one for one in visit.scope.rules.editions if (one.book.slug, one.label) == cited), None)


def _of_rules(
    visit: Visit, citation: Citation, edition: Edition, marks: list[Range], is_sure: bool
) -> Quotation:
    by_ref, links = tree_of(edition).by_ref, visit.scope.links
    deciding = by_ref.get((citation.highlight and citation.highlight.ref) or citation.ref or "")
    starts = _starts(visit, citation.quote, [by_ref[ref] for ref in citation.refs if ref in by_ref])
    gutter = gutter_for(rule.label for _start, rule in starts if rule)
    shown = {rule for _start, rule in starts if rule and not rule.title}
    excerpts: list[Excerpt] = []
    around: list[Excerpt] = []
    for (start, rule), (end, _next) in pairwise([*starts, (len(citation.quote), None)]):
        within = [(left - start, right - start) for left, right in marks]
        words = citation.quote[start:end]
        html = visit.typesetter.passage(words, citation.book, rule.ref if rule else None, within)
        if rule and len(starts) > 1:
            is_aside = is_sure and marks and deciding and not _in_line(rule, deciding)
            # The heading of the rule that is cited is in the path above.
            title = rule.title * (
                rule.ref not in [citation.ref, *citation.trail] and rule.title != words.strip()
            )
            depth = min(len(shown.intersection(rule.ancestors)), _MAX_DEPTH)
            excerpt = Excerpt(html, rule.label, links.section(edition, rule.ref), gutter, title, depth)
            (around if is_aside else excerpts).append(excerpt)
        else:
            excerpts.append(Excerpt(html))
    if len(excerpts) == 1:  # The line below it names the rule.
        excerpts = [Excerpt(excerpts[0].html)]
    if deciding is None:
        return Quotation(citation, excerpts, citation.label, citation.url, citation.page)
    page, page_url = deciding.page, ""
    if page and shown_pages(visit.scope, edition):
        page_url = visit.url("source_page", edition.book.slug, edition.slug, page)
    name = deciding.ref if deciding.label else deciding.title or deciding.ref
    whole_url = links.section(edition, citation.part_of) if citation.part_of else ""
    url = links.section(edition, deciding.ref)
    return Quotation(citation, excerpts, name, url, page, page_url, around, whole_url)


def _in_line(rule: Rule, deciding: Rule) -> bool:
    """A rule cannot be read without the words that lead into it, or the items that it leads into."""
    return rule is deciding or rule in deciding.ancestors or deciding in rule.ancestors


def _starts(visit: Visit, quote: str, rules: list[Rule]) -> list[tuple[int, Rule | None]]:
    """Where each rule's words begin. A quotation may open in the middle of a long rule."""
    starts: list[tuple[int, Rule | None]] = []
    for rule in rules:
        opening = visit.scope.rules.wording(rule).text[:_OPENING] or rule.title
        at = f"\n{quote}".find(f"\n{opening}", starts[-1][0] + 1 if starts else 0)
        if opening and at >= 0:
            starts.append((at, rule))
    return starts if starts and starts[0][0] == 0 else [(0, None), *starts]
