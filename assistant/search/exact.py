"""What a query names outright. That comes first, whatever the models think of it."""

from collections.abc import Sequence

from assistant.search.matches import Match, Reader
from assistant.search.names import Names
from assistant.search.query import Query
from assistant.search.words import STOP_WORDS
from corpus.folding import name_key
from corpus.models import Edition
from corpus.tree import tree_of
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling

MAX_CITED = 3  # rule numbers within a question
_ASKING = {"define", "definition", "mean", "meaning", "means", "whats"}


def named_rules(typed: str, editions: Sequence[Edition], reader: Reader) -> list[Match]:
    """The rule that the query is the number of, in each book that has one, or else those that it cites."""
    trees = [tree_of(edition) for edition in editions]
    rules = [tree.find(typed) for tree in trees]
    if not any(rules):
        cited = [(tree, found.ref) for tree in trees for found in tree.index.references(typed)[:MAX_CITED]]
        rules = [tree.by_ref[ref] for tree, ref in cited if ref]
    return [match for rule in rules if rule and not rule.deprecated for match in reader.rule(rule, "ref")]


def named_items(typed: str, query: Query, names: Names, reader: Reader) -> list[Match]:
    """A term, a card or its code, a publisher's number or a ruling's own question, also after "what is"."""
    words = name_key(query.corrected).split()
    while words and (words[0] in STOP_WORDS or words[0] in _ASKING):
        del words[0]
    while words and (words[-1] in STOP_WORDS or words[-1] in _ASKING):
        del words[-1]
    items = names.exact.get(name_key(typed)) or names.exact.get(" ".join(words), [])
    return reader.named([*items, *(("card", card) for card in query.cards if query.is_only_cards)], "name")


def errata_on(cards: Sequence[int], rules: RulesInForce) -> list[tuple[str, int]]:
    errata = Erratum.objects.in_force(rules.day, rules.reader).filter(card__in=cards)
    return [("erratum", pk) for pk in errata.values_list("pk", flat=True)] if cards else []


def rulings_on(cards: Sequence[int], rules: RulesInForce) -> list[tuple[str, int]]:
    about = Citation.objects.filter(card__in=cards).values("ruling")
    rulings = Ruling.objects.in_force(rules.day, rules.reader).filter(pk__in=about).by_authority()
    return [("ruling", pk) for pk in rulings.values_list("pk", flat=True)] if cards else []
