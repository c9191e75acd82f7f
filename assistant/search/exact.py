"""What a query names outright. That comes first, whatever the models think of it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from assistant.search.matches import Match, Reader
from assistant.search.names import Names
from assistant.search.query import Query
from corpus.folding import name_key
from corpus.models import Edition
from corpus.tree import tree_of
from rulings.in_force import RulesInForce
from rulings.models import Citation, Erratum, Ruling

MAX_CITED = 3  # rule numbers within a question
MAX_RULES = 500
MAX_ATTACHED = 50
_ASKING = {"define", "definition", "mean", "meaning", "means", "whats"}


def named_rules(typed: str, editions: Sequence[Edition], rules: RulesInForce, reader: Reader) -> list[Match]:
    """The rule that the query is the number of, in each book that has one, and then what bears on it."""
    named = [rule for edition in editions if (rule := tree_of(edition).find(typed)) and not rule.deprecated]
    if not named:
        return []
    found = [reader.rule(rule, "ref") for rule in named]
    lineages = [member.lineage_id for rule in named for member in rule.walk()][:MAX_RULES]
    errata = Erratum.objects.in_force(rules.day, rules.reader).filter(lineage__in=lineages)
    rulings = Ruling.objects.in_force(rules.day, rules.reader).citing(lineages).by_authority()
    attached = reader.named([*_items("erratum", errata), *_items("ruling", rulings)], "ref")
    openings = [match for matches in found for match in matches[:1]]
    return [*openings, *attached, *(match for matches in found for match in matches[1:])]


def cited_rules(typed: str, editions: Sequence[Edition], reader: Reader) -> list[Match]:
    """The rules whose numbers stand within a question."""
    trees = [tree_of(edition) for edition in editions] if any(map(str.isdigit, typed)) else []
    cited = [tree.by_ref[found.ref] for tree in trees for found in tree.index.references(typed) if found.ref]
    return [
        match for rule in cited[:MAX_CITED] if not rule.deprecated for match in reader.rule(rule, "ref")[:1]
    ]


def named_items(typed: str, query: Query, names: Names, reader: Reader) -> list[Match]:
    """A term, a card or its code, a publisher's number or a ruling's own question, also after "what is"."""
    words, ignored = name_key(query.corrected).split(), names.languages.stop_words | _ASKING
    while words and words[0] in ignored:
        del words[0]
    while words and words[-1] in ignored:
        del words[-1]
    items = names.exact(name_key(typed)) or names.exact(" ".join(words))
    return reader.named([*items, *(("card", card) for card in query.cards if query.is_only_cards)], "name")


def errata_on(cards: Sequence[int], rules: RulesInForce) -> list[tuple[str, int]]:
    if not cards:
        return []
    return _items("erratum", Erratum.objects.in_force(rules.day, rules.reader).filter(card__in=cards))


def rulings_on(cards: Sequence[int], rules: RulesInForce) -> list[tuple[str, int]]:
    if not cards:
        return []
    about = Citation.objects.filter(card__in=cards).values("ruling")
    return _items(
        "ruling", Ruling.objects.in_force(rules.day, rules.reader).filter(pk__in=about).by_authority()
    )


def _items(kind: str, rows: QuerySet[Any]) -> list[tuple[str, int]]:
    return [(kind, pk) for pk in rows.values_list("pk", flat=True)[:MAX_ATTACHED]]
