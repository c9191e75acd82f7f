"""Storing bans, restrictions and their lifting."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, replace

from django.utils.text import slugify

from corpus.dates import today
from corpus.folding import name_key
from corpus.models import Card, Format, Legality
from importing.tables.records import CardRef, LegalityRecord
from importing.tables.storing.batch import Batch, Target, as_json, last_imported, list_name
from importing.tables.storing.card_finder import CardFinder, FoundCard
from importing.tables.storing.pairing import Pairing
from importing.tables.storing.waiting import remembered

_COLUMNS = {"announced_date": "announced", "reason": "reason", "source_url": "url"}


@dataclass(frozen=True, slots=True)
class _Known:
    list: str
    key: str
    subject: tuple[int, int | str]  # the format, and the card or the name that stands for it
    status: str
    date: str | None


@dataclass(frozen=True, slots=True)
class _Row:
    record: LegalityRecord
    format: Format
    card: Card | None
    name: str  # where there is no card


def store_legality(target: Target, cards: CardFinder) -> None:
    stored = list(Legality.objects.filter(game=target.game).select_related("format").order_by("pk"))
    old = [
        _Known(
            entry.imported.get("list", ""),
            entry.key,
            (entry.format_id, entry.card_id or name_key(entry.card_name)),
            *last_imported(entry, "status", "effective_date").values(),
        )
        for entry in stored
    ]
    rows = _rows(target, cards, old)
    pairing = _pair(list(rows), old, {known for known, row in rows.items() if row.record.snapshot})
    batch = Batch(target, Legality, "legality entries")
    patch_notes = dict(target.game.patch_notes.values_list("slug", "pk"))
    for position, row in enumerate(rows.values()):
        record = row.record
        values = {
            "status": record.status,
            "announced_date": record.announced,
            "effective_date": record.date,
            "reason": record.reason,
            "source_url": record.source_url,
        }
        about = {"list": list_name(record.place), "card": None if row.card else remembered(record.card)}
        if position in pairing.pairs:
            entry = stored[pairing.pairs[position]]
            skip = target.unsaid(record.place, _COLUMNS, values)
            skip |= {name for name in _COLUMNS if record.snapshot and not values[name]}
            batch.update(
                entry, record.place, values, about if row.card is None else {"list": about["list"]}, skip
            )
            if entry.card_id != (row.card and row.card.pk) or (not row.card and entry.card_name != row.name):
                if entry.card:
                    target.notice(record.place, f"“{entry}” now concerns {row.card or row.name} instead.")
                entry.card, entry.card_name = row.card, row.name
                batch.touch(entry)
        else:
            entry = Legality(
                game=target.game, key=record.key, format=row.format, card=row.card, card_name=row.name
            )
            entry.patch_note_id = patch_notes.get(record.patch_note)
            batch.add(entry, record.place, values, about)
    formats = {row.format.pk for row in rows.values()}
    restated = {known.subject for known, row in rows.items() if row.record.snapshot}
    expected = [
        e for e, k in zip(stored, old, strict=True) if e.format_id in formats and k.subject not in restated
    ]
    batch.report_missing(
        expected, list({row.record.place.file: row.record.place for row in rows.values()}.values())
    )
    # A card list gives an entry for most cards in most formats. An editor's first change records those.
    batch.save(history_of_added=not (restated and target.records.cards))
    batch.announce()


def _pair(new: list[_Known], old: list[_Known], snapshots: set[_Known]) -> Pairing[_Known]:
    pairing = Pairing(new, old)
    pairing.by(lambda entry: (entry.subject, entry.status, entry.date))
    pairing.note_reissues()
    pairing.by(
        lambda entry: entry.key and (entry.key, entry.subject[0]),
        lambda one, other: one.subject == other.subject or len(one.key) > 8,
    )
    pairing.by(lambda entry: (entry.subject, entry.date), unique=True)
    pairing.by(
        lambda entry: (entry.subject, entry.status),
        lambda one, other: one not in snapshots and pairing.same_list(one, other),
        unique=True,
    )
    pairing.by(
        lambda entry: (entry.subject[0], entry.status, entry.date),
        lambda one, other: (
            isinstance(one.subject[1], int)
            and isinstance(other.subject[1], str)
            and pairing.same_list(one, other)
        ),
        unique=True,
    )
    return pairing


def _rows(target: Target, cards: CardFinder, old: list[_Known]) -> dict[_Known, _Row]:
    """Each entry once, though it be given for every printing."""
    formats = _formats(target)
    standing: dict[tuple[int, int | str], list[_Known]] = defaultdict(list)
    for known in old:
        standing[known.subject].append(known)
    namesakes: dict[str, set[CardRef]] = defaultdict(set)
    for record in target.records.legality:
        namesakes[record.card.name].add(record.card)
    rows: dict[_Known, _Row] = {}
    for record in target.records.legality:
        play_format = formats[record.format]
        for found in cards.find(record.card):
            name = "" if found.card else _name(record.card, found, namesakes[record.card.name], cards)
            subject = play_format.pk, found.card.pk if found.card else name_key(name)
            dated = _dated(record, standing.get(subject, [])) if record.snapshot else record
            known = _Known(list_name(record.place), record.key, subject, record.status, as_json(dated.date))
            if found.problem and cards.cards:
                target.notice(record.place, f"{found.problem}. The entry was kept under that name.")
            rows.setdefault(known, _Row(dated, play_format, found.card, name))
    if rows and not cards.cards:
        place = next(iter(rows.values())).record.place
        target.notice(
            place, f"the game lists no {target.game.piece_name_plural} yet, so its entries go by name."
        )
    return rows


def _dated(record: LegalityRecord, earlier: list[_Known]) -> LegalityRecord:
    """A snapshot that brings no news repeats the entry in force."""
    begun = [entry for entry in earlier if (entry.date or "") <= (as_json(record.date) or "9")]
    standing = max(reversed(begun), key=lambda entry: entry.date or "", default=None)
    if standing is None:
        return record
    if standing.status == record.status:
        return replace(record, date=datetime.date.fromisoformat(standing.date) if standing.date else None)
    return replace(record, date=today()) if standing.date and not record.date else record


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
                found = Format.objects.create(game=target.game, name=record.format[:200], slug=slug)
                target.run.journal.created([found])
                stored.append(found)
            formats[record.format] = found
    return formats
