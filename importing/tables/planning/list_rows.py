"""The entries that ban lists and card lists give, each with its card, its format and its date."""

import datetime
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from django.utils.text import slugify

from corpus.dates import today
from corpus.errors import Conflict, Remedy
from corpus.folding import fingerprint, name_key
from corpus.models import Card, Format, Legality
from corpus.models.legality import LIMITS
from importing.merging import as_json
from importing.tables.planning.batch import Target, last_imported
from importing.tables.planning.card_finder import CardFinder, FoundCard
from importing.tables.planning.liftings import some
from importing.tables.planning.list_versions import (
    ALWAYS,
    ANNOUNCEMENT,
    OF_ONE_STATUS,
    Event,
    Subject,
    Timeline,
    Version,
    are_versions,
    restated,
)
from importing.tables.records import CardRef, LegalityRecord, Place

_SAID = ("status", "label", "amount", "reason", "source_url")


@dataclass(frozen=True, slots=True)
class ListRow:
    record: LegalityRecord
    format: Format
    card: Card | None
    name: str  # where there is no card
    entry: Legality | None = None  # the stored one that it is, where the versions of its list show that
    listed: dict[str, bool] | None = None  # None if it is not of a list with versions
    traits: dict[str, list[str]] | None = None  # of the lists that have it, by their days

    @property
    def subject(self) -> Subject:
        return subject_of(self.card, self.name)


def subject_of(card: Card | None, name: str) -> Subject:
    return card.uid if card else f"?{name_key(name)}"


def listed_subject(entry: Legality) -> tuple[str, Subject]:
    """As its file gave it, whatever an editor has made of it. A name may have found its card since."""
    now = subject_of(entry.card, entry.card_name)
    play_format, card = entry.imported.get("aim", (entry.format.slug, now))
    return play_format, now if card.startswith("?") and entry.card else card


def list_rows(target: Target, stored: Sequence[Legality]) -> list[ListRow]:
    by_format: dict[str, list[ListRow]] = defaultdict(list)
    for row in _found(target):
        by_format[row.format.slug].append(row)
    entries: dict[str, list[Legality]] = defaultdict(list)
    for entry in stored:
        entries[listed_subject(entry)[0]].append(entry)
    target.start_saying("undated lists")
    rows = []
    for slug, own in by_format.items():
        place = own[0].record.place
        events = [event_of(entry, place) for entry in entries[slug]]
        rows += _dated(target, [row for row in own if row.record.snapshot], events)
        if listed := [row for row in own if not row.record.snapshot]:
            rows += _as_versions(target, listed, events)
    return rows


def _found(target: Target) -> list[ListRow]:
    cards, formats = target.cards, _formats(target)
    namesakes: dict[str, set[CardRef]] = defaultdict(set)
    for record in target.records.legality:
        namesakes[record.card.name].add(record.card)
    rows = []
    for record in target.records.legality:
        play_format = formats[record.format]
        record = _in_its_words(target, record, play_format) if record.label else record
        for found in cards.find(record.card):
            name = "" if found.card else _name(record.card, found, namesakes[record.card.name], cards)
            if found.problem and cards.cards:
                target.notice(record.place, f"{found.problem}. The entry was kept under that name.")
            rows.append(ListRow(record, play_format, found.card, name))
    if rows and not cards.cards:
        message = f"the game lists no {target.game.piece_name_plural} yet, so its entries go by name."
        target.notice(rows[0].record.place, message)
    return rows


def _in_its_words(target: Target, record: LegalityRecord, play_format: Format) -> LegalityRecord:
    """The format remembers what each of its own words counts as."""
    if record.label not in play_format.statuses:
        statuses = play_format.statuses | {record.label: record.status}
        target.plan.put(play_format, {"statuses": statuses}, shown=False)
        if record.is_guessed:
            target.notice(
                record.place,
                f"“{record.label}” was taken as {play_format.name}'s own word, and counts as "
                f"{record.status}. An editor can change that under Formats.",
            )
    return replace(record, status=play_format.statuses[record.label])


