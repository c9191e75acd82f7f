"""An answer's citations laid out for reading: rule by rule, with the deciding words marked."""

from dataclasses import dataclass
from itertools import pairwise

from django.utils.safestring import SafeString

from assistant.answers import Citation
from assistant.lookups.sources import shown_pages
from corpus.models import Edition
from corpus.tree import Rule, tree_of
from rulesite.site.text.markup import Range
from rulesite.site.visits import Visit

_OPENING = 60  # characters of a rule by which it is recognised in a quotation


@dataclass(frozen=True)
class Excerpt:
    html: SafeString
    label: str = ""
    url: str = ""


@dataclass(frozen=True)
class Quotation:
    citation: Citation
    excerpts: list[Excerpt]
    name: str  # of the rule that decides, or of whatever else is cited
    url: str
    page: int | None
    page_url: str = ""  # where readers may see the printed page


def quotation(visit: Visit, citation: Citation) -> Quotation:
    typesetter, highlight = visit.typesetter, citation.highlight
    marks = [(highlight.start, highlight.end)] if highlight else []
    edition = _edition(visit, citation)
    if citation.kind == "section" and edition:
        return _of_rules(visit, citation, edition, marks)
    if citation.kind == "term":
        html = typesetter.passage(citation.quote, citation.book, marks=marks)
    elif citation.kind in ("ruling", "patch_note"):
        html = typesetter.note(citation.quote, marks)
    else:
        html = typesetter.plain(citation.quote, marks)
    return Quotation(citation, [Excerpt(html)], citation.label, citation.url, citation.page)


def _edition(visit: Visit, citation: Citation) -> Edition | None:
    cited = citation.book, citation.edition
    return next((one for one in visit.scope.rules.editions if (one.book.slug, one.label) == cited), None)


def _of_rules(visit: Visit, citation: Citation, edition: Edition, marks: list[Range]) -> Quotation:
    by_ref, links = tree_of(edition).by_ref, visit.scope.links
    starts = _starts(visit, citation.quote, [by_ref[ref] for ref in citation.refs if ref in by_ref])
    excerpts = []
    for (start, rule), (end, _) in pairwise([*starts, (len(citation.quote), None)]):
        within = [(left - start, right - start) for left, right in marks]
        html = visit.typesetter.passage(citation.quote[start:end], citation.book, rule and rule.ref, within)
        is_named = rule and len(starts) > 1
        excerpts.append(
            Excerpt(html, rule.label, links.section(edition, rule.ref))
            if rule and is_named
            else Excerpt(html)
        )
    deciding = by_ref.get((citation.highlight and citation.highlight.ref) or citation.ref or "")
    if deciding is None:
        return Quotation(citation, excerpts, citation.label, citation.url, citation.page)
    has_picture = deciding.page and shown_pages(visit.scope, edition)
    return Quotation(
        citation,
        excerpts,
        name=deciding.ref if deciding.label else deciding.title or deciding.ref,
        url=links.section(edition, deciding.ref),
        page=deciding.page,
        page_url=visit.url("source_page", edition.book.slug, edition.slug, deciding.page)
        if has_picture
        else "",
    )


def _starts(visit: Visit, quote: str, rules: list[Rule]) -> list[tuple[int, Rule | None]]:
    """Where each rule's words begin. A quotation may open in the middle of a long rule."""
    starts: list[tuple[int, Rule | None]] = []
    for rule in rules:
        opening = visit.scope.rules.wording(rule).text[:_OPENING] or rule.title
        at = f"\n{quote}".find(f"\n{opening}", starts[-1][0] + 1 if starts else 0)
        if opening and at >= 0:
            starts.append((at, rule))
    return starts if starts and starts[0][0] == 0 else [(0, None), *starts]
