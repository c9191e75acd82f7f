"""An import's report on one edition, arranged for a page."""

from dataclasses import dataclass

from django.core.cache import cache

from corpus.admin.pages import Link, admin_url
from corpus.models import Edition, Section
from corpus.tree import tree_of
from importing.report import EditionReport

_PAGES_NAMED = 8


@dataclass(frozen=True)
class Omission:
    text: str
    where: str


@dataclass(frozen=True)
class ShownReport:
    report: EditionReport
    left_out: dict[str, list[Omission]]  # by reason


def shown_report(report: EditionReport) -> ShownReport:
    pages: dict[str, dict[str, list[int | None]]] = {}
    for item in report.left_out:
        pages.setdefault(item.reason, {}).setdefault(item.text, []).append(item.page)
    left_out = {
        reason: [Omission(text, _where(found)) for text, found in texts.items()]
        for reason, texts in pages.items()
    }
    return ShownReport(report, left_out)


def _where(found: list[int | None]) -> str:
    pages = sorted({page for page in found if page})
    if len(pages) > _PAGES_NAMED:
        return f"{len(pages)} pages, from {pages[0]} to {pages[-1]}"
    if pages:
        return f"page{'s' * (len(pages) > 1)} {', '.join(map(str, pages))}"
    return f"{len(found)} times" if len(found) > 1 else ""


def dangling_references(edition: Edition) -> list[Link]:
    """As the edition stands now, so that mending shortens the list."""

    def find() -> list[Link]:
        tree = tree_of(edition)
        return [
            Link(f"{rule.ref} refers to {text[found.start : found.end]}", admin_url(Section(pk=rule.id)))
            for rule in tree.rules
            for text in [rule.printed]
            for found in tree.index.references(text, rule.ref)
            if found.ref is None
        ]

    return cache.get_or_set(f"dangling:{edition.pk}:{edition.stamp}", find, 3600) or []
