"""Rulings with their cards and rules found, each once however many cards it is listed under."""

from dataclasses import dataclass, field, replace

from corpus.folding import fold
from rulings.tables.records import Place, RulingRecord
from rulings.tables.storing.batch import Target, list_name
from rulings.tables.storing.card_finder import CardFinder, FoundCard
from rulings.tables.storing.rule_finder import FoundRule, RuleFinder

_KEPT = "It was kept as written, and will be tried again."
_MOST_UNPLACED = 10


@dataclass
class RulingRow:
    record: RulingRecord
    cards: dict[str, FoundCard] = field(default_factory=dict)  # by token
    rules: dict[str, FoundRule] = field(default_factory=dict)
    tokens: dict[str, list[str]] = field(default_factory=dict)  # of both, by the list that gives them


def card_token(found: FoundCard) -> str:
    """Tokens record what a file cited, so that the next import can tell its changes from an editor's."""
    return f"card:{found.card.code}" if found.card else f"card?{found.cited_as[:300]}"


def rule_token(book: str, cited_as: str) -> str:
    return f"rule:{book}:{cited_as[:300]}"


def ruling_rows(target: Target, cards: CardFinder, rules: RuleFinder) -> list[RulingRow]:
    rows: dict[tuple[object, ...], RulingRow] = {}
    unplaced: dict[str, list[tuple[Place, str]]] = {}  # while the game has no cards, or no rules, at all
    for record in target.records.rulings:
        found_cards = [found for ref in record.cards for found in cards.find(ref)]
        found_rules = [found for ref in record.rules for found in rules.find(ref, record.date)]
        if not record.cards:
            record, found_cards = _under_heading(target, record, cards)
        problems = [(found.problem, target.game.piece_name_plural, cards.cards) for found in found_cards]
        for problem, what, there in problems + [
            (f.remark, "rules", rules.books) for f in found_rules if not f.rule
        ]:
            if problem and there:
                target.notice(record.place, f"{problem}. {_KEPT}")
            elif problem:
                unplaced.setdefault(what, []).append((record.place, problem))
        for found in found_rules:
            if found.rule and found.remark:
                target.notice(record.place, f"{found.remark}.")

        # "Does it stack? No." under two topics is two rulings, and so is one text under two numbers.
        setting = "" if found_cards else fold(record.topic)
        row = rows.setdefault(
            (fold(record.question), fold(record.answer), fold(record.number), setting), RulingRow(record)
        )
        if row.record is not record:
            row.record = _combined(row.record, record)
        tokens = row.tokens.setdefault(list_name(record.place), [])
        named = {card_token(found): found for found in found_cards}
        numbered = {
            rule_token(found.book.slug if found.book else "", found.cited_as): found for found in found_rules
        }
        tokens += [token for token in (*named, *numbered) if token not in tokens]
        row.cards, row.rules = row.cards | named, row.rules | numbered
    for what, cited in unplaced.items():
        for place, problem in cited[:_MOST_UNPLACED]:
            target.notice(place, f"{problem}. {_KEPT}")
        if more := cited[_MOST_UNPLACED:]:
            message = f"the game has no {what} yet. From here on, {len(more):,} more citations wait for them."
            target.notice(more[0][0], message)
    return list(rows.values())


def _under_heading(
    target: Target, record: RulingRecord, cards: CardFinder
) -> tuple[RulingRecord, list[FoundCard]]:
    for heading in record.headings:
        if card := cards.under_heading(heading):
            return record, [FoundCard(card, card.name)]
        if len(namesakes := cards.namesakes(heading)) > 1:
            plural = target.game.piece_name_plural
            target.notice(
                record.place, f"{len(namesakes)} {plural} are called “{heading}”, so it was attached to none."
            )
            break
    return record, []


def _combined(first: RulingRecord, repeat: RulingRecord) -> RulingRecord:
    """It dates from its first mention, and is official if any of its rows is."""
    return replace(
        first,
        official=first.official or repeat.official,
        date=min(filter(None, [first.date, repeat.date]), default=None),
        topic=first.topic or repeat.topic,
        source_name=first.source_name or repeat.source_name,
        source_url=first.source_url or repeat.source_url,
    )
