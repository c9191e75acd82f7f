"""Rows that only point at the card which they reprint, and say what differs."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import TypeAdapter

from corpus.dates import today
from corpus.models import Card
from importing.merging import Values
from importing.plan import recall
from importing.tables.planning.batch import Target
from importing.tables.planning.card_wordings import reword, whole_wording
from importing.tables.records import CardRecord

_WAITING = "waiting reprints"  # in what a source remembers
_RECORD = TypeAdapter(CardRecord)


def plan_reprints(
    target: Target, records: Sequence[CardRecord], by_code: Mapping[str, Card]
) -> list[tuple[Card, CardRecord]]:
    """Each with its card. `by_code` has the game's cards and this import's, by their ids and printings."""
    originals = {record.key: record.original for record in records}
    placed = []
    target.start_saying(_WAITING)
    for record in records:
        card = by_code.get(record.original) or by_code.get(originals.get(record.original, ""))
        if card is None:
            _keep_waiting(target, record)
            continue
        record.name = record.name or card.name
        placed.append((card, record))
        if said := _said(record):
            last = card.imported.get("reprints", {})
            if said != last.get(record.key, {}).get("said") or target.plan.options.overwrite:
                values = _over(whole_wording(card), said)
                reword(target, card, record, values, partial(target.plan.merge, card, base=_base(card)))
                place = last.get(record.key, {}).get("place", len(last))
                reprints = last | {record.key: {"said": said, "place": place}}
                target.plan.put(card, {"imported": card.imported | {"reprints": reprints}})
    return placed


def waiting_reprints(target: Target) -> list[CardRecord]:
    """Those that other lists brought before these cards. Each is taken as a part of its original's list."""
    places = {
        code: record.place
        for record in target.records.cards
        for code in (record.key, *(one.code for one in record.printings))
    }
    own = {one.key for one in target.records.lists.values()}
    here = {record.key for record in target.records.cards}
    others = target.game.sources.filter(kind="cards").exclude(key__in=own).select_related("said")
    waiting = [one for source in others for one in recall(source.said).get(_WAITING, {}).values()]
    waiting = [one for one in waiting if not (one["key"] and one["key"] in here)]
    # One may wait for another that waits.
    places |= {one["key"]: places[one["original"]] for one in waiting if one["original"] in places}
    return [
        replace(_RECORD.validate_python(one), place=places[one["original"]])
        for one in waiting
        if one["original"] in places
    ]


def _keep_waiting(target: Target, record: CardRecord) -> None:
    mark, last = record.key or record.original, target.last_said(record.place, _WAITING)
    day = record.date or target.plan.options.effective or last.get(mark, {}).get("date") or today()
    kept = _RECORD.dump_python(record, mode="json") | {"date": str(day)}
    target.saying(record.place, _WAITING)[mark] = kept
    target.notice(
        record.place,
        f"it reprints {record.original[:40]}, which is not among the {target.game.piece_name_plural}. "
        "It will be added when that one is imported.",
    )


def _said(record: CardRecord) -> Values:
    """A reprint's new flavour text is no new wording."""
    boxes = [[name, text] for name, text in record.texts.items() if "flavo" not in name]
    stats = {name: value for name, value in record.stats.items() if "flavo" not in name}
    said = {"text": record.text, "type_line": record.type_line, "extra_text": boxes, "stats": stats}
    return {name: value for name, value in said.items() if value}


def _over(wording: Values, said: Values) -> Values:
    boxes = dict(wording["extra_text"]) | dict(said.get("extra_text", []))
    whole = {
        "extra_text": [[*box] for box in boxes.items()],
        "stats": wording["stats"] | said.get("stats", {}),
    }
    return wording | said | whole


def _base(card: Card) -> Values:
    """Its wording as the files have had it, so that an editor's is told from theirs."""
    base = {name: card.imported.get(name, value) for name, value in whole_wording(card).items()}
    for reprint in sorted(card.imported.get("reprints", {}).values(), key=lambda one: one["place"]):
        base = _over(base, reprint["said"])
    return base
