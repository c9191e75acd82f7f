"""Planning bans, restrictions and their lifting."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, replace

from django.utils.text import slugify

from corpus.dates import today
from corpus.folding import name_key
from corpus.models import Card, Format, Legality
from importing.merging import as_json
from importing.tables.planning.batch import Batch, Target, last_imported
from importing.tables.planning.card_finder import CardFinder, FoundCard
from importing.tables.planning.pairing import Pairing
from importing.tables.planning.waiting import remembered
from importing.tables.records import CardRef, LegalityRecord

_COLUMNS = {"announced_date": "announced", "reason": "reason", "source_url": "url"}


@dataclass(frozen=True, slots=True)
class _Known:
    list: str
    key: str
    subject: tuple[str, str]  # the format's slug, and the card's id or "?" and the name that stands for it
    status: str
    date: str | None


@dataclass(frozen=True, slots=True)
class _Row:
    record: LegalityRecord
    format: Format
    card: Card | None
    name: str  # where there is no card


def plan_legality(target: Target) -> None:
    cards = target.cards
    stored = list(Legality.objects.filter(game=target.game).select_related("format").order_by("pk"))
    for entry in stored:
        entry.card = cards.cards.get(entry.card_id or 0)
    old = [
        _Known(
            entry.imported.get("list", ""),
            entry.key,
            _listed_subject(entry),
            *last_imported(entry, "status", "effective_date").values(),
        )
        for entry in stored
    ]
    rows = _rows(target, cards, old)
    pairing = _pair(list(rows), old, {known for known, row in rows.items() if row.record.snapshot})
    batch = Batch(target, "legality", Legality, stored)
    patch_notes = dict(target.game.patch_notes.values_list("slug", "pk"))
    for position, (known, row) in enumerate(rows.items()):
        record = row.record
        values = {
            "status": record.status,
            "announced_date": record.announced,
            "effective_date": record.date,
            "reason": record.reason,
            "source_url": record.source_url,
        }
        about: dict[str, object] = {"list": known.list, "aim": list(known.subject)}
        about |= {} if row.card else {"card": remembered(record.card)}
        if position in pairing.pairs:
            entry, base = stored[pairing.pairs[position]], old[pairing.pairs[position]].subject
            skip = target.unsaid(record.place, _COLUMNS, values)
            skip |= {name for name in _COLUMNS if record.snapshot and not values[name]}
            now = _subject(entry.format, entry.card, entry.card_name)
            links = {"card_id": row.card, "card_name": row.name}
            shown = str(entry.card or entry.card_name), str(row.card or row.name)
            batch.aim(entry, links, known.subject[1], now[1], base[1], shown)
            batch.update(entry, record, values, about, skip)
        else:
            entry = Legality(
                game=target.game, key=record.key, format=row.format, card=row.card, card_name=row.name
            )
            entry.patch_note_id = patch_notes.get(record.patch_note)
            # A card list gives an entry for most cards in most formats.
            batch.add(entry, record, values, about, history=not (record.snapshot and target.records.cards))
    formats = {row.format.slug for row in rows.values()}
    restated = {known.subject for known, row in rows.items() if row.record.snapshot}
    batch.finish(
        "legality entries",
        [
            e
            for e, k in zip(stored, old, strict=True)
            if k.subject[0] in formats and k.subject not in restated
        ],
    )


def _subject(play_format: Format, card: Card | None, name: str) -> tuple[str, str]:
    return play_format.slug, card.uid if card else f"?{name_key(name)}"


def _listed_subject(entry: Legality) -> tuple[str, str]:
    """As its file gave it, whatever an editor has made of it. A name may have found its card since."""
    now = _subject(entry.format, entry.card, entry.card_name)
    play_format, card = entry.imported.get("aim", now)
    return play_format, now[1] if card.startswith("?") and entry.card else card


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
            not one.subject[1].startswith("?")
            and other.subject[1].startswith("?")
            and pairing.same_list(one, other)
        ),
        unique=True,
    )
    return pairing


def _rows(target: Target, cards: CardFinder, old: list[_Known]) -> dict[_Known, _Row]:
    """Each entry once, though it be given for every printing."""
    formats = _formats(target)
    standing: dict[tuple[str, str], list[_Known]] = defaultdict(list)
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
            subject = _subject(play_format, found.card, name)
            dated = _dated(record, standing.get(subject, [])) if record.snapshot else record
            known = _Known(
                target.list_of(record.place), record.key, subject, record.status, as_json(dated.date)
            )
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
                found = target.plan.add(Format(game=target.game, name=record.format[:200], slug=slug))
                stored.append(found)
            formats[record.format] = found
    return formats
