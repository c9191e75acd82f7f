"""A card list changes a card's wording from its date. Earlier days keep what they had."""

from collections.abc import Callable
from datetime import date
from typing import Any

from corpus.dates import today
from corpus.models import Card
from importing.merging import Values
from importing.plan import Plan
from importing.tables.parsing.markup import plain_text
from importing.tables.records import CardRecord

WORDING = ("text", "type_line", "extra_text", "stats", "faces")


def reword(
    plan: Plan, card: Card, record: CardRecord, values: Values, merge: Callable[[Values], object]
) -> None:
    """`merge` takes the values that are to be the card's latest."""
    given = record.date or plan.options.effective
    day = (given or today()).isoformat()
    latest = max([card.imported.get("dated", ""), *(one["until"] for one in card.wordings)])
    if record.date and record.date.isoformat() == card.imported.get("dated") and not card.wordings:
        day = today().isoformat()  # The row was changed, and its date was not.
    if day < latest:
        _fill_in(plan, card, date.fromisoformat(day), latest, values)
        merge({name: value for name, value in values.items() if name not in (*WORDING, "name")})
        return
    was = _wording_of(card)
    merge(values)
    if card.pk and card.text != was["text"]:
        plan.reworded_cards.add(card.pk)
    if replaced := _replaced(was, _wording_of(card)):
        _put(plan, card, _with(card.wordings, day, replaced, wins=False))
        plan.put(card, {"imported": card.imported | {"dated": day}})


def _fill_in(plan: Plan, card: Card, day: date, latest: str, values: Values) -> None:
    """An older list, which arrives late, holds from its day until the next wording."""
    then = _wording_of(card.worded_on(day))
    said = then | {name: value for name, value in values.items() if name in WORDING and value}
    if not (changed := _replaced(said, then)):
        return
    until = min([latest, *(one["until"] for one in card.wordings if one["until"] > day.isoformat())])
    wordings = card.wordings
    if any(one["until"] <= until for one in wordings):  # What came before it is known.
        wordings = _with(wordings, day.isoformat(), _replaced(then, said), wins=False)
    _put(plan, card, _with(wordings, until, changed, wins=True))
    plan.tell("card", str(card), "updated", f"wording until {until}", then["text"], said["text"])


def _wording_of(card: Card) -> Values:
    return {name: getattr(card, name) for name in WORDING}


def _replaced(old: Values, new: Values) -> Values:
    """What `old` had where `new` has something else. To fill a gap, or clean up markup, changes nothing."""
    replaced = {name: old[name] for name in ("text", "type_line", "faces") if _differs(old[name], new[name])}
    boxes = dict(new["extra_text"])
    if any(_differs(text, boxes.get(name)) for name, text in old["extra_text"]):
        replaced["extra_text"] = old["extra_text"]
    if stats := {name: one for name, one in old["stats"].items() if _differs(one, new["stats"].get(name))}:
        replaced["stats"] = stats
    return replaced


def _differs(old: Any, new: Any) -> bool:
    if old in ("", [], None) or new is None or old == new:
        return False
    return not (isinstance(old, str) and isinstance(new, str) and plain_text(old) == plain_text(new))


def _with(wordings: list[Values], until: str, values: Values, *, wins: bool) -> list[Values]:
    had: Values = next((one for one in wordings if one["until"] == until), {"until": until})
    first, second = (had, values) if wins else (values, had)
    stats = first.get("stats", {}) | second.get("stats", {})
    others = [one for one in wordings if one is not had]
    return sorted(
        [*others, first | second | ({"stats": stats} if stats else {})], key=lambda one: one["until"]
    )


def _put(plan: Plan, card: Card, wordings: list[Values]) -> None:
    plan.put(card, {"wordings": wordings}, shown=False)
