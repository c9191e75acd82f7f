"""What each version of a format's list added, changed and lifted."""

import datetime
from collections import defaultdict
from typing import NamedTuple

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema
from rapidfuzz import fuzz

from assistant.lookups.legality import Legality, describe_entries, find_format, known_entries
from assistant.lookups.paging import FIRST, Listing, Window, listing
from assistant.lookups.scope import Scope
from corpus import models
from corpus.bulk import in_batches
from corpus.dates import today
from corpus.folding import name_key, wording_key
from corpus.models.legality import LIMITS
from importing.tables.planning.list_versions import ANNOUNCEMENT

_ALIKE = 75  # of 100: two letters of four swapped


class _Entry(NamedTuple):
    pk: int
    format__slug: str
    card: int | None
    card_name: str
    card__name_key: str | None
    effective_date: datetime.date | None
    status: str
    label: str
    amount: str
    reason: str


_Step = tuple[_Entry | None, _Entry]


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
    more_added: SkipJsonSchema[int] = Field(default=0, exclude=True)  # beyond `most_added`


def list_versions(
    scope: Scope, *, format: str | None = None, most_added: int | None = None, window: Window = FIRST
) -> Listing[ListVersion]:
    """The newest first, announced ones included."""
    entries = known_entries(scope)
    if format:
        entries = entries.filter(format=find_format(scope, format))
    limited = entries.filter(status__in=LIMITS)
    found = [
        _Entry._make(row)
        for some in (entries.filter(card__in=limited.values("card")), entries.filter(card=None))
        for row in some.values_list(*_Entry._fields)
    ]
    last: dict[tuple[str, int | None, str], _Entry] = {}
    versions: dict[tuple[datetime.date, str], list[_Step]] = defaultdict(list)
    for entry in sorted(found, key=lambda one: (one.effective_date or datetime.date.min, one.pk)):
        subject = entry.format__slug, entry.card, "" if entry.card else entry.card_name
        before, last[subject] = last.get(subject), entry
        before = before if before and before.status in LIMITS else None
        if (before or entry.status in LIMITS) and not (before and _said(before) == _said(entry)):
            versions[entry.effective_date or datetime.date.min, entry.format__slug].append((before, entry))
    newest_first = [versions[key] for key in sorted(versions, key=lambda key: (-key[0].toordinal(), key[1]))]
    return listing(newest_first, window, lambda shown: _describe(scope, shown, most_added))


def list_without(scope: Scope, format: models.Format, card: models.Card) -> str | None:
    """For a card with no entry: the day of the whole list in force, which is empty if it is undated.

    A format's first list is whole, having nothing to restate. None if no list is known to be whole, or if an
    entry that found no card may mean this one.
    """
    limits = known_entries(scope).filter(format=format, status__in=LIMITS)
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


def _said(entry: _Entry) -> tuple[str, ...]:
    return entry.status, entry.label, entry.amount, wording_key(entry.reason)


def _describe(scope: Scope, versions: list[list[_Step]], most_added: int | None) -> list[ListVersion]:
    shown = [_shortened(steps, most_added) for steps in versions]
    ids = {entry.pk for steps in shown for step in steps for entry in step if entry}
    described: dict[int, Legality] = {}
    for batch in map(list, in_batches(known_entries(scope), ids)):
        described |= zip((row.pk for row in batch), describe_entries(scope, batch), strict=True)
    found = []
    for steps, whole in zip(shown, versions, strict=True):
        steps.sort(key=lambda step: described[step[1].pk].card_label.casefold())
        changes = [ListChange(before=described[old.pk], after=described[new.pk]) for old, new in steps if old]
        first = described[steps[0][1].pk]
        found.append(
            ListVersion(
                format=first.format,
                format_slug=first.format_slug,
                date=first.effective_date,
                added=[described[new.pk] for old, new in steps if not old],
                changed=[change for change in changes if change.after.status in LIMITS],
                lifted=[change for change in changes if change.after.status not in LIMITS],
                more_added=len(whole) - len(steps),
            )
        )
    return found


def _shortened(steps: list[_Step], most_added: int | None) -> list[_Step]:
    added = [step for step in steps if not step[0]]
    added.sort(key=lambda step: step[1].card__name_key or name_key(step[1].card_name))
    return [*(step for step in steps if step[0]), *added[:most_added]]
