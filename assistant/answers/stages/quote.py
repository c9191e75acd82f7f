"""With no language model, the best passage is the answer, if it is clearly the best."""

from collections.abc import Generator

from assistant.answers.citing import cite_match, cite_rulings_on
from assistant.answers.composing import NOT_COVERED, compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Event
from assistant.answers.stages.definitions import cite_definition
from assistant.lookups.terms import describe_terms
from corpus.models import Term

MAX_RULINGS = 2

UNSURE = "No passage clearly answers this. These are the nearest."


def answer(inquiry: Inquiry) -> Generator[Event, None, Answer]:
    from assistant.answers.confidence import judge
    from assistant.answers.sentences import mark_deciding

    found = yield from inquiry.search()
    scope = inquiry.scope
    status, chosen = judge(scope, found)
    citations = [cite_match(scope, match) for match in chosen]
    if status == "not_covered":
        return compose(status, NOT_COVERED, citations)
    mark_deciding(found.query.text, citations, chosen)
    if status == "closest":
        return compose(status, UNSURE, citations)
    if isinstance(term := chosen[0].item, Term):  # A glossary often only points at the rule.
        defining = cite_definition(scope, describe_terms(scope, [term])[0])
        citations += [one for one in defining if one.tag not in {other.tag for other in citations}]
    rules = [piece.rule for piece in chosen[0].passage.pieces]
    shown = {citation.tag for citation in citations}
    rulings = [
        one
        for one in cite_rulings_on(scope, rules, MAX_RULINGS)
        if one.tag not in shown and inquiry.may_use(one)
    ]
    return compose(status, "", [*citations, *rulings])
