"""A format's list through time. A whole list lifts what it omits, and what it restates keeps its date.

Each entry remembers in `imported["listed"]` the days of the lists that have it, and which were whole,
so that versions may arrive in any order. `imported["lists"]` has what else is known of those lists.
"""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from corpus.folding import wording_key
from corpus.models import Legality
from corpus.models.legality import LIMITS
from importing.tables.records import LegalityRecord

Subject = str  # a card's id, or "?" and the name that stands for it
Version = Mapping[Subject, LegalityRecord]

ALWAYS = ""  # the day of an entry that has none
ANNOUNCEMENT = "announcement"  # It is never the whole list, however much it restates.
OF_ONE_STATUS = "of one status"  # It is silent on the others.


@dataclass(eq=False)
class Event:
    """An entry, stored or to be."""

    subject: Subject
    day: str
    said: LegalityRecord
    entry: Legality | None = None
    listed: dict[str, bool] = field(default_factory=dict)
    is_stated: bool = False  # This import has it.
    is_touched: bool = False  # It is new, or has other days.

    @property
    def is_imported(self) -> bool:
        return self.entry is None or bool(self.entry.imported)


def is_same(one: LegalityRecord, other: LegalityRecord) -> bool:
    """The first release kept no labels, so a missing one is no difference."""
    labels = one.label == other.label or not (one.label and other.label)
    is_rewording = one.is_rewording or other.is_rewording
    reasons = not is_rewording or wording_key(one.reason) == wording_key(other.reason)
    return (one.status, one.amount) == (other.status, other.amount) and labels and reasons


def restated(version: Version, limited: Version) -> int:
    return sum(subject in version and is_same(version[subject], said) for subject, said in limited.items())


def are_versions(dated: Iterable[Version]) -> bool:
    """As against a log of changes, in which a day seldom repeats the last."""
    steps = []
    for earlier, later in pairwise(dated):
        limited = {subject: said for subject, said in earlier.items() if said.status in LIMITS}
        steps.append(bool(limited) and 2 * restated(later, limited) >= len(limited))
    return 2 * sum(steps) > len(steps)


