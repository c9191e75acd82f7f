"""The card that a reader means. A part of a name will do, and so will the name that an erratum gave."""

from assistant.lookups.scope import Scope
from corpus.card_names import matching_cards, name_keys, only_card, partly_matching
from corpus.folding import name_key
from corpus.models import Card


def cards_called(scope: Scope, typed: str) -> list[Card]:
    """By a whole name, label or id."""
    keys = name_keys(typed.replace("\0", ""))
    return matching_cards(scope.game, typed, scope.rules.known_day) or [
        one.card
        for one in scope.rules.renamed.values()
        if name_key(one.name) in keys or name_key(one.label) in keys
    ]


def cards_like(scope: Scope, typed: str) -> list[Card]:
    """By a part of a name."""
    key = name_key(typed)
    renamed = [one.card for one in scope.rules.renamed.values() if f" {key} " in f" {name_key(one.name)} "]
    return list(dict.fromkeys([*partly_matching(scope.game, typed, scope.rules.known_day), *renamed]))


def card_meant(scope: Scope, typed: str | Card) -> Card:
    if isinstance(typed, Card):
        return typed
    found = cards_called(scope, typed) or cards_like(scope, typed)
    return only_card(scope.game, typed, found, scope.rules.known_day)
