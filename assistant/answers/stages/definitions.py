"""What a term means, and what a card says."""

import re

from django.db.models import Q

from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer
from assistant.answers.stages.phrasing import cards_named, forms, matches, spellings, which_card
from assistant.citations import Citation
from assistant.citations.citing import cite_card, cite_ruling, cite_term, cite_whole
from assistant.lookups.card_names import cards_like
from assistant.lookups.cards import describe_cards
from assistant.lookups.scope import Scope
from assistant.lookups.terms import Term, find_terms, terms_in_force
from assistant.search.words import words_of
from corpus.folding import name_key
from corpus.models import Card
from corpus.tree import Rule, standing, tree_of
from rulings.glossary import GlossaryChecker

MAX_RULINGS = 3
OUTDATED = "The glossary has this term, but an erratum has changed the rule that it repeats. Go by the rule."

_AN_AMOUNT = re.compile(r"\b(?:minimum|maximum|size|limit|total|length|number)\b", re.I)
_ASKS_FOR_MEANING = re.compile(r"\b(?:mean|meant|meaning|define|definition)\b", re.I)

_FORMS = forms(
    r"what (?:does|do) (?:the (?:term|word|keyword) )?(?P<x>.+?) (?:mean|do|say)",
    r"(?:what is|what'?s|what are) (?:meant by |the (?:meaning|definition|text) of )?(?P<x>.+)",
    r"(?:define|explain|show me|show|definition of|meaning of|text of):? (?P<x>.+)",
    r"how (?:does|do) (?P<x>.+) work",
    r"(?P<x>.+?)(?: (?:definition|meaning|keyword|text|errata))?",
)


def term(inquiry: Inquiry) -> Answer | None:
    scope = inquiry.scope
    for match in matches(_FORMS, inquiry.phrase):
        for name in filter(None, dict.fromkeys([*spellings(match["x"]), match["x"].removesuffix("s")])):
            if terms_in_force(scope).named(name).exists():
                terms = find_terms(scope, name)
                citations = [one for found in terms for one in _cite_definition(scope, found)]
                if any(found.needs_review for found in terms):
                    return compose("closest", OUTDATED, _corrected_first(scope, terms, citations))
                if not citations or _leaves_the_amount_open(inquiry, name, citations):
                    return None
                return compose("answered", "", citations)
    return None


def card(inquiry: Inquiry) -> Answer | None:
    scope = inquiry.scope
    for match in matches(_FORMS, inquiry.phrase):
        cards = cards_named(inquiry, match["x"]) or _partly_named(scope, match)
        # A card may be named after something that the rules have a heading for.
        if not cards or any(scope.rules.find(name) for name in filter(None, spellings(match["x"]))):
            continue
        if len(cards) > 1:
            return which_card(inquiry, match["x"], cards)
        [found] = describe_cards(scope, cards, max_rulings=MAX_RULINGS)
        rulings = [cite_ruling(scope, ruling) for ruling in found.rulings]
        return compose("answered", "", [cite_card(scope, found), *filter(inquiry.may_use, rulings)])
    return None


def _partly_named(scope: Scope, match: re.Match[str]) -> list[Card]:
    """The one card with these words in its name, if no rule and no other card has a use for them."""
    name, *unarticled = spellings(match["x"])
    is_of_a_thing = " " in name or re.search(r" (?:do|say)$", match[0], re.I)
    cards = cards_like(scope, name) if is_of_a_thing and not unarticled else []
    key = f" {name_key(name)} "
    if len(cards) != 1 or key not in f" {name_key(scope.rules.label(cards[0]))} ":
        return []
    rules = (rule for edition in scope.editions for rule in tree_of(edition).rules)
    if any(name.lower() in f"{rule.title} {rule.printed}".lower() for rule in rules):
        return []
    uses = scope.game.cards.filter(Q(text__icontains=name) | Q(type_line__icontains=name))
    return [] if uses.exclude(pk=cards[0].pk).exists() else cards


def _cite_definition(scope: Scope, found: Term) -> list[Citation]:
    """The entry, and its defining rule where that says more."""
    entry = cite_term(scope, found)
    rules = [cite_whole(scope, rule)[0] for rule in _defining(scope, found)]
    if rules and entry.quote in rules[0].quote:
        is_all_of_it = len(rules[0].quote) == len(entry.quote)
        return [entry.model_copy(update={"refs": rules[0].refs})] if is_all_of_it else rules
    return [one for one in [entry, *rules] if one.quote]


def _defining(scope: Scope, found: Term) -> list[Rule]:
    """Of several rules that an entry points at, the one that has its name."""
    for edition in scope.editions:
        if found.rule and edition.book.slug == found.rule.book:
            tree = tree_of(edition)
            cited = [tree.by_ref[one.ref] for one in tree.index.references(found.definition) if one.ref]
            named = [rule for rule in standing(cited) if name_key(rule.title) == name_key(found.name)]
            return named[:1] or scope.rules.find(found.rule.ref, [edition.book])
    return []


def _leaves_the_amount_open(inquiry: Inquiry, name: str, citations: list[Citation]) -> bool:
    """Whoever asks for a limit wants its figure, and an entry may only say what the limit is of."""
    wants_figure = _AN_AMOUNT.search(name) and not _ASKS_FOR_MEANING.search(inquiry.phrase)
    said = [word for citation in citations for word in words_of(citation.quote)]
    return bool(wants_figure) and not any(map(str.isdigit, said))


def _corrected_first(scope: Scope, terms: list[Term], citations: list[Citation]) -> list[Citation]:
    checker, stored = GlossaryChecker(scope.rules), scope.game.terms.filter(pk__in=[one.id for one in terms])
    rules = dict.fromkeys(doubt.rule for term in stored for doubt in checker.doubts(term))
    corrected = [cite_whole(scope, rule)[0] for rule in rules]
    return [*corrected, *(one for one in citations if one not in corrected)]
