"""Putting one question to one strategy. What comes back is kept ungraded, so that it can be graded again."""

import re
import time
from collections.abc import Sequence

from pydantic import BaseModel

from assistant.answers import Answer, Citation
from assistant.answers.result import Status
from assistant.answers.trials import run_trial
from assistant.evaluation.strategies import AS_SHOWN, SEARCHES
from assistant.language_model.cost import Tokens
from assistant.lookups.scope import Scope
from assistant.lookups.search import Hit, describe_matches, retrieve
from assistant.search.encoders import loading
from corpus.folding import plain

DEPTH = 6  # hits
RETRY_AFTER = (1.0, 5.0)  # seconds

_RULE_NUMBER = re.compile(r"(?:\b(?:rule|section|page)s? |§ ?)\d+(?:[.-]\w+)*", re.IGNORECASE)


class Place(BaseModel):
    """Where in the rules a hit or a citation is."""

    kind: str
    book: str | None
    ref: str | None
    refs: list[str]
    trail: list[str]


class Attempt(BaseModel):
    seconds: float
    places: list[Place]
    status: Status | None = None  # None for a search, and where a model alone gave no answer
    stage: str = ""
    shown: list[str] = []  # the words in which facts are looked for
    tokens: Tokens = Tokens()
    invented_refs: int = 0  # caught before a reader saw them
    invented_quotations: int = 0
    false_citations: int = 0  # not caught
    failure: str = ""
    may_pass: bool = False  # The failure says nothing about the strategy, so the attempt is not kept.


def attempt(scope: Scope, question: str, strategy: str, without_rulings: Sequence[int] = ()) -> Attempt:
    """Tried again after a failure that may pass. Tokens are those of every try, and time that of the last."""
    run = _search if strategy in SEARCHES else _answer
    made = run(scope, question, strategy, without_rulings)
    for seconds in RETRY_AFTER:
        if made.may_pass:
            time.sleep(seconds)
            spent, made = made.tokens, run(scope, question, strategy, without_rulings)
            made.tokens += spent
    return made


def _search(scope: Scope, question: str, strategy: str, without_rulings: Sequence[int]) -> Attempt:
    kinds, strategy = (None, "reranked") if strategy == AS_SHOWN else (["section"], strategy)
    start = time.perf_counter()
    found = retrieve(scope, question, DEPTH, kinds, strategy=strategy, without_rulings=without_rulings)
    places = _places(describe_matches(scope, found.matches))
    made = Attempt(seconds=time.perf_counter() - start, places=places)
    models = filter(None, [found.languages.embedding_model, found.languages.reranker_model])
    if found.degraded and not any(map(loading.failure, models)):
        made.failure, made.may_pass = "The index was being updated, or the site was too busy", True
    return made


def _answer(scope: Scope, question: str, strategy: str, without_rulings: Sequence[int]) -> Attempt:
    start = time.perf_counter()
    trial = run_trial(scope, question, strategy, without_rulings=without_rulings)
    seconds, answer = time.perf_counter() - start, trial.answer
    # The pipeline quotes the book when its model fails. The others have nothing, which is not a decline.
    answered = strategy == "pipeline" or not trial.failure
    cited = [] if answer.status == "not_covered" else answer.citations
    return Attempt(
        seconds=seconds,
        places=_places(cited),
        status=answer.status if answered else None,
        stage=answer.stage,
        shown=_shown(answer, trial.unchecked_text),
        tokens=answer.tokens,
        invented_refs=trial.invented_refs,
        invented_quotations=trial.invented_quotations,
        false_citations=sum(not _is_true(scope, one) for one in cited if one.kind == "section"),
        failure=trial.failure,
        may_pass=trial.may_pass,
    )


def _places(found: Sequence[Hit] | Sequence[Citation]) -> list[Place]:
    return [Place.model_validate(one, from_attributes=True) for one in found]


def _shown(answer: Answer, unchecked: str) -> list[str]:
    """Without refs and page numbers, in which a fact that is a number could turn up by chance."""
    if answer.status == "not_covered":
        return []
    if written := unchecked or answer.generated * answer.text:
        for citation in answer.citations:
            written = written.replace(citation.tag, "")
        return [_RULE_NUMBER.sub("", written)]
    return [
        text for one in answer.citations for text in (one.title * (one.kind == "section"), one.quote) if text
    ]


def _is_true(scope: Scope, citation: Citation) -> bool:
    """Whether its rules exist and hold what it quotes. This does not trust the answer's own check."""
    books = [edition.book for edition in scope.rules.editions if edition.book.slug == citation.book]
    found = [scope.rules.find(ref, books) for ref in citation.refs or [citation.ref or ""]]
    text = plain(" ".join(f"{rule.title} {scope.rules.wording(rule).text}" for one in found for rule in one))
    return all(found) and all(plain(line) in text for line in citation.quote.split("\n"))
