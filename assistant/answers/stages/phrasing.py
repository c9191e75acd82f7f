"""Recognising the few forms of question that have an exact answer."""

import re
from collections.abc import Sequence

from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Choice
from assistant.lookups.card_names import cards_called
from corpus.folding import fold, name_key
from corpus.models import Card

MAX_CHOICES = 12
LONGEST_NAME = 12  # words

_ARTICLE = re.compile(r"^(?:the|an?) ", re.I)
_PRONOUNS = {"it", "this", "that", "this one", "that one", "this card", "that card"}


def forms(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(rf"(?:please |and )?(?:{pattern})(?:,? please)?", re.I) for pattern in patterns]


def matches(patterns: Sequence[re.Pattern[str]], phrase: str) -> list[re.Match[str]]:
    return [match for pattern in patterns if (match := pattern.fullmatch(phrase))]


def spellings(subject: str) -> list[str]:
    """As typed, and then without an article, which may or may not be part of a name."""
    return list(dict.fromkeys(one.strip("\"'[]<>* ") for one in (subject, _ARTICLE.sub("", subject))))


def question_key(question: str) -> str:
    """Without case, spacing, accents, apostrophes and final punctuation. "+1" and "-1" still differ."""
    return fold(question).replace("'", "").replace(" ", "").rstrip("?!.。")


def cards_named(inquiry: Inquiry, subject: str) -> list[Card]:
    """By a name, nickname or id, or by the short form before a name's comma. "It" is the last one named."""
    game = inquiry.scope.game
    if subject.lower() in _PRONOUNS:
        return _last_named(inquiry)
    if len(subject.split()) > LONGEST_NAME:
        return []
    for name in filter(None, spellings(subject)):
        bare = re.sub(rf"^{re.escape(game.piece_name)} | {re.escape(game.piece_name)}$", "", name, flags=re.I)
        found = cards_called(inquiry.scope, name) or (
            cards_called(inquiry.scope, bare) if bare != name else []
        )
        longer = inquiry.scope.rules.known_cards().filter(name_key__startswith=f"{name_key(name)} ")
        if found := found or [one for one in longer if name_key(one.name.split(",")[0]) == name_key(name)]:
            return found
    return []


def which_card(inquiry: Inquiry, subject: str, cards: Sequence[Card]) -> Answer:
    choices = []
    for card in cards[:MAX_CHOICES]:
        label = inquiry.scope.rules.label(card)
        question = inquiry.phrase.replace(subject, label, 1)
        choices.append(Choice(field="card", value=card.code, label=label, question=question))
    lead = f"{len(cards)} {inquiry.scope.game.piece_name_plural} go by that name. Which do you mean?"
    return compose("closest", lead, choices=choices)


def _last_named(inquiry: Inquiry) -> list[Card]:
    cards = inquiry.scope.rules.known_cards()
    for turn in reversed(inquiry.history):
        asked = f" {name_key(turn.question)} "
        named = [key for key in cards.values_list("name_key", flat=True) if f" {key} " in asked]
        whole = [
            key for key in named if not any(key != other and f" {key} " in f" {other} " for other in named)
        ]
        if whole:
            return list(cards.filter(name_key__in=whole))
    return []
