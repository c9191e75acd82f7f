"""A card with its errata applied, each to the field that it corrects."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from corpus.folding import name_key
from corpus.models import Card
from rulings.errata import Corrected, Fit, correct, occurrences
from rulings.models import Erratum

TEXT, NAME, TYPE = "text", "name", "type"
_SYNONYMS = {"effect": TEXT, "rules text": TEXT, "oracle text": TEXT, "card text": TEXT, "type line": TYPE}
_SYNONYMS |= {"title": NAME, "card name": NAME}


@dataclass(frozen=True)
class CardInForce:
    card: Card
    fields: dict[str, Corrected]  # "text", "name", "type", then its other text boxes and its stats
    hidden: Collection[str] = ()  # the stats and boxes that readers do not see

    @property
    def name(self) -> str:
        return self.fields[NAME].text

    @property
    def label(self) -> str:
        return self.card.label.replace(self.card.name, self.name, 1)

    @property
    def text(self) -> str:
        return self.fields[TEXT].text

    @property
    def type_line(self) -> str:
        return self.fields[TYPE].text

    @property
    def extra_text(self) -> list[tuple[str, str]]:
        return [
            (name, self._value(name, text)) for name, text in self.card.extra_text if name not in self.hidden
        ]

    @property
    def stats(self) -> dict[str, Any]:
        return {
            name: self._value(name, value)
            for name, value in self.card.stats.items()
            if name not in self.hidden
        }

    @property
    def errata(self) -> list[tuple[Erratum, Fit]]:
        found = [outcome for field in self.fields.values() for outcome in field.errata]
        return sorted(found, key=lambda outcome: (outcome[0].effective_date or date.min, outcome[0].pk))

    def _value(self, name: str, stored: Any) -> Any:
        field = self.fields[name]
        if field.text == _as_text(stored) or printed_fields(self.card)[name] != _as_text(stored):
            return stored
        if isinstance(stored, list):
            return field.text.split(", ")
        return int(field.text) if isinstance(stored, int) and field.text.isdecimal() else field.text


def card_in_force(
    card: Card, errata: Sequence[Erratum], day: date, known_day: date = date.max, hidden: Collection[str] = ()
) -> CardInForce:
    """`errata` are all the published ones on the card, in date order."""
    card = card.worded_on(min(day, known_day))
    printed = printed_fields(card)
    on_field: dict[str, list[Erratum]] = {}
    for erratum in errata:
        on_field.setdefault(field_of(erratum, card) or TEXT, []).append(erratum)
    fields = {
        name: correct(text, on_field.get(name, []), day, known_day=known_day, rewind=True)
        for name, text in printed.items()
    }
    return CardInForce(card, fields, hidden)


def printed_fields(card: Card) -> dict[str, str]:
    fields = {TEXT: card.text, NAME: card.name, TYPE: card.type_line}
    for name, value in [*card.extra_text, *card.stats.items()]:
        fields.setdefault(name, _as_text(value))
    return fields


def field_of(erratum: Erratum, card: Card) -> str | None:
    """The field that it names, or else the first that has either wording. None if there is neither."""
    fields = printed_fields(card)
    named = name_key(erratum.field.replace("_", " "))
    for wanted in filter(None, [named, _SYNONYMS.get(named)]):
        for name in fields:
            if name_key(name.replace("_", " ")).removesuffix("s") == wanted.removesuffix("s"):
                return name
    # A stat such as "3" would match by chance, so one is corrected only when the erratum names it.
    boxes = [TEXT, *(name for name, _ in card.extra_text), TYPE]
    if name_key(erratum.before) == card.name_key != "" and not occurrences(erratum.before, card.text):
        return NAME
    for name in fields if named else boxes:
        if occurrences(erratum.before, fields[name]) or occurrences(erratum.after, fields[name]):
            return name
    return None


def other_names(erratum: Erratum, card: Card) -> set[str]:
    """If it renames the card: the new name, or the old one where the card is printed with the new."""
    if field_of(erratum, card) != NAME:
        return set()
    names = {erratum.after} if not erratum.before else set()
    for old, new in ((erratum.before, erratum.after), (erratum.after, erratum.before)):
        spans = occurrences(old, card.name) if old and erratum.before else []
        names.update(card.name[:start] + new + card.name[end:] for start, end in spans[:1])
    return names - {card.name, ""}


def _as_text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else "" if value is None else str(value)
