"""A card list changes a card's wording from its date. Earlier days keep what they had."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

from corpus.dates import today
from corpus.models import Card, Printing
from importing.merging import Values
from importing.plan import Plan
from importing.tables.parsing.markup import plain_text
from importing.tables.planning.batch import Target
from importing.tables.records import CardRecord, Place

_WORDING = ("text", "type_line", "extra_text", "stats", "faces")
_UNDATED = ""  # among the days on which lists have worded a card, which it keeps in `imported["dated"]`


def reword(
    target: Target, card: Card, record: CardRecord, values: Values, merge: Callable[[Values], object]
) -> None:
    """`merge` takes the values that are to be the card's latest."""
    plan, own = target.plan, card.imported.get("dated", [_UNDATED])
    given = record.date or plan.options.effective
    # A row that has changed while its own date has not tells nothing of when.
    day = (given if given and str(record.date) not in own else today()).isoformat()
    days = {*own, *(one["until"] for one in card.wordings), *target.last_said(record.place, "days")}
    is_known_before = min(own) < day
    if later := min((one for one in days if one > day), default=None):
        changed = _fill_in(plan, card, day, later, values, is_known_before)
        merge({name: value for name, value in values.items() if name not in (*_WORDING, "name")})
    else:
        was, earlier = whole_wording(card), {} if given else _earlier_wordings(card)
        merge(values)
        if card.pk and card.text != was["text"]:
            plan.reworded_cards.add(card.pk)
        if (changed := _replaced(was, whole_wording(card))) and is_known_before:
            _put(plan, card, _with(card.wordings, day, changed, wins=False))
        if changed and (
            ends := [end for end, one in earlier.items() if not _replaced(one, whole_wording(card))]
        ):
            target.notice(
                record.place,
                f"“{card}” goes back, from today, to the wording that it had until {max(ends)}. "
                "If this list is an old one, import it with its date instead.",
            )
    if changed:
        plan.put(card, {"imported": card.imported | {"dated": sorted({*own, day})}})


def release(target: Target, row: Card | Printing, record: CardRecord) -> None:
    """What is new in a list dated ahead waits for that day, or for an earlier one that a list brings."""
    given = target.plan.options.effective
    if not row.pk:
        row.released = max((day for day in (record.date, given) if day and day > today()), default=None)
    elif row.released and given and str(given) not in target.last_said(record.place, "days"):
        target.plan.put(row, {"released": min(given, row.released)})


def remember_days(target: Target) -> None:
    """Those of each list's earlier copies, which vouch for a wording even where they did not change it."""
    given = target.plan.options.effective
    if given and given > today():
        message = f"is dated {given}, so readers will not see what is new in it until then."
        target.notice(Place(target.records.cards[0].place.file), message)
    for place in map(Place, target.records.lists):
        days = [*target.last_said(place, "days"), *[str(given)] * bool(given)]
        if days:
            target.saying(place, "days").update(dict.fromkeys(days, True))


def _fill_in(plan: Plan, card: Card, day: str, until: str, values: Values, is_known_before: bool) -> Values:
    """An older list, which arrives late, holds from its day until the next."""
    then = whole_wording(card.worded_on(date.fromisoformat(day)))
    said = then | {name: value for name, value in values.items() if name in _WORDING and value}
    if changed := _replaced(said, then):
        wordings = (
            _with(card.wordings, day, _replaced(then, said), wins=False) if is_known_before else card.wordings
        )
        _put(plan, card, _with(wordings, until, changed, wins=True))
        plan.tell("card", str(card), "updated", f"wording until {until}", then["text"], said["text"])
    return changed


def _earlier_wordings(card: Card) -> dict[str, Values]:
    """By the day on which each gave way to the next."""
    ends = (one["until"] for one in card.wordings)
    return {end: whole_wording(card.worded_on(date.fromisoformat(end) - timedelta(1))) for end in ends}


def whole_wording(card: Card) -> Values:
    return {name: getattr(card, name) for name in _WORDING}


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
