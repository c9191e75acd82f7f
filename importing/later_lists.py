"""Undoing a version of a ban list. The others hold only what they changed, so they are worked out again."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Any

from corpus.models import Legality
from importing.journal import Entry, Journal, Key, key_of
from importing.merging import Values
from importing.plan import Plan
from importing.removing import Removal
from importing.tables.planning.list_rows import event_of, listed_subject
from importing.tables.planning.list_versions import Event, Subject, Timeline
from importing.tables.records import Place


class LaterLists:
    """Make it before the journal is reversed. It adds the entries that it reads to `rows`."""

    def __init__(
        self, plan: Plan, journal: Journal, later: Mapping[int, Journal], rows: dict[Key, Any]
    ) -> None:
        self.plan, self._own = plan, journal.versions
        self.heirs: dict[tuple[str, str], int] = {}  # by format and day, the later import that has it too
        self._gone: dict[str, set[str]] = {}  # by format
        for slug, days in journal.versions.items():
            for day in (day for day, was_new in days.items() if was_new):
                if heir := next((pk for pk, one in later.items() if day in one.versions.get(slug, ())), None):
                    self.heirs[slug, day] = heir
                else:
                    self._gone.setdefault(slug, set()).add(day)
        entries = plan.game.legality.filter(format__slug__in=self._gone).select_related("card", "format")
        self._entries = {key_of(one): rows.setdefault(key_of(one), one) for one in entries.order_by("pk")}
        self._there = {(one.format.slug, day) for one in self._entries.values() for day in _days(one)}
        self._concerned = {
            listed_subject(one)
            for one in self._entries.values()
            if self._gone[one.format.slug] & _days(one) or key_of(one) in journal.rows
        }

    def decides(self, key: Key, entry: Entry, has_heir: bool) -> bool:
        """Whether other lists rest on this entry, so that it cannot simply be put back."""
        row = self._entries.get(key)
        if row is None or entry.after is None or not _days(row):
            return False
        if has_heir or entry.before is not None:
            return has_heir or entry.after.get("imported", row.imported) != row.imported
        is_lifting = row.status == Legality.Status.LEGAL and not row.label
        return not is_lifting and bool(_days(row) - self._own[row.format.slug].keys())

    def plan_it(self, removal: Removal, edits_of: Callable[[Legality], Values]) -> None:
        for slug, days in self._gone.items():
            entries = [row for row in self._entries.values() if row.format.slug == slug]
            # The journal may have put back the day of a list that was undone after it was written.
            days = days | {day for row in entries for day in _days(row) if (slug, day) not in self._there}
            events = [event_of(row, Place("")) for row in entries if not removal.removes(key_of(row))]
            if not events:
                continue
            timeline, subjects = Timeline(events), {one for of, one in self._concerned if of == slug}
            timeline.withdraw(days, subjects)
            kept = [event for of_one in timeline.events.values() for event in of_one]
            for event in {*events} - {*kept}:
                assert event.entry
                removal.consider(event.entry, edits_of(event.entry))
            examples = {listed_subject(row)[1]: row for row in entries}
            for event in kept:
                self._put(event, timeline, examples)
            self._unlist(row for row in entries if not removal.removes(key_of(row)) and days & _days(row))

    def _put(self, event: Event, timeline: Timeline, examples: Mapping[Subject, Legality]) -> None:
        row, said = event.entry, event.said
        if row and not event.is_touched and event.listed == row.imported.get("listed", {}):
            return
        start = date.fromisoformat(event.day) if event.day else None
        traits = {day: sorted(timeline.traits[day]) for day in event.listed if timeline.traits[day]}
        about = {"effective_date": event.day or None, "listed": event.listed, "lists": traits}
        if row is None:
            like = examples[event.subject]
            values = {name: getattr(said, name) for name in ("status", "label", "amount", "reason")}
            known = {name: like.imported[name] for name in ("list", "aim", "card") if name in like.imported}
            row = Legality(
                game=like.game, format=like.format, card=like.card, card_name=like.card_name, **values
            )
            row.effective_date, row.imported = start, values | known | about
            self.plan.add(row, shown=False)
            self.plan.show(row, "added", after=f"from {event.day}")
        elif row.imported.get("listed"):
            if (was := row.imported.get("effective_date")) != about["effective_date"]:
                self.plan.merge(row, {"effective_date": start}, {"effective_date": was})
            self.plan.put(row, {"imported": row.imported | about})

    def _unlist(self, rows: Iterable[Legality]) -> None:
        """Those that stay for an editor's changes are of no list."""
        for row in rows:
            self.plan.put(row, {"imported": row.imported | {"listed": {}}})


def _days(entry: Legality) -> set[str]:
    return set(entry.imported.get("listed", ()))
