"""From what someone types to a card."""

import re
from collections.abc import Sequence
from datetime import date

from corpus.errors import Ambiguous, Choice, NotFound
from corpus.folding import name_key
from corpus.models import Card, Game
from corpus.namesakes import meant_by
from corpus.naming import near
from corpus.stats import Stats

MOST_CHOICES = 50
_LONGEST_DETAIL = 12  # words
_SHORTEST_PART = 3  # letters


def name_keys(typed: str) -> list[str]:
    """As typed, and with "and" for "&" or the other way round."""
    spellings = typed, typed.replace("&", " and "), re.sub(r"(?i) and ", " & ", typed)
    return list(dict.fromkeys(map(name_key, spellings)))


def matching_cards(game: Game, typed: str, day: date = date.max) -> list[Card]:
    """By its id, its own name, the code of a printing, a nickname or its label, whichever comes first.

    `day` is a reader's `disclosed_day`, here and below.
    """
    typed = typed.replace("\0", "").strip()
    cards, keys = Card.objects.filter(game=game).known_on(day), name_keys(typed)
    # An id such as "Fireball" must not hide the other cards of that name.
    found = [card for card in cards.filter(code=typed) if card.name != typed]
    for key in keys:
        found = found or list(cards.filter(name_key=key))
    return (
        found or list(cards.coded(typed, day)) or list(cards.named(typed)) or _qualified(game, keys[0], day)
    )


def _qualified(game: Game, key: str, day: date) -> list[Card]:
    """ "Long Oar (3)", "Long Oar level 3" or "Long Oar, the Bent"."""
    words = key.split()
    names = [" ".join(words[:end]) for end in range(len(words) - 1, 0, -1)][:_LONGEST_DETAIL]
    cards = list(game.cards.known_on(day).filter(name_key__in=names)) if names else []
    hidden = Stats(game).hidden
    for name in names:
        if found := meant_by([card for card in cards if card.name_key == name], key[len(name) + 1 :], hidden):
            return found
    return []


def partly_matching(game: Game, typed: str, day: date) -> list[Card]:
    """Those with these words in a name or nickname: whole, or failing that as the starts of words."""
    key = name_key(typed.replace("\0", ""))
    if len(key) < _SHORTEST_PART or len(key) > 300:
        return []
    cards = list(game.cards.known_on(day).filter(keys__contains=key).defer("imported"))
    whole = [card for card in cards if re.search(rf"\s{re.escape(key)}s?\s", card.keys)]
    return whole or [card for card in cards if re.search(rf"\s{re.escape(key)}", card.keys)]


def find_card(game: Game, typed: str, day: date = date.max) -> Card:
    """For writes, which must not take a part of a name for the whole."""
    return only_card(game, typed, matching_cards(game, typed, day), day)


def only_card(game: Game, typed: str, found: Sequence[Card], day: date) -> Card:
    if not found:
        suggestions = near(typed, game.cards.known_on(day).values_list("name", flat=True))
        raise NotFound(f"{game.name} has no {game.piece_name} called “{typed[:80]}”.", suggestions)
    if len(found) > 1:
        choices = [Choice("card", card.code, card.label) for card in found[:MOST_CHOICES]]
        verb = "are called" if all(card.name_key in name_keys(typed) for card in found) else "match"
        raise Ambiguous(f"{len(found)} {game.piece_name_plural} {verb} “{typed[:80]}”.", choices)
    return found[0]
