"""A ruling's own question, and "rulings for X"."""

from assistant.answers.composing import compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Choice
from assistant.answers.stages.phrasing import (
    MAX_CHOICES,
    cards_named,
    forms,
    matches,
    question_key,
    spellings,
    which_card,
)
from assistant.answers.stages.rule_number import is_number, named_book, which_book
from assistant.citations.citing import CHANGED_SINCE, cite_rule, cite_ruling
from assistant.lookups.paging import Listing, Window
from assistant.lookups.rulings import Ruling, describe_rulings, list_rulings, rulings_in_force
from assistant.lookups.scope import Scope
from assistant.search.catalogue import Catalogue
from corpus.errors import Ambiguous, NotFound
from corpus.folding import name_key

MAX_LISTED = 12
MAX_RULES = 3

_RULINGS = r"(?:official )?(?:rulings?|faqs?)"
_FORMS = forms(
    rf"(?:(?:what are|are there|is there|show me|show|list|give me) )?(?:(?:the|any|all|an?) )*{_RULINGS}"
    r"(?: for| on| about| of|:)? (?P<x>.+)",
    rf"what {_RULINGS} (?:are there|exist) (?:for|on|about) (?P<x>.+)",
    rf"does (?P<x>.+) have (?:any )?{_RULINGS}",
    rf"(?P<x>.+?)(?:'s)? {_RULINGS}",
)


def own_question(inquiry: Inquiry) -> Answer | None:
    """Only the very same words: a ruling that resembles the question is evidence, and no more."""
    scope, key = inquiry.scope, question_key(inquiry.question)
    ids = Catalogue.of(scope.game.pk).rulings_keyed(name_key(inquiry.question))
    rows = [
        row
        for row in (rulings_in_force(scope).filter(pk__in=ids) if ids else ())
        if question_key(row.question) == key
    ]
    rows = [row for row in rows if row.pk not in inquiry.without_rulings]
    found = [ruling for ruling in describe_rulings(scope, rows) if _applies(scope, ruling)]
    if not found:
        return None
    first, citations = found[0], [cite_ruling(scope, ruling) for ruling in found[:MAX_LISTED]]
    # "Does this card's effect stack?" may be asked of many cards, with a different answer for each.
    if any(other.cards != first.cards and other.answer != first.answer for other in found):
        names = list(dict.fromkeys(name for ruling in found for name in ruling.cards))[:MAX_CHOICES]
        choices = [
            Choice(field="card", value=name, label=name, question=f"Rulings for {name}") for name in names
        ]
        lead = f"That depends on the {scope.game.piece_name}. Which do you mean?"
        return compose("closest", lead, citations, choices=choices)
    cited = [
        scope.rules.locate(one.lineage_id)
        for one in next(r for r in rows if r.pk == first.id).citations.all()
    ]
    citations += [cite_rule(scope, rule) for rule in dict.fromkeys(cited) if rule and rule.text][:MAX_RULES]
    if first.needs_review:
        lead = "A ruling asks just this, but it may be out of date. Read it beside the text in force."
        return compose("closest", lead, citations, notice=CHANGED_SINCE)
    return compose("answered", "", citations)


def listed(inquiry: Inquiry) -> Answer | None:
    """The rulings on a card, a rule or a topic."""
    window = Window(0, MAX_LISTED)
    for match in matches(_FORMS, inquiry.phrase):
        cards = cards_named(inquiry, match["x"])
        if len(cards) > 1:
            return which_card(inquiry, match["x"], cards)
        scope, typed = named_book(inquiry.scope, match["x"])
        if cards:
            return _listing(
                scope, scope.rules.label(cards[0]), list_rulings(scope, card=cards[0].code, window=window)
            )
        if is_number(scope, typed):
            try:
                return _listing(scope, typed, list_rulings(scope, section=typed, window=window))
            except Ambiguous:
                return which_book(scope, typed, "Rulings for {}")
            except NotFound as missing:
                return compose("not_covered", str(missing))
        for topic in filter(None, spellings(match["x"])):
            if (found := list_rulings(inquiry.scope, topic=topic, window=window)).count:
                return _listing(inquiry.scope, topic, found)
    return None


def _listing(scope: Scope, subject: str, found: Listing[Ruling]) -> Answer:
    if not found.count:
        return compose("not_covered", f"There are no rulings on {subject}.")
    lead = (
        f"There are {found.count} rulings on {subject}"
        if found.count > 1
        else f"There is one ruling on {subject}"
    )
    lead += f". These are the first {MAX_LISTED}." if found.count > MAX_LISTED else "."
    return compose("answered", lead, [cite_ruling(scope, ruling) for ruling in found.results])


def _applies(scope: Scope, ruling: Ruling) -> bool:
    """False if it rests only on books that are not in play."""
    books = {cite.book for cite in ruling.cites if cite.book}
    return not books or any(edition.book.slug in books for edition in scope.editions)