class Timeline:
    def __init__(self, stored: Iterable[Event]) -> None:
        self.events: dict[Subject, list[Event]] = defaultdict(list)
        self._members: dict[str, dict[Subject, LegalityRecord]] = defaultdict(dict)  # by the day of a list
        self.is_whole: dict[str, bool] = {}  # by the day of a list
        self.traits: dict[str, set[str]] = defaultdict(set)  # by the day of a list
        for event in sorted(stored, key=lambda event: event.day):
            self.events[event.subject].append(event)
            for day, traits in event.entry.imported.get("lists", {}).items() if event.entry else ():
                self.traits[day].update(traits)
            for day, is_whole in event.listed.items():
                self._members[day][event.subject] = event.said
                self.is_whole[day] = is_whole or self.is_whole.get(day, False)

    def limited(self, day: str, *, before: bool = False) -> dict[Subject, LegalityRecord]:
        standing = (self._on(subject, day, before=before) for subject in list(self.events))
        return {one.subject: one.said for one in standing if one and one.said.status in LIMITS}

    def omitted(self, day: str, version: Version, statuses: Collection[str], *, afresh: bool) -> Version:
        """What it lifts if it is whole.

        A list that is here already lifts only what it had, since editors may have added to it. If it was not
        whole, or is judged `afresh`, it also lifts what imports had put in force.
        """
        had, afresh = self._members.get(day), afresh or not self.is_whole.get(day)
        standing = (self._on(subject, day) for subject in list(self.events) if subject not in version)
        return {
            one.subject: one.said
            for one in standing
            if one and one.said.status in LIMITS and one.said.status in statuses
            if had is None or one.subject in had or (afresh and one.is_imported)
        }

    def enter(self, day: str, version: Version, lifted: Version, *, whole: bool) -> None:
        for subject, said in version.items():
            self._state(subject, day, said, whole).is_stated = True
        example = next(iter(version.values()))
        for subject, said in lifted.items():
            self._state(subject, day, _lifted(said, example), whole)
        self._members.pop(day, None)

    def repeat(self, version: Version) -> None:
        """An undated list that says what it said last time is no news, whatever has come since."""
        for subject, said in version.items():
            same = [event for event in self.events[subject] if is_same(event.said, said)]
            event = same[-1] if same else self._state(subject, ALWAYS, said, False)
            event.said, event.is_stated = said, True

    def follow_on(self, first: str, example: LegalityRecord) -> None:
        """The stored lists that are later than `first` must still hold, and may now turn out to be whole."""
        for day in sorted(day for day in self._members if day > first):
            version = {one: replace(said, place=example.place) for one, said in self._members[day].items()}
            own = {said.status for said in version.values()}
            statuses = own.intersection(LIMITS) if OF_ONE_STATUS in self.traits[day] else LIMITS
            limited = {
                one: said for one, said in self.limited(day, before=True).items() if said.status in statuses
            }
            is_judged = not self.is_whole[day] and ANNOUNCEMENT not in self.traits[day]
            turns_whole = is_judged and 2 * restated(version, limited) >= len(limited) > 0
            whole = self.is_whole[day] or turns_whole
            changed = [
                subject
                for subject, events in self.events.items()
                if any(event.is_touched or (turns_whole and event.is_imported) for event in events)
            ]
            for subject in changed:
                now = self._on(subject, day)
                if subject in version:
                    self._state(subject, day, version[subject], whole, restating=False)
                elif whole and now and now.day < day and now.said.status in statuses:
                    self._state(subject, day, _lifted(now.said, example), whole)

    def withdraw(self, days: Collection[str], subjects: Collection[Subject]) -> None:
        """As if the lists of these days, which bore on `subjects`, had never come."""
        example = next(events[0].said for events in self.events.values())
        for day in days:
            self._members.pop(day, None)
        for subject in subjects:
            events = self.events[subject]
            for event in list(events):
                is_theirs = event.day in days and event.day in event.listed
                event.listed = {day: whole for day, whole in event.listed.items() if day not in days}
                event.is_touched = True
                if is_theirs and event.listed:
                    event.day = min(event.listed)
                elif is_theirs:
                    events.remove(event)
            events.sort(key=lambda event: event.day)
        self.follow_on(min(days), replace(example, announced=None, source_url=""))
        for subject in subjects:
            self.events[subject] = _without_repeats(self.events[subject])

    def _on(self, subject: Subject, day: str, *, before: bool = False) -> Event | None:
        earlier = [
            event for event in self.events[subject] if event.day < day or (event.day == day and not before)
        ]
        return earlier[-1] if earlier else None

    def _state(
        self, subject: Subject, day: str, said: LegalityRecord, whole: bool, restating: bool = True
    ) -> Event:
        events, event = self.events[subject], self._on(subject, day)
        following = events[bisect_right(events, day, key=lambda one: one.day) :][:1]
        if event and is_same(event.said, said):
            if restating and day >= max(event.listed, default=day):
                event.said = said if event.day == day else replace(said, announced=event.said.announced)
        elif event and event.day == day and event.is_imported:
            event.said, event.is_touched = said, True
        elif following and following[0].day in following[0].listed and is_same(following[0].said, said):
            event = following[0]
            event.day, event.said, event.is_touched = day, replace(event.said, announced=said.announced), True
        else:
            event = Event(subject, day, said, is_touched=True)
            insort(events, event, key=lambda one: one.day)
        for other in events:
            other.listed = {one: is_whole for one, is_whole in other.listed.items() if one != day}
        event.listed[day] = whole
        return event


def _without_repeats(events: list[Event]) -> list[Event]:
    """Without the liftings of nothing, and with what a list only restates joined to its first mention."""
    kept: list[Event] = []
    for event in events:
        is_a_lists = event.day in event.listed
        is_lifting = event.said.status == "legal" and not (event.said.label or event.said.reason)
        if is_a_lists and is_lifting and not (kept and kept[-1].said.status in LIMITS):
            continue
        # A stored entry does not say whether its reason is a change to the card, so each is taken for one.
        if is_a_lists and kept and is_same(kept[-1].said, replace(event.said, is_rewording=True)):
            kept[-1].listed |= event.listed
        else:
            kept.append(event)
    return kept


def _lifted(said: LegalityRecord, example: LegalityRecord) -> LegalityRecord:
    return LegalityRecord(
        example.place,
        said.card,
        said.format,
        "legal",
        announced=example.announced,
        source_url=example.source_url,
    )
