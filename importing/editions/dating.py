"""Whether a file looks older than the edition in force, by its name or its cover."""

import re
from collections.abc import Sequence

from django.utils.timezone import localdate

from corpus.models import Edition
from corpus.rows import Row
from importing.documents.outline.nodes import Outline

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR = r"(?<![\d.])(?P<year>(?:19[5-9]|20\d)\d)"
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b"
_DATES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}[-_. ]?(?P<month>0[1-9]|1[0-2])[-_. ]?(?P<day>[0-3]\d)(?!\d)",
        rf"{_MONTH}\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? {_YEAR}(?!\d)",
        rf"(?:\b(?P<day>\d\d?)(?:st|nd|rd|th)? )?{_MONTH}[.,]?[-_ ]{_YEAR}(?!\d)",
        rf"{_YEAR}(?!\d| ?(?:points|pts|mm|m)\b)",
    )
]
_VERSION = re.compile(
    r"(?<![a-z\d.])(?:v|version ?)?(\d+(?:\.\d+)+)|(?<![a-z])(?:v|version ?)(\d+)", re.IGNORECASE
)
_COVER = 400  # characters


def cover_of(outline: Outline, rows: Sequence[Row]) -> str:
    """Its title, and what stands before its first rule."""
    opening = [f"{row.title} {row.text}" for row in rows[:1] if not row.label]
    return " ".join([outline.title, *opening])[:_COVER]


def older_than(names: str, cover: str, in_force: Edition) -> str:
    """Why it seems older, or nothing."""
    their_names = f"{in_force.label} {in_force.source_name}"
    is_dated = in_force.published_at and in_force.effective_date != localdate(in_force.published_at)
    their_start = str(in_force.effective_date or "") if is_dated else ""
    dates = _date(names) or _date(cover), _date(their_names) or _date(in_force.report.get("cover", ""))
    for ours, theirs, separator in (
        (dates[0], dates[1] or _date(their_start), "-"),
        (_version(names) or _version(cover), _version(their_names), "."),
    ):
        shared = min(len(ours), len(theirs))
        if ours[:shared] > theirs[:shared]:
            break
        if ours[:shared] < theirs[:shared]:
            shown = separator.join(f"{part:02}" if separator == "-" else str(part) for part in ours)
            return (
                f"Its name or cover says {shown}, which is before the edition in force, “{in_force.label}”."
            )
    return ""


def _date(text: str) -> tuple[int, ...]:
    """The year, with the month and the day as far as they are given. Of several, the latest."""
    for pattern in _DATES:
        if found := [match.groupdict() for match in pattern.finditer(text.replace("_", " "))]:
            return max(_numbers(parts["year"], parts.get("month"), parts.get("day")) for parts in found)
    return ()


def _numbers(*parts: str | None) -> tuple[int, ...]:
    return tuple(int(part) if part.isdigit() else _MONTHS.index(part.lower()) + 1 for part in parts if part)


def _version(text: str) -> tuple[int, ...]:
    match = _VERSION.search(text.replace("_", " "))
    return tuple(map(int, (match[1] or match[2]).split("."))) if match else ()
