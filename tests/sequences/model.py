"""What readers should see after any sequence of edits. It shares no code with the product.

Each rule, and the one card, has a single word that editions and errata change: that word is its wording.
"""

from dataclasses import dataclass, field
from datetime import date

CARD = "card"
CHAPTER_OF = {"ships": "harbours", "storms": "harbours", "traders": "markets"}


@dataclass
class Edition:
    start: date
    refs: dict[str, str]
    words: dict[str, str]
    deprecated: set[str] = field(default_factory=set)


@dataclass
class Erratum:
    subject: str
    before: str
    after: str
    start: date
    revoked: date = date.max


@dataclass(eq=False)
class Ruling:
    subject: str
    question: str
    answer: str
    start: date | None
    status: str
    replacement: "Ruling | None" = None
    confirmed: set[tuple[str | None, str]] = field(default_factory=set)  # each a wording with an answer

    @property
    def is_published(self):
        return self.status in ("published", "superseded")

    def has_begun(self, day):
        return self.is_published and (self.start or date.min) <= day

    def is_replaced(self, day):
        return bool(self.replacement) and (
            self.replacement.has_begun(day) or self.replacement.is_replaced(day)
        )


@dataclass
class Ban:
    status: str
    start: date


@dataclass
class Model:
    """Each dictionary is by the product's id, in the order of creation, which settles a tie of dates."""

    today: date
    card_word: str
    editions: dict[int, Edition] = field(default_factory=dict)
    errata: dict[int, Erratum] = field(default_factory=dict)
    rulings: dict[int, Ruling] = field(default_factory=dict)
    bans: dict[int, Ban] = field(default_factory=dict)

    def known(self, day, member):
        """Only members know of rulings and errata that are dated ahead."""
        return day if member else min(day, self.today)

    def edition(self, day):
        return _begun(self.editions, day)[-1]

    def wording(self, subject, day, member=True):
        """None for a rule that is deprecated, or whose chapter is."""
        edition = self.edition(day)
        if {subject, CHAPTER_OF.get(subject)} & edition.deprecated:
            return None
        word = self.card_word if subject == CARD else edition.words[subject]
        for erratum in _begun(self.errata, self.known(day, member)):
            if (erratum.subject, erratum.before) == (subject, word) and day < erratum.revoked:
                word = erratum.after
        return word

    def rulings_in_force(self, day, member):
        """Each one's answer, and whether it is flagged."""
        known = self.known(day, member)
        return {
            pk: (one.answer, (self.wording(one.subject, day, member), one.answer) not in one.confirmed)
            for pk, one in self.rulings.items()
            if one.has_begun(known) and not one.is_replaced(known)
        }

    def errata_in_force(self, day, member):
        known = self.known(day, member)
        return {pk for pk, one in self.errata.items() if one.start <= known and day < one.revoked}

    def legality(self, day):
        return _begun(self.bans, day)[-1].status


def _begun(items, day):
    return sorted((item for item in items.values() if item.start <= day), key=lambda item: item.start)
