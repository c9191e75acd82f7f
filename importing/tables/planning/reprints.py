"""Rows that only point at the card which they reprint, and say what differs."""

from collections.abc import Mapping, Sequence
from functools import partial

from corpus.models import Card
from importing.merging import Values
from importing.tables.planning.batch import Target
from importing.tables.planning.card_wordings import WORDING, reword
from importing.tables.records import CardRecord


def plan_reprints(
    target: Target, records: Sequence[CardRecord], by_code: Mapping[str, Card]
) -> list[tuple[Card, CardRecord]]:
    """Each with its card. `by_code` has the game's cards and this import's, by their ids and printings."""
    originals = {record.key: record.original for record in records}
    placed = []
    for record in records:
        card = by_code.get(record.original) or by_code.get(originals.get(record.original, ""))
        if card is None:
            target.notice(
                record.place,
                f"left out, because it reprints {record.original[:40]}, which is not among the "
                f"{target.game.piece_name_plural}. Import that one, and then this file again.",
            )
            continue
        record.name = record.name or card.name
        placed.append((card, record))
        if said := _said(record):
            last = card.imported.get("reprints", {})
            if said != last.get(record.key, {}).get("said") or target.plan.options.overwrite:
                values = _over(_current(card), said)
                reword(target, card, record, values, partial(_merge, target, card, _base(card)))
                place = last.get(record.key, {}).get("place", len(last))
                reprints = last | {record.key: {"said": said, "place": place}}
                target.plan.put(card, {"imported": card.imported | {"reprints": reprints}})
    return placed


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


def _current(card: Card) -> Values:
    return {name: getattr(card, name) for name in WORDING}


def _base(card: Card) -> Values:
    """Its wording as the files have had it, so that an editor's is told from theirs."""
    base = {name: card.imported.get(name, value) for name, value in _current(card).items()}
    for reprint in sorted(card.imported.get("reprints", {}).values(), key=lambda one: one["place"]):
        base = _over(base, reprint["said"])
    return base


def _merge(target: Target, card: Card, base: Values, values: Values) -> None:
    target.plan.merge(card, values, base)
