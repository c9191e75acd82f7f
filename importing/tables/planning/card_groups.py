"""Which rows of a card list are printings of one card."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from corpus.folding import fold, name_key
from corpus.models import Card
from importing.merging import Values
from importing.tables.planning.batch import Target
from importing.tables.records import CardRecord, PrintingRecord
from rulings.card_text import card_in_force
from rulings.models import Erratum

_REMINDER = re.compile(r"\([^()]{25,}\)")


@dataclass(frozen=True)
class Face:
    """What a card does, once its errata are applied: the same on every printing."""

    name: str
    type_line: str
    text: str
    stats: tuple[tuple[str, str], ...]

    def stats_agree(self, other: "Face") -> bool:
        """As far as both tell: two lists seldom have the same columns."""
        mine = dict(self.stats)
        types = self.type_line == other.type_line or not (self.type_line and other.type_line)
        return types and all(mine.get(name, value) == value for name, value in other.stats)


class Faces:
    def __init__(self, target: Target) -> None:
        self._errata: dict[str, list[Erratum]] = defaultdict(list)
        for erratum in target.game.errata.exclude(card=None).select_related("card"):
            self._errata[erratum.card.name_key if erratum.card else ""].append(erratum)
        names = {card.key: card.name for card in target.records.cards if card.key}
        for record in target.records.errata:
            if record.card:
                erratum = Erratum(before=record.before, after=record.after, field=record.card_field)
                self._errata[name_key(names.get(record.card.key, record.card.name))].append(erratum)

    def of(self, values: Values) -> Face:
        name, type_line, text, stats = values["name"], values["type_line"], values["text"], values["stats"]
        if errata := self._errata.get(name_key(name)):
            card = card_in_force(
                Card(name=name, type_line=type_line, text=text, stats=stats), errata, datetime.date.max
            )
            type_line, text, stats = card.type_line, card.text, card.stats
        shown = tuple(sorted((stat, fold(str(value))) for stat, value in stats.items()))
        return Face(name_key(name), name_key(type_line), gist(text), shown)


def gist(text: str) -> str:
    """Without the reminders in brackets, which printings add and drop."""
    return re.sub(r"[\s.,*]+", "", fold(_REMINDER.sub("", text)))


def card_values(record: CardRecord) -> Values:
    return {
        "name": record.name,
        "type_line": record.type_line,
        "text": record.text,
        "extra_text": [[name, text] for name, text in record.texts.items()],
        "stats": record.stats | ({"tags": record.tags} if record.tags else {}),
        "faces": record.faces,
        "aliases": list(dict.fromkeys(record.aliases)),
    }


def collapse(target: Target, records: Sequence[CardRecord], faces: Faces) -> list[CardRecord]:
    """One record for each card, worded as its first printing."""
    cards: list[CardRecord] = []
    by_key: dict[tuple[str, str], CardRecord] = {}
    by_face: dict[Face, CardRecord] = {}
    names: dict[str, CardRecord] = {}
    for record in records:
        face = faces.of(card_values(record))
        first = by_key.get((record.key, face.name)) if record.key else None
        if first and record.text and first.text and face.text != faces.of(card_values(first)).text:
            target.notice(
                record.place,
                f"“{record.name}” is worded differently from {first.place}, whose text was taken.",
            )
        if first is None and not record.distinct:
            first = by_face.get(face)
        if first is None:
            first = replace(record, printings=[], aliases=[], texts=dict(record.texts))
            cards.append(first)
            other = names.setdefault(record.key, first)
            if record.key and other is not first and other.place.file == record.place.file:
                target.notice(record.place, f"“{record.name}” has the id of “{other.name}”. Both were kept.")
        by_key.setdefault((record.key, face.name), first)
        by_face.setdefault(face, first)
        first.text, first.type_line = first.text or record.text, first.type_line or record.type_line
        first.stats = first.stats or record.stats
        first.aliases += record.aliases
        first.printings += record.printings
        if record.key != first.key and record.key not in {
            "",
            *(printing.code for printing in record.printings),
        }:
            first.printings.append(PrintingRecord(record.key))
    return cards
