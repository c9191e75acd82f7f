"""Short fingerprints of what a row says, by which a later file is known to continue the same list."""

from functools import lru_cache
from typing import NamedTuple

from corpus.folding import fingerprint, fold
from importing.merging import Values
from importing.tables.records import (
    CardRecord,
    ErratumRecord,
    Kind,
    LegalityRecord,
    Record,
    RulingRecord,
    TermRecord,
)

_END = 30  # characters at either end of a wording, of which a correction seldom changes both
_TELLING = 12  # characters of an answer that is more than a yes or a no
_LONG_ID = 9  # characters: a shorter id may be no more than the row's place in its list


class Wording(NamedTuple):
    kind: Kind
    heading: str
    body: str
    subject: str = ""  # the cards or rules that it is about
    key: str = ""
    entry: "Wording | None" = None  # that it was cut from, which its list may once have had whole

    @property
    def exact(self) -> str:
        return _mark(self.subject, self.key, self.heading, self.body)

    @property
    def identities(self) -> list[str]:
        """What may stay when the row is corrected, the surest first."""
        marks = [_mark(self.key)] * (len(self.key) >= _LONG_ID)
        if self.heading and self.kind != "legality":
            marks += [_mark(self.subject, self.heading), *[_mark(self.heading)] * (self.kind == "rulings")]
        if self.kind == "rulings" and len(self.body) >= _TELLING:
            marks.append(_mark(self.subject, "", self.body))
        return marks

    @property
    def strong(self) -> str:
        """Two lists that share this have an item in common. One wording on two cards is two items."""
        return _mark(self.key, self.heading) if self.kind == "cards" and self.key else self.exact

    @property
    def weak(self) -> list[str]:
        """Two lists that share one of these may have."""
        if self.kind == "legality":
            return [_mark(self.heading)]
        signs = [self.heading, self.key * (len(self.key) >= _LONG_ID)]
        if self.kind in ("rulings", "errata") and len(self.body) > _END:
            signs += [self.body[:_END], self.body[-_END:]]
        elif self.kind == "cards":  # Any two cards may have the same keyword for their text.
            signs.append(self.body * (len(self.body) > _END))
        elif self.kind != "rulings" or not self.heading:  # Any two questions may have the answer "No."
            signs.append(self.body and f"{self.subject} {self.body}")
        return [_mark(sign) for sign in signs if sign] + (self.entry.weak if self.entry else [])


def wording_of(record: Record) -> Wording:
    if isinstance(record, RulingRecord):
        subject = " ".join([*map(str, record.cards), record.topic])
        entry = wording_of(record.whole) if record.whole else None
        return Wording("rulings", record.question, record.answer, subject, record.key, entry)
    if isinstance(record, ErratumRecord):
        subject = record.rule.text if record.rule else str(record.card or record.unplaced)
        return Wording("errata", record.before, record.after, subject, record.key)
    if isinstance(record, CardRecord):
        return Wording("cards", record.name, record.text, record.key, record.key)
    if isinstance(record, TermRecord):
        return Wording("terms", record.name, record.definition, key=record.key)
    if isinstance(record, LegalityRecord):
        body = f"{record.format} {record.status} {record.date}"
        return Wording("legality", record.card.name or record.card.key, body, str(record.card))
    return Wording("questions", record.question, "", " ".join(rule.text for rule in record.rules))


def stored_wording(kind: Kind, key: str, said: Values) -> Wording:
    """Of an item whose list has no source, as after an export. `said` is what its file last said."""
    heading, body = {
        "rulings": ("question", "answer"),
        "errata": ("before", "after"),
        "cards": ("name", "text"),
        "terms": ("name", "definition"),
        "legality": ("name", "status"),
        "questions": ("text", ""),
    }[kind]
    return Wording(kind, said.get(heading, ""), said.get(body, ""), said.get("topic", ""), key)


def number_mark(number: str) -> str:
    return _mark("number", number)


@lru_cache(maxsize=32)  # Planning a row asks for each of its marks several times.
def _mark(*parts: str) -> str:
    return fingerprint(*map(fold, parts))[:12]
