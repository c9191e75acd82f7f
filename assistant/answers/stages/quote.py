"""With no language model, the nearest rules. They are the answer only where that is all but certain."""

from collections.abc import Generator
from typing import TYPE_CHECKING

from assistant.answers.composing import compose, nearest
from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Event
from assistant.citations import Citation
from assistant.citations.citing import MAX_CHARS, cite_match, cite_rule, cite_rulings_on, cite_whole
from assistant.citations.whole_rules import best_in_full, rules_shown
from assistant.lookups.scope import Scope
from corpus.models import Term
from corpus.tree import Rule, standing
from rulings.glossary import GlossaryChecker

if TYPE_CHECKING:
    from assistant.search.matches import Match
    from assistant.search.retrieval import Outcome

NEAREST = 4
BRIEF = 160  # characters
MAX_RULINGS = 2


def answer(inquiry: Inquiry) -> Generator[Event, None, Answer]:
    from assistant.answers.confidence import matches_poorly, settling_rules
    from assistant.answers.sentences import mark_deciding

    found = yield from inquiry.search()
    scope = inquiry.scope
    if settling := settling_rules(scope, found):
        result = compose("answered", "", _deciding(inquiry, found, settling))
    else:
        citations = [cite_match(scope, match) for match in _nearest(scope, found)]
        result = nearest(scope, citations, weak=matches_poorly(found))
    if result.citations and not result.weak:
        mark_deciding(scope, found, result.citations[0], settling)
    return result


def _nearest(scope: Scope, found: "Outcome") -> list["Match"]:
    """Last come an outdated term, optional books that the core books overrule, and the cards named."""
    cards = [match for match in found.matches if match.kind == "card" and match.key[1] in found.query.cards]
    others = [match for match in found.matches if match not in cards][:NEAREST]
    glossary = GlossaryChecker(scope.rules)

    def waits(match: "Match") -> bool:
        is_outdated = isinstance(match.item, Term) and bool(glossary.doubts(match.item))
        return is_outdated or (match.defers and not others[0].defers)

    return [*sorted(others, key=waits), *cards]


def _deciding(inquiry: Inquiry, found: "Outcome", settling: list[Rule]) -> list[Citation]:
    """The rule, what it points at, and the rulings on it."""
    scope, top = inquiry.scope, found.matches[0]
    fits = top.chosen and sum(len(rule.printed) for rule in top.chosen.walk()) <= MAX_CHARS
    pieces = [(piece.rule, piece.text) for piece in top.passage.pieces]
    own = next((one for one, _ in pieces[top.passage.repeated :] if one in settling), top.passage.rule)
    [rule] = best_in_full(
        scope, [cite_whole(scope, top.chosen)[0] if top.chosen and fits else cite_rule(scope, own, pieces)]
    )
    further = [*_pointed_at(scope, top), *cite_rulings_on(scope, rules_shown(scope, rule), MAX_RULINGS)]
    shown = {rule.tag, *rule.refs}
    return [
        rule,
        *(one for one in further if shown.isdisjoint([one.tag, *one.refs]) and inquiry.may_use(one)),
    ]


def _pointed_at(scope: Scope, match: "Match") -> list[Citation]:
    """A glossary's entry often says little more than "See rule 4.1"."""
    item, text = match.item, match.passage.body
    if not isinstance(item, Rule) or len(text) > BRIEF:
        return []
    tree = scope.rules.tree(item)
    rules = [tree.by_ref[found.ref] for found in tree.index.references(text, item.ref) if found.ref]
    return [cite_whole(scope, rule)[0] for rule in standing(rules[:1])]
