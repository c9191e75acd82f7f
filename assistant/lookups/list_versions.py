"""What each version of a format's list added, changed and lifted."""

import datetime
from collections import defaultdict

from django.db.models import F
from pydantic import BaseModel, Field
from rapidfuzz import fuzz

from assistant.lookups.legality import Legality, describe_entries, find_format, known_entries
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus import models
from corpus.dates import today
from corpus.folding import name_key, wording_key
from importing.tables.planning.list_versions import ANNOUNCEMENT

_LIMITS = ("banned", "restricted", "suspended")
_ALIKE = 75  # of 100: two letters of four swapped

_Step = tuple[models.Legality | None, models.Legality]


class ListChange(BaseModel):
    before: Legality
    after: Legality


class ListVersion(BaseModel):
    format: str
    format_slug: str
    date: datetime.date | None = Field(description="Null for the entries that have no date.")
    added: list[Legality]
    changed: list[ListChange]
    lifted: list[ListChange]


def list_versions(scope: Scope, *, format: str | None = None, window: Window = FIRST) -> Listing[ListVersion]:
    """The newest first, announced ones included."""
    entries = known_entries(scope)
    if format:
        entries = entries.filter(format=find_format(scope, format))
    limited = entries.filter(status__in=_LIMITS)
    entries = entries.filter(card__in=limited.values("card")) | entries.filter(card=None)
    last: dict[tuple[int, int | None, str], models.Legality] = {}
    versions: dict[tuple[datetime.date, str], list[_Step]] = defaultdict(list)
    for entry in entries.order_by(F("effective_date").asc(nulls_first=True), "pk"):
        subject = entry.format_id, entry.card_id, "" if entry.card_id else entry.card_name
        before, last[subject] = last.get(subject), entry
        before = before if before and before.status in _LIMITS else None
        if (before or entry.status in _LIMITS) and not (before and _said(before) == _said(entry)):
            versions[entry.effective_date or datetime.date.min, entry.format.slug].append((before, entry))
    newest_first = [versions[key] for key in sorted(versions, key=lambda key: (-key[0].toordinal(), key[1]))]
    return listing(newest_first, window, lambda shown: _describe(scope, shown))


def list_without(scope: Scope, format: models.Format, card: models.Card) -> str | None:
    """For a card with no entry: the day of the whole list in force, which is empty if it is undated.

    A format's first list is whole, having nothing to restate. None if no list is known to be whole, or if an
    entry that found no card may mean this one.
    """
    limits = known_entries(scope).filter(format=format, status__in=_LIMITS)
    rows = list(limits.values_list("card_name", "imported"))
    unfound = (name_key(name) for name, _ in rows if name)
    if any(card.name_key in name or fuzz.ratio(card.name_key, name) >= _ALIKE for name in unfound):
        return None
    last = min(scope.day, today()).isoformat()  # A later list may not have been announced.
    first = min((said.get("effective_date") or "" for _, said in rows if said), default=None)
    days = (
        day
        for _, said in rows
        for day, is_whole in said.get("listed", {}).items()
        if is_whole or (day == first and ANNOUNCEMENT not in said.get("lists", {}).get(day, ()))
    )
    return max((day for day in days if day <= last), default=None)


def _said(entry: models.Legality) -> tuple[str, ...]:
    return entry.status, entry.label, entry.amount, wording_key(entry.reason)


def _describe(scope: Scope, versions: list[list[_Step]]) -> list[ListVersion]:
    rows = list({entry for steps in versions for step in steps for entry in step if entry})
    described = dict(zip(rows, describe_entries(scope, rows), strict=True))
    found = []
    for steps in versions:
        steps = sorted(steps, key=lambda step: described[step[1]].card_label.casefold())
        changes = [ListChange(before=described[old], after=described[new]) for old, new in steps if old]
        first = described[steps[0][1]]
        found.append(
            ListVersion(
                format=first.format,
                format_slug=first.format_slug,
                date=first.effective_date,
                added=[described[new] for old, new in steps if not old],
                changed=[change for change in changes if change.after.status in _LIMITS],
                lifted=[change for change in changes if change.after.status not in _LIMITS],
            )
        )
    return found
