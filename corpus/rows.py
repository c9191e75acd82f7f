"""An edition's sections as plain values, to be compared and rearranged before any is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields

from django.db.models import F

from corpus.errors import InvalidInput
from corpus.folding import fingerprint
from corpus.models import Edition
from corpus.printed import Box, Figure

MAX_REF = 255


@dataclass
class Row:
    """A section's content and place. In a list of rows, a parent comes before its children."""

    ref: str
    parent: str | None = None  # its ref
    lineage_id: int | None = None  # None for a new rule
    label: str = ""
    title: str = ""
    text: str = ""
    examples: list[str] = field(default_factory=list)
    page: int | None = None
    boxes: list[Box] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    needs_proofreading: bool = False
    deprecated: bool = False
    deprecation_note: str = ""
    see_also: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    imported: str = ""  # `fingerprint` as of the last import; empty if an editor wrote it

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.title, self.text, *self.examples)

    @property
    def printed(self) -> str:
        return "\n\n".join(filter(None, [self.text, *self.examples]))


COLUMNS = [column.name for column in fields(Row) if column.name not in ("parent", "lineage_id")]


def rows_of(edition: Edition) -> list[Row]:
    stored = edition.sections.order_by("order", "pk").values("lineage_id", *COLUMNS, above=F("parent__ref"))
    return [Row(parent=values.pop("above"), **values) for values in map(dict, stored)]


def check_rows(rows: Sequence[Row]) -> None:
    seen: set[str | None] = {None}
    for row in rows:
        if not row.ref or max(len(row.ref), len(row.label)) > MAX_REF:
            raise InvalidInput(f"A section's ref must have 1 to {MAX_REF} characters: “{row.ref[:60]}”.")
        if row.ref in seen:
            raise InvalidInput(f"Two sections have the ref {row.ref}.")
        if row.parent not in seen:
            raise InvalidInput(f"Section {row.ref} comes before its parent, {row.parent}.")
        seen.add(row.ref)