def event_of(entry: Legality, place: Place) -> Event:
    said = last_imported(entry, *_SAID, "effective_date")
    day = said.pop("effective_date") or ALWAYS
    said["status"] = entry.format.statuses.get(said["label"], said["status"])
    card = CardRef(entry.card.name if entry.card else entry.card_name)
    record = LegalityRecord(place, card, entry.format.name, announced=entry.announced_date, **said)
    return Event(listed_subject(entry)[1], day, record, entry, dict(entry.imported.get("listed", {})))


def _dated(target: Target, rows: list[ListRow], events: list[Event]) -> list[ListRow]:
    """What a card list repeats keeps its date. What it changes holds from its own, or else from today."""
    earlier: dict[Subject, list[Event]] = defaultdict(list)
    for event in events if rows else ():
        earlier[event.subject].append(event)
    dated = []
    for row in rows:
        record, day = row.record, row.record.date
        begun = [event for event in earlier[row.subject] if event.day <= (as_json(day) or "9")]
        standing = max(reversed(begun), key=lambda event: event.day, default=None)
        if standing and standing.said.status == record.status:
            day = _date(standing.day)
        elif standing or (record.status in LIMITS and target.records.lists[record.place.file].is_continued):
            day = day or today()
        dated.append(replace(row, record=replace(record, date=day)))
    return dated


def _as_versions(target: Target, rows: list[ListRow], events: list[Event]) -> list[ListRow]:
    """Rows that are a log of changes stay as they are."""
    days: dict[str, dict[Subject, LegalityRecord]] = defaultdict(dict)
    for row in rows:
        days[as_json(row.record.date) or ALWAYS].setdefault(row.subject, row.record)
    versions, chosen = dict(sorted(days.items())), target.plan.options.whole_list
    if len(versions) > 1 and (
        ALWAYS in versions or not (are_versions(versions.values()) if chosen is None else chosen)
    ):
        return rows
    timeline, example = Timeline(events), rows[0].record
    is_of_one_status = all(row.record.is_of_one_status for row in rows)
    statuses = {row.record.status for row in rows} if is_of_one_status else LIMITS
    on_record = {event.subject for event in events}
    unknown = {row.subject: row.name for row in rows if not row.card and row.subject not in on_record}
    if ALWAYS in versions:
        digest = fingerprint(
            *sorted(f"{one} {said.status} {said.amount}" for one, said in days[ALWAYS].items())
        )
        target.saying(example.place, "undated lists")[rows[0].format.slug] = digest
        if (
            chosen is None
            and target.last_said(example.place, "undated lists").get(rows[0].format.slug) == digest
        ):
            timeline.repeat(versions.pop(ALWAYS))
        elif any(event.said.status in statuses or event.subject in days[ALWAYS] for event in events):
            versions = {today().isoformat(): days[ALWAYS]}
    for day, version in versions.items():
        target.plan.versions.setdefault(rows[0].format.slug, {})[day] = day not in timeline.is_whole
        whole = len(versions) > 1 or (
            _is_whole(timeline, day, version, statuses) if chosen is None else chosen
        )
        lifted = timeline.omitted(day, version, statuses, afresh=bool(chosen)) if whole else {}
        if lifted and chosen is None and target.cards.cards:
            _ask_if_misspelt([unknown[one] for one in version if one in unknown], lifted, example)
        timeline.enter(day, version, lifted, whole=whole)
        is_announcement = chosen is False or example.is_partial or ANNOUNCEMENT in timeline.traits[day]
        traits = {ANNOUNCEMENT: is_announcement and not whole, OF_ONE_STATUS: is_of_one_status}
        timeline.traits[day] = {trait for trait, holds in traits.items() if holds}
    if versions:
        timeline.follow_on(min(versions), example)
    return _rows_of(timeline, rows)


