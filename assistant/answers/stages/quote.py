"""With no language model, the best passage is the answer, if it is clearly the best."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from assistant.answers.composing import NOT_COVERED, compose
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Citation, Event
from assistant.answers.stages.definitions import cite_definition
from assistant.answers.stages.rule_number import cite_whole
from assistant.citations.citing import cite_match, cite_rulings_on
from assistant.lookups.scope import Scope
from assistant.lookups.terms import describe_terms
from corpus.models import Term
from corpus.tree import Rule

if TYPE_CHECKING:
    from assistant.search.matches import Match

BRIEF = 160  # characters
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
    rules = [piece.rule for piece in chosen[0].passage.pieces]
    further = [*_pointed_at(scope, chosen[0]), *cite_rulings_on(scope, rules, MAX_RULINGS)]
    shown = {ref for citation in citations for ref in citation.refs} | {one.tag for one in citations}
    citations += [one for one in further if shown.isdisjoint([one.tag, *one.refs]) and inquiry.may_use(one)]
    return compose(status, "", citations)


def _pointed_at(scope: Scope, match: "Match") -> list[Citation]:
    """A glossary's entry often says little more than "See rule 4.1"."""
    item, text = match.item, match.passage.body
    if isinstance(item, Term):
        return cite_definition(scope, describe_terms(scope, [item])[0])
    if not isinstance(item, Rule) or len(text) > BRIEF:
        return []
    tree = scope.rules.tree(item)
    rules = [tree.by_ref[found.ref] for found in tree.index.references(text, item.ref) if found.ref]
    return [cite_whole(scope, rule)[0] for rule in rules[:1] if not rule.deprecated]
