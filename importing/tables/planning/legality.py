"""Planning bans, restrictions and their lifting."""

from dataclasses import dataclass

from corpus.models import Legality
from importing.merging import as_json
from importing.tables.planning.batch import Batch, Target, last_imported
from importing.tables.planning.liftings import report_liftings
from importing.tables.planning.list_rows import ListRow, list_rows, listed_subject, subject_of
from importing.tables.planning.pairing import Pairing
from importing.tables.planning.waiting import remembered
from importing.tables.records import Place

_COLUMNS = {"announced_date": "announced", "reason": "reason", "source_url": "url"}


@dataclass(frozen=True, slots=True)
class _Known:
    list: str
    key: str
    subject: tuple[str, str]  # the format's slug, and the card's id or "?" and the name that stands for it
    status: str
    date: str | None


def plan_legality(target: Target) -> None:
    stored = list(Legality.objects.filter(game=target.game).select_related("format").order_by("pk"))
    for entry in stored:
        entry.card = target.cards.cards.get(entry.card_id or 0)
    old = [
        _Known(
            entry.imported.get("list", ""),
            entry.key,
            listed_subject(entry),
            *last_imported(entry, "status", "effective_date").values(),
        )
        for entry in stored
    ]
    rows: dict[_Known, ListRow] = {}  # Each entry once, though it be given for every printing.
    for row in list_rows(target, stored):
        record, subject = row.record, (row.format.slug, row.subject)
        rows.setdefault(
            _Known(target.list_of(record.place), record.key, subject, record.status, as_json(record.date)),
            row,
        )
    pairing = _pair(rows, old, stored)
    batch = Batch(target, "legality", Legality, stored)
    patch_notes = dict(target.game.patch_notes.values_list("slug", "pk"))
    new: list[tuple[Legality, Place]] = []
    for position, (known, row) in enumerate(rows.items()):
        record = row.record
        values = {
            "status": record.status,
            "label": record.label,
            "amount": record.amount,
            "announced_date": record.announced,
            "effective_date": record.date,
            "reason": record.reason,
            "source_url": record.source_url,
        }
        about: dict[str, object] = {"list": known.list, "aim": list(known.subject)}
        about |= {} if row.card else {"card": remembered(record.card)}
        about |= {"listed": row.listed} if row.listed else {}
        about |= {"lists": row.traits} if row.traits else {}
        if position in pairing.pairs:
            entry, base = stored[pairing.pairs[position]], old[pairing.pairs[position]].subject
            was = last_imported(entry, "status", "label", "amount")
            is_restated = all(was[name] == values[name] for name in was)
            skip = target.unsaid(record.place, _COLUMNS, values) if is_restated else set()
            if record.snapshot or (is_restated and len(row.listed or ()) > 1):
                skip |= {name for name in _COLUMNS if not values[name]}
            links = {"card_id": row.card, "card_name": row.name}
            shown = str(entry.card or entry.card_name), str(row.card or row.name)
            batch.aim(entry, links, known.subject[1], subject_of(entry.card, entry.card_name), base[1], shown)
            if row.traits is not None and "lists" in entry.imported:
                about["lists"] = row.traits
            if "status" in batch.update(entry, record, values, about, skip):
                new.append((entry, record.place))
        else:
            entry = Legality(
                game=target.game, key=record.key, format=row.format, card=row.card, card_name=row.name
            )
            entry.patch_note_id = patch_notes.get(record.patch_note)
            # A card list gives an entry for most cards in most formats.
            if batch.add(entry, record, values, about, history=not record.snapshot):
                new.append((entry, record.place))
    report_liftings(target, stored, new)
    # What a list with versions omits is lifted, or was never its to say.
    logged = {row.format.slug for row in rows.values() if row.listed is None}
    restated = {known.subject for known, row in rows.items() if row.record.snapshot}
    expected = zip(stored, old, strict=True)
    batch.finish(
        "legality entries", [e for e, k in expected if k.subject[0] in logged and k.subject not in restated]
    )


def _pair(rows: dict[_Known, ListRow], old: list[_Known], stored: list[Legality]) -> Pairing[_Known]:
    pairing = Pairing(list(rows), old)
    places = {entry.pk: position for position, entry in enumerate(stored)}
    pairing.pairs = {n: places[row.entry.pk] for n, row in enumerate(rows.values()) if row.entry}
    logged = {known for known, row in rows.items() if row.listed is None}
    pairing.by(lambda entry: (entry.subject, entry.status, entry.date))
    pairing.note_reissues()
    pairing.by(
        lambda entry: entry.key and (entry.key, entry.subject[0]),
        lambda one, other: one in logged and (one.subject == other.subject or len(one.key) > 8),
    )
    pairing.by(lambda entry: (entry.subject, entry.date), lambda one, _: one in logged, unique=True)
    pairing.by(
        lambda entry: (entry.subject, entry.status),
        lambda one, other: one in logged and not rows[one].record.snapshot and pairing.same_list(one, other),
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
