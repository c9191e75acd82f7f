"""How sure a search is, with no language model to read what it found."""

import math
from collections.abc import Sequence
from itertools import pairwise

from assistant.answers.asked import Asked
from assistant.answers.result import Status
from assistant.answers.sentences import sentences
from assistant.lookups.scope import Scope
from assistant.search.matches import Match
from assistant.search.meaning import score_texts
from assistant.search.names import names_of
from assistant.search.query import Query
from assistant.search.repair import open_index
from assistant.search.retrieval import Outcome
from assistant.search.words import stems_of, words_of
from rulings.models import Ruling

NEAREST = 3
# The reranker's logits. Fans' slang scores as low as off-topic text, so only the very lowest are declined.
ANSWERS = 2.5
RELATED = 0.0
UNRELATED = -9.0
# Leads over the best other section, in the search's scores, which are on much the same scale as logits.
CLEAR = 1.0
CLOSE = 3.0  # a runner-up within this is shown too
# Shares of the question's keywords that the game uses.
FAMILIAR = 0.65
FOREIGN = 0.35


def judge(scope: Scope, found: Outcome) -> tuple[Status, list[Match]]:
    """The status, and the matches to show."""
    matches, query = found.matches, found.query
    if not matches:
        return "not_covered", []
    top, asked = matches[0], _read(scope, query)
    if query.cards:  # How cards interact takes reasoning, which no one passage can do.
        cards = [match for match in matches if match.kind == "card" and match.key[1] in query.cards]
        return "closest", [*[match for match in matches if match not in cards][:NEAREST], *cards]
    logits = _logits(query, matches)
    if not top.exact and (max(logits) < UNRELATED if logits else asked.known_share < FOREIGN):
        return "not_covered", matches[:NEAREST]
    lead = math.inf if top.exact else _lead(scope, matches)
    if logits:
        is_sure = logits[0] >= (RELATED if top.exact == "alias" else ANSWERS) and lead >= CLEAR
    else:
        body, heading = top.passage.body, top.passage.heading
        said = any(asked.is_said_by(f"{heading}\n{body[start:end]}") for start, end in sentences(body))
        is_sure = top.exact == "alias" or (said and lead >= CLEAR)
    fits = asked.known_share >= FAMILIAR and asked.can_be_settled_by(top.passage.text, scope.game.name)
    if not (is_sure and fits and _speaks_for_itself(top)):
        return "closest", matches[:NEAREST]
    # The rest of an answer is often in the next item of the same rule, or in the runner-up.
    further = [
        match
        for match, logit in zip(matches[1:NEAREST], logits[1:], strict=False)
        if match.key[:2] == top.key[:2] or (logit >= ANSWERS and top.score - match.score < CLOSE)
    ]
    return "answered", [top, *further[:1]]


def is_weak(found: Outcome) -> bool:
    """Nothing that it found reads like an answer, so other words may do better."""
    return not any(match.exact or (match.logit or 0) > RELATED for match in found.matches)


def _read(scope: Scope, query: Query) -> Asked:
    names = names_of(scope.game)
    taught = [stem for phrase in (*names.vocabulary, *names.aliases) for stem in phrase]
    words, used = words_of(query.corrected), open_index(scope.game).forms
    known = [word for word, stem in zip(words, stems_of(words), strict=True) if stem in used]
    # Books and fans disagree on "time out" and "timeout".
    known += [word for pair in pairwise(words) if stems_of(["".join(pair)])[0] in used for word in pair]
    return Asked(query.corrected, {*stems_of(known + words_of(scope.game.name)), *taught})


def _logits(query: Query, matches: Sequence[Match]) -> list[float]:
    """From the top down, as far as they go. Empty without the reranker."""
    if matches[0].logit is None:  # A search that names something outright is not reranked.
        return (score_texts(query.text, [matches[0].passage.text]) or []) if matches[0].exact else []
    return [UNRELATED - 1 if match.logit is None else match.logit for match in matches]


def _lead(scope: Scope, matches: Sequence[Match]) -> float:
    """A glossary entry, an erratum or a ruling on the same rule is no rival to it."""
    top = matches[0]
    rules = {piece.rule.lineage_id for piece in top.passage.pieces}
    cited = names_of(scope.game).cited_rules
    rivals = [
        match.score
        for match in matches
        if match.key[:2] != top.key[:2]
        and (
            match.kind == "section"
            or (match.kind == "ruling" and rules.isdisjoint(cited.get(match.key[1], [])))
        )
    ]
    return top.score - max(rivals) if rivals else math.inf


def _speaks_for_itself(match: Match) -> bool:
    """A ruling's "Yes" is to its own question, which may be this one's opposite."""
    return match.kind in ("section", "term") or (isinstance(match.item, Ruling) and not match.item.question)
