"""What an import does, and what whoever runs it should look at."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, Literal

from pydantic import BaseModel, Field

from corpus.errors import Remedy
from corpus.folding import fingerprint, plain
from corpus.matching.diff import word_diff
from importing.documents.outline.nodes import DanglingReference
from importing.documents.readers.lines import LeftOut

Outcome = Literal["conflict", "overwritten", "gone", "kept", "held", "removed", "updated", "added"]

# In the order in which they need an editor's eye.
OUTCOMES: dict[Outcome, str] = {
    "conflict": "Conflict: the site's stays",
    "overwritten": "Replaces an editor's",
    "gone": "No longer in the file, and kept",
    "kept": "Stays as it is on the site",
    "held": "Not changed by a draft import",
    "removed": "Removed",
    "updated": "Updated",
    "added": "Added",
}
ROUTINE = ("removed", "updated", "added")
_CONTEXT = 40  # characters beside a change, in a line of text


class Change(BaseModel):
    """One line of a plan."""

    kind: str = Field(description="ruling, card, section, edition, …")
    item: str
    field: str = Field("", description="Empty for the whole item.")
    before: str = Field("", description="What the site has.")
    after: str = Field("", description="What the import has.")
    outcome: Outcome = Field(
        description="`added`, `updated`, `removed` and `overwritten` change the site; the others leave it."
    )

    def __str__(self) -> str:
        subject = f"{OUTCOMES[self.outcome]}: {self.kind} {_cut(self.item, 100)}"
        if not self.field:
            return subject
        pieces = word_diff(plain(self.before), plain(self.after))
        marks = {"removed": "[-{}-]", "added": "{{+{}+}}"}
        words = (marks[one.op].format(one.text) if one.op in marks else _folded(one.text) for one in pieces)
        return f"{subject}, {self.field}: {''.join(words)}"


class Tally(BaseModel):
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    removed: int = 0

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {what}" for what, count in self.model_dump().items() if count) or "none"


class Doubt(BaseModel):
    """A sign that a section may be misread."""

    ref: str
    page: int | None = None
    text: str

    def __str__(self) -> str:
        return f"{self.ref}{f', page {self.page}' if self.page else ''}: {self.text}"


class EditionReport(BaseModel):
    book: str
    edition: str
    outcome: str = "added"  # or "corrected", "unchanged"
    published: bool = False
    effective_date: date | None = None
    holds: list[str] = Field([], description="Why it is not published unless that is asked for.")
    seems_older: str = Field("", description="Why it should not replace the edition in force.")
    doubts: list[Doubt] = []
    content: str = Field("", description="A fingerprint of the file's rules and glossary, as they were read.")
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

    @property
    def reasons(self) -> list[str]:
        """Not to publish it."""
        return [*self.holds, *filter(None, [self.seems_older])]

    def lines(self, most: int) -> Iterator[str]:
        state = "published" if self.published else "a draft"
        start = f", in force from {self.effective_date}" if self.effective_date else ""
        yield f"Book {self.book}, edition {self.edition}: {self.outcome} ({state}{start})"
        yield from (f"  {'Note' if self.published else 'Kept as a draft'}: {hold}" for hold in self.reasons)
        if self.outcome == "unchanged":
            return
        if doubted := len({doubt.ref for doubt in self.doubts}):
            yield f"  {doubted:,} of its sections may be misread, and wait in proofreading:"
            yield from _listed([f"    {doubt}" for doubt in self.doubts], most, "    ")
        terms = f" and {self.terms:,} glossary terms" if self.terms else ""
        yield f"  {self.sections:,} sections{terms}" + (f", by {self.scheme}" if self.scheme else "")
        by_reason: dict[str, list[LeftOut]] = {}
        for item in self.left_out:
            by_reason.setdefault(item.reason, []).append(item)
        for reason, items in by_reason.items():
            shown = list(dict.fromkeys(f"“{plain(item.text[:200])[:60]}”" for item in items))
            yield f"  Left out as {reason} ({len(items):,}): {_some(shown, max(most // 8, 2))}"
        if self.dangling:
            shown = [f"{item.ref} → {item.target}" for item in self.dangling]
            yield f"  Cross-references to rules that are not there ({len(shown):,}): {_some(shown, most)}"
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
    remedies: list[Remedy] = Field([], description="Other ways to run it, for what it kept or assumed.")
    recalled: list[str] = Field([], description="The earlier sources that it continues, and their choices.")
    choices: dict[str, Any] = Field({}, description="The options that a lone list was read with.")
    affected: list[str] = Field([], description="The rulings that cite what it rewords or removes.")
    plan: str = Field("", description="Its id. Send it as `plan` to import exactly what a dry run showed.")
    outcomes: dict[Outcome, int] = Field({}, description="How many changes its plan has.")
    changes: list[Change] = []

    def close(self, changes: Sequence[Change]) -> None:
        self.changes = in_order(changes)
        self.outcomes = dict(Counter(change.outcome for change in self.changes))
        self.plan = plan_id(self.changes)

    def lines(self, most: int = 20) -> Iterator[str]:
        """For people. Long lists are cut at `most`."""
        yield f"{self.source} → {self.game}" + (" (dry run: nothing was saved)" if self.dry_run else "")
        yield from _listed(self.recalled, most)
        for edition in self.editions:
            yield from edition.lines(most)
        yield from (f"{plural.capitalize()}: {tally}" for plural, tally in self.counts.items())
        shown = [change for change in self.changes if self.dry_run or change.outcome not in ROUTINE]
        yield from map(str, shown[:most])
        total = sum(
            count for outcome, count in self.outcomes.items() if self.dry_run or outcome not in ROUTINE
        )
        if total > most:
            yield f"… and {total - most:,} more changes"
        if self.affected:
            names = [f"“{name}”" for name in self.affected]
            yield f"Rulings on what changes ({len(names):,}): {_some(names, max(most // 4, 2))}"
        yield from _listed([f"Note: {warning}" for warning in self.warnings], most)


def in_order(changes: Sequence[Change]) -> list[Change]:
    rank = {outcome: place for place, outcome in enumerate(OUTCOMES)}
    return sorted(changes, key=lambda change: rank[change.outcome])


def plan_id(changes: Sequence[Change]) -> str:
    return fingerprint("".join(change.model_dump_json() for change in changes))


def _listed(lines: Sequence[str], most: int, indent: str = "") -> Iterator[str]:
    yield from lines[:most]
    if len(lines) > most:
        yield f"{indent}… and {len(lines) - most:,} more"


def _some(items: list[str], most: int) -> str:
    return ", ".join(items[:most]) + (", …" if len(items) > most else "")


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _folded(text: str) -> str:
    return text if len(text) <= 2 * _CONTEXT + 3 else f"{text[:_CONTEXT]} … {text[-_CONTEXT:]}"
