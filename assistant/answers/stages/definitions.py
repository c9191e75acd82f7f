"""What a term means, and what a card says."""

from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer
from assistant.answers.stages.phrasing import cards_named, forms, matches, spellings, which_card
from assistant.citations import Citation
from assistant.citations.citing import cite_card, cite_ruling, cite_term, cite_whole
from assistant.lookups.cards import describe_cards
from assistant.lookups.scope import Scope
from assistant.lookups.terms import Term, find_terms, terms_in_force
from rulings.glossary import GlossaryChecker

MAX_RULINGS = 3
OUTDATED = "The glossary has this term, but an erratum has changed the rule that it repeats. Go by the rule."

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
                citations = [one for found in terms for one in cite_definition(scope, found)]
                if any(found.needs_review for found in terms):
                    return compose("closest", OUTDATED, _corrected_first(scope, terms, citations))
                return compose("answered", "", citations) if citations else None
    return None


def card(inquiry: Inquiry) -> Answer | None:
    scope = inquiry.scope
    for match in matches(_FORMS, inquiry.phrase):
        cards = cards_named(inquiry, match["x"])
        # A card may be named after something that the rules have a heading for.
        if not cards or any(scope.rules.find(name) for name in filter(None, spellings(match["x"]))):
            continue
        if len(cards) > 1:
            return which_card(inquiry, match["x"], cards)
        [found] = describe_cards(scope, cards, max_rulings=MAX_RULINGS)
        rulings = [cite_ruling(scope, ruling) for ruling in found.rulings]
        return compose("answered", "", [cite_card(scope, found), *filter(inquiry.may_use, rulings)])
    return None


def cite_definition(scope: Scope, found: Term) -> list[Citation]:
    """The entry, and its defining rule where that says more."""
    entry = cite_term(scope, found)
    books = [
        edition.book for edition in scope.editions if found.rule and edition.book.slug == found.rule.book
    ]
    rules = (
        [cite_whole(scope, rule)[0] for rule in scope.rules.find(found.rule.ref, books)] if found.rule else []
    )
    if rules and entry.quote in rules[0].quote:
        return rules if len(rules[0].quote) > len(entry.quote) else [entry]
    return [one for one in [entry, *rules] if one.quote]


def _corrected_first(scope: Scope, terms: list[Term], citations: list[Citation]) -> list[Citation]:
    checker, stored = GlossaryChecker(scope.rules), scope.game.terms.filter(pk__in=[one.id for one in terms])
    rules = dict.fromkeys(doubt.rule for term in stored for doubt in checker.doubts(term))
    corrected = [cite_whole(scope, rule)[0] for rule in rules]
    return [*corrected, *(one for one in citations if one not in corrected)]
