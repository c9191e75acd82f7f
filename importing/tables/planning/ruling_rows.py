"""Rulings with their cards and rules found, each once however many cards it is listed under."""

from dataclasses import dataclass, field, replace

from corpus.dates import today
from corpus.folding import fold
from importing.tables.planning.batch import Target
from importing.tables.planning.card_finder import CardFinder, FoundCard
from importing.tables.planning.rule_finder import FoundRule
from importing.tables.records import Notice, RulingRecord
from rulings.formatting import Phrase
from rulings.spreadsheets import exported_uid

_KEPT = "It was kept as written, and will be tried again."


@dataclass
class RulingRow:
    record: RulingRecord
    cards: dict[str, FoundCard] = field(default_factory=dict)  # by token
    rules: dict[str, FoundRule] = field(default_factory=dict)
    tokens: dict[str, list[str]] = field(default_factory=dict)  # of both, by the list that gives them

    # By token, why a card or rule was not found. That is news only if the ruling does not have it already.
    problems: dict[str, Notice] = field(default_factory=dict)

    def add(
        self, listed_in: str, record: RulingRecord, cards: list[FoundCard], rules: list[FoundRule]
    ) -> None:
        self.record = _combined(self.record, record)
        named = {card_token(found): found for found in cards}
        numbered = {
            rule_token(found.book.slug if found.book else "", found.cited_as): found for found in rules
        }
        tokens = self.tokens.setdefault(listed_in, [])
        tokens += [token for token in (*named, *numbered) if token not in tokens]
        self.cards |= named
        self.rules |= numbered
        remarks = {token: found.problem for token, found in named.items() if not found.card}
        remarks |= {token: found.remark for token, found in numbered.items() if not found.rule}
        self.problems |= {
            token: Notice(record.place, f"{remark}. {_KEPT}") for token, remark in remarks.items()
        }


def card_token(found: FoundCard) -> str:
    """Tokens record what a file cited, so that the next import can tell its changes from an editor's."""
    return f"card:{found.card.code}" if found.card else f"card?{found.cited_as[:300]}"


def rule_token(book: str, cited_as: str) -> str:
    return f"rule:{book}:{cited_as[:300]}"


def ruling_rows(target: Target, records: list[RulingRecord]) -> list[RulingRow]:
    cards, rules = target.cards, target.rules
    rows: dict[tuple[str, ...], RulingRow] = {}
    for record in records:
        place = record.place
        found_cards = [found for ref in record.cards for found in cards.find(ref)]
        found_cards = found_cards or _under_heading(target, record, cards)
        found_rules = [found for ref in record.rules for found in rules.find(ref, record.date)]
        target.notices += [
            Notice(place, f"{found.remark}.") for found in found_rules if found.rule and found.remark
        ]
        if record.date and record.date > today() and record.date != target.plan.options.effective:
            target.notice(place, f"is dated {record.date}, so readers will not see it until then.")

        # "Does it stack? No." under two topics is two rulings, and so is one text under two numbers.
        # Two exported rows are two rulings, however alike.
        identity = (
            exported_uid(record.key),
            record.question,
            record.answer,
            record.number,
            "" if found_cards else record.topic,
        )
        row = rows.setdefault(tuple(map(fold, identity)), RulingRow(record))
        row.add(target.list_of(place), record, found_cards, found_rules)
    return list(rows.values())


def _under_heading(target: Target, record: RulingRecord, cards: CardFinder) -> list[FoundCard]:
    for heading in record.headings:
        if card := cards.under_heading(heading):
            return [FoundCard(card, card.name)]
        if len(namesakes := cards.namesakes(heading)) > 1:
            plural = target.game.piece_name_plural
            target.notice(
                record.place, f"{len(namesakes)} {plural} are called “{heading}”, so it was attached to none."
            )
            break
    return []


def _has(record: RulingRecord, phrase: Phrase) -> bool:
    return any(phrase | {"address": own["address"]} == own for own in record.formatting)


def _combined(first: RulingRecord, repeat: RulingRecord) -> RulingRecord:
    """It dates from its first mention, and is official if any of its rows is."""
    return replace(
        first,
        official=first.official or repeat.official,
        date=min(filter(None, [first.date, repeat.date]), default=None),
        formatting=first.formatting + [one for one in repeat.formatting if not _has(first, one)],
        topic=first.topic or repeat.topic,
        source_name=first.source_name or repeat.source_name,
        source_url=first.source_url or repeat.source_url,
    )
