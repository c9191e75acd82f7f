"""How sure a search is, with no language model to read what it found."""

from assistant.answers.result import Status
from assistant.lookups.scope import Scope
from assistant.search.matches import Match
from assistant.search.retrieval import Outcome

NEAREST = 3


def judge(scope: Scope, question: str, found: Outcome) -> tuple[Status, list[Match]]:
    """The status, and the matches to show."""
    matches = found.matches
    if not matches:
        return "not_covered", []
    logits = [match.logit for match in matches if match.logit is not None]
    if logits and max(logits) < -8:
        return "not_covered", matches[:NEAREST]
    top = matches[0]
    rivals = [match.score for match in matches if match.key[:2] != top.key[:2]]
    leads = top.score - max(rivals, default=-99) >= 1
    if (top.logit or 0) >= 2.5 and leads and found.query.known_share >= 0.75 and not found.query.cards:
        return "answered", [top]
    return "closest", matches[:NEAREST]


def is_weak(found: Outcome) -> bool:
    """Nothing that it found reads like an answer, so other words may do better."""
    return not any(match.exact or (match.logit or 0) > 0 for match in found.matches)