def _ask_if_misspelt(unknown: list[str], lifted: Version, example: LegalityRecord) -> None:
    """A slip in a name would lift the ban that it was meant to restate."""
    if unknown:
        raise Conflict(
            f"{example.place.file} would lift {some([str(said.card) for said in lifted.values()])} in "
            f"{example.format}, but it also names {some([f'“{name}”' for name in unknown])}, which the game "
            "does not have. If that is a slip, correct it and import the list again.",
            code="unclear_list",
            remedies=_either_way(len(lifted)),
        )


def _either_way(omitted: int) -> list[Remedy]:
    return [
        Remedy(f"Take it as the whole list, and lift the {omitted:,} that it omits", {"whole_list": True}),
        Remedy("Take it as an announcement, and lift nothing", {"whole_list": False}),
    ]


def _is_whole(timeline: Timeline, day: str, version: Version, statuses: Collection[str]) -> bool:
    example = next(iter(version.values()))
    if timeline.is_whole.get(day) and example.date and not example.is_partial:
        return True
    if ANNOUNCEMENT in timeline.traits[day] and example.date and not example.is_partial:
        return False
    limited = timeline.limited(day, before=example.date is not None) or timeline.limited(day)
    limited = {subject: said for subject, said in limited.items() if said.status in statuses}
    count, omitted = restated(version, limited), len(limited.keys() - version.keys())
    if day in timeline.is_whole and example.date and not omitted:  # Restating itself proves nothing.
        return timeline.is_whole[day]
    if count and omitted and (2 * count < len(limited) or example.is_partial):
        if day in timeline.is_whole and example.date and not example.is_partial:
            return False
        raise Conflict(
            f"{example.place.file} restates {count:,} of the {len(limited):,} entries in force in "
            f"{example.format}, so it may be the whole new list or only an announcement.",
            code="unclear_list",
            remedies=_either_way(omitted),
        )
    return count > 0


def _rows_of(timeline: Timeline, given: list[ListRow]) -> list[ListRow]:
    known = {row.subject: row for row in given}
    rows = []
    for subject, events in timeline.events.items():
        stored = next((event.entry for event in events if event.entry), None)
        row = known.get(subject) or (stored and replace(given[0], card=stored.card, name=stored.card_name))
        for event in events if row else ():
            was_listed = event.entry.imported.get("listed", {}) if event.entry else {}
            had_traits = event.entry.imported.get("lists", {}) if event.entry else {}
            traits = {day: sorted(timeline.traits[day]) for day in event.listed if timeline.traits[day]}
            if row and (
                event.is_stated or event.is_touched or (event.listed, traits) != (was_listed, had_traits)
            ):
                record = replace(event.said, date=_date(event.day))
                rows.append(
                    ListRow(record, row.format, row.card, row.name, event.entry, event.listed, traits)
                )
    return rows


def _date(day: str) -> datetime.date | None:
    return datetime.date.fromisoformat(day) if day else None


def _name(ref: CardRef, found: FoundCard, namesakes: set[CardRef], cards: CardFinder) -> str:
    """With what tells it from its namesakes, so that lifting the ban on one does not lift it on all."""
    if not ref.name or not ref.key or cards.namesakes(ref.name):
        return found.cited_as[:300]
    if len({other.key for other in namesakes}) == 1:
        return ref.name[:300]
    shared = set.intersection(*(set(other.stats) for other in namesakes))
    details = [f"{stat} {value}" for stat, value in ref.stats if (stat, value) not in shared]
    return f"{ref.name} ({details[0] if details else ref.key})"[:300]


def _formats(target: Target) -> dict[str, Format]:
    stored = list(target.game.formats.all())
    formats: dict[str, Format] = {}
    for record in target.records.legality:
        if record.format not in formats:
            slug = (record.format_slug or slugify(record.format, allow_unicode=True) or "format")[:200]
            same = (
                one for one in stored if one.slug == slug or name_key(one.name) == name_key(record.format)
            )
            if (found := next(same, None)) is None:
                found = target.plan.add(Format(game=target.game, name=record.format[:200], slug=slug))
                stored.append(found)
            formats[record.format] = found
    return formats
