"""What a reader may mean by the few letters typed so far."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

from django.db.models import Q
from django.db.models.functions import Length
from pydantic import BaseModel

from assistant.lookups.card_names import cards_called
from assistant.lookups.rules import preview
from assistant.lookups.ruling_questions import RulingQuestions
from assistant.lookups.rulings import rulings_in_force
from assistant.lookups.scope import Scope
from assistant.lookups.terms import terms_in_force
from corpus.folding import fold, name_key
from corpus.stats import written
from corpus.tree import Rule, standing, tree_of

MAX_TYPED = 100
_SHOWN = 8
_OF_A_KIND = 4
_LOOKED_AT = 200  # rulings that have the words


class Suggestion(BaseModel):
    kind: Literal["rule", "card", "term", "ruling"]
    ref: str = ""
    text: str
    detail: str = ""
    image_url: str | None = None
    url: str


def suggest(scope: Scope, typed: str) -> list[Suggestion]:
    """Rules by number, then cards, terms and headings by name, then the questions of rulings."""
    typed = typed.replace("\0", "").strip()
    key = name_key(typed)
    if not key or len(typed) > MAX_TYPED:
        return []
    found = list(islice(_numbered(scope, typed), _SHOWN))
    if len(key) > 1:
        named = [*_cards(scope, key), *_terms(scope, key), *_headings(scope, key)]
        found += sorted(
            named, key=lambda one: (name_key(one.text) != key, not name_key(one.text).startswith(key))
        )
        found += _questions(scope, key)
    return list({one.url: one for one in found}.values())[:_SHOWN]


def _numbered(scope: Scope, typed: str) -> Iterator[Suggestion]:
    """Each book's rule of that number comes before any that merely starts with it."""
    start = fold(typed).lstrip("§ ").removeprefix("rule ")
    trees = [tree_of(edition) for edition in scope.editions if any(map(str.isdigit, typed))]
    exact = [rule for tree in trees if (rule := tree.find(typed))]
    longer = [
        rule for tree in trees for rule in tree.rules if rule.label and rule.ref.lower().startswith(start)
    ]
    for rule in standing(dict.fromkeys([*exact, *sorted(longer, key=lambda rule: len(rule.ref))])):
        yield _rule(scope, rule)


def _headings(scope: Scope, key: str) -> list[Suggestion]:
    rules = [rule for edition in scope.editions for rule in tree_of(edition).rules if rule.title]
    found = [rule for rule in standing(rules) if f" {key}" in f" {name_key(rule.title)}"]
    return [_rule(scope, rule) for rule in sorted(found, key=lambda rule: len(rule.title))[:_OF_A_KIND]]


def _rule(scope: Scope, rule: Rule) -> Suggestion:
    edition = scope.rules.edition_of(rule)
    return Suggestion(
        kind="rule",
        ref=rule.ref if rule.label else "",
        text=rule.title or preview(scope.rules.wording(rule).text),
        detail=edition.book.name if len(scope.editions) > 1 else "",
        url=scope.links.section(edition, rule.ref),
    )


def _starting_a_word(key: str) -> Q:
    return Q(keys__contains=f"\n{key}") | Q(keys__contains=f" {key}")


def _cards(scope: Scope, key: str) -> list[Suggestion]:
    cards = scope.rules.known_cards().filter(_starting_a_word(key))
    best = cards.alias(later=~Q(name_key__startswith=key)).order_by(
        "later", Length("name"), "name_key", "qualifier", "code"
    )
    renamed = [one.card for one in scope.rules.renamed.values() if f" {key}" in f" {name_key(one.name)}"]
    found = [*renamed, *best.defer("imported")[:_OF_A_KIND]] or cards_called(scope, key)
    return [
        Suggestion(
            kind="card",
            text=scope.rules.label(card),
            detail=written(card.type_line),
            image_url=scope.links.card_picture(card),
            url=scope.links.card(card.code),
        )
        for card in found[:_OF_A_KIND]
    ]


def _terms(scope: Scope, key: str) -> list[Suggestion]:
    terms = terms_in_force(scope).filter(_starting_a_word(key)).order_by(Length("name"), "pk")
    return [
        Suggestion(kind="term", text=name, url=scope.links.term(pk))
        for pk, name in terms.values_list("pk", "name")[:_OF_A_KIND]
    ]


def _questions(scope: Scope, key: str) -> list[Suggestion]:
    having = RulingQuestions.of(scope.game.pk).having(key.split()[:12])
    rulings = rulings_in_force(scope).filter(pk__in=having[:_LOOKED_AT])
    return [
        Suggestion(kind="ruling", text=preview(question), url=scope.links.ruling(pk))
        for pk, question in rulings.values_list("pk", "question")[:_OF_A_KIND]
    ]
