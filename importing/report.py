"""What an import did, and what whoever ran it should look at."""

from collections.abc import Iterator
from datetime import date

from pydantic import BaseModel

from corpus.folding import plain
from importing.documents.outline.nodes import DanglingReference
from importing.documents.readers.lines import LeftOut


class Tally(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {what}" for what, count in self.model_dump().items() if count) or "none"


class EditionReport(BaseModel):
    book: str
    edition: str
    outcome: str = "added"  # or "corrected", "unchanged"
    published: bool = False
    effective_date: date | None = None
    scheme: str = ""
    sections: int = 0
    terms: int = 0
    needs_proofreading: int = 0  # sections read from a scan
    coverage: float = 1.0  # the share of the file's text that is in sections or terms
    left_out: list[LeftOut] = []
    dangling: list[DanglingReference] = []
    warnings: list[str] = []
    compared_with: str = ""  # the label of the edition before it
    changes: dict[str, int] = {}  # since that edition, by kind of change

    def lines(self, most: int) -> Iterator[str]:
        state = "published" if self.published else "a draft"
        start = f", in force from {self.effective_date}" if self.effective_date else ""
        yield f"Book {self.book}, edition {self.edition}: {self.outcome} ({state}{start})"
        if self.outcome == "unchanged":
            return
        terms = f" and {self.terms:,} glossary terms" if self.terms else ""
        yield f"  {self.sections:,} sections{terms}" + (f", by {self.scheme}" if self.scheme else "")
        yield f"  {int(self.coverage * 1000) / 10:g}% of the text is in sections"
        by_reason: dict[str, list[LeftOut]] = {}
        for item in self.left_out:
            by_reason.setdefault(item.reason, []).append(item)
        for reason, items in by_reason.items():
            shown = list(dict.fromkeys(f"“{plain(item.text[:200])[:60]}”" for item in items))
            yield f"  Left out as {reason} ({len(items):,}): {_some(shown, max(most // 8, 2))}"
        if self.dangling:
            shown = [f"{item.ref} → {item.target}" for item in self.dangling]
            yield f"  Cross-references to rules that are not there ({len(shown):,}): {_some(shown, most)}"
        if self.needs_proofreading:
            yield f"  {self.needs_proofreading:,} sections were read from a scan, and need proofreading"
        if self.compared_with:
            changes = [f"{count:,} {kind.replace('_', ' ')}" for kind, count in self.changes.items()]
            yield f"  Since {self.compared_with}: {', '.join(changes) or 'no change'}"
        yield from (f"  Note: {warning}" for warning in self.warnings)


class Report(BaseModel):
    source: str
    game: str = ""
    dry_run: bool = False
    editions: list[EditionReport] = []
    counts: dict[str, Tally] = {}  # by plural: "rulings", "cards"
    warnings: list[str] = []  # each with its place: "faq.csv, row 4: ..."

    def tally(self, plural: str) -> Tally:
        return self.counts.setdefault(plural, Tally())

    def lines(self, most: int = 20) -> Iterator[str]:
        """For people. Long lists are cut at `most`."""
        yield f"{self.source} → {self.game}" + (" (dry run: nothing was saved)" if self.dry_run else "")
        for edition in self.editions:
            yield from edition.lines(most)
        yield from (f"{plural.capitalize()}: {tally}" for plural, tally in self.counts.items())
        yield from (f"Note: {warning}" for warning in self.warnings[:most])
        if len(self.warnings) > most:
            yield f"… and {len(self.warnings) - most:,} more notes, which -v 2 lists"


def _some(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")
