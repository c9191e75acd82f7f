"""What the language model is given before it has asked for anything."""

from collections.abc import Iterator

from assistant.citations import Citation
from assistant.citations.citing import cite_card, cite_rule, cite_ruling, cite_rulings_on, sources_of
from assistant.lookups.cards import describe_cards
from assistant.lookups.scope import Scope
from assistant.search.retrieval import Outcome
from rulings.models import Ruling

MAX_CARDS = 4
MAX_RULINGS = 4  # on the cards that a question names, and again on the rules found
MAX_CITED_RULES = 3
BEST = 6  # Of the other matches only rules are given, after what bears on these.


def first_sources(scope: Scope, found: Outcome) -> Iterator[Citation]:
    """What a search found, with the cards, rulings and rules that bear on it, the most needed first."""
    named = list(scope.rules.known_cards().filter(pk__in=found.query.cards[:MAX_CARDS]))
    cards = describe_cards(scope, named, max_rulings=MAX_RULINGS) if named else []
    yield from (cite_card(scope, card) for card in cards)
    # Once the question names its cards, others that share their words are beside the point.
    matches = [match for match in found.matches if not (cards and match.kind == "card")]
    best = matches[:BEST]
    for match in best:
        yield from sources_of(scope, match)
    rules = [piece.rule for match in best for piece in match.passage.pieces]
    yield from cite_rulings_on(scope, rules, MAX_RULINGS)
    yield from (cite_ruling(scope, ruling) for card in cards for ruling in card.rulings)
    for match in best:
        if isinstance(match.item, Ruling):
            cited = [scope.rules.locate(one.lineage_id) for one in match.item.citations.all()]
            in_play = [rule for rule in cited if rule and scope.rules.edition_of(rule) in scope.editions]
            yield from (cite_rule(scope, rule) for rule in in_play[:MAX_CITED_RULES])
    for match in matches[BEST:]:
        if match.kind == "section":
            yield from sources_of(scope, match)
