"""Asking in order to measure: with no cache, no log, no budget and nothing from outside."""

import re
import time
from collections.abc import Collection, Generator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from django.conf import settings

from assistant.answers.asking import clean_question, run_stages
from assistant.answers.composing import NOT_COVERED, compose
from assistant.answers.inquiry import Inquiry, ModelFailure
from assistant.answers.result import Answer, Event
from assistant.answers.stages import Stage, model, stage_named
from assistant.citations.citing import cite_whole
from assistant.language_model import model_obstacle
from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput
from corpus.tree import standing


class Strategy(StrEnum):
    QUOTED = "quoted"  # the free stages, then the best passage
    ALONE = "alone"  # the model's memory, with no evidence
    PIPELINE = "pipeline"  # what readers get: the free stages, a search, then the model with its tools
    AGENT = "agent"  # the model with its tools, and no first search


@dataclass(frozen=True)
class Trial:
    answer: Answer
    invented_refs: int  # caught in any of the model's replies
    invented_quotations: int
    failure: str  # why the model gave no answer, such as that it was too busy
    may_pass: bool  # The failure was the server's, so it is worth trying again.
    unchecked_text: str = ""  # what the model alone wrote. It is for grading, never for a reader.


def run_trial(
    scope: Scope,
    question: str,
    strategy: Strategy | str = Strategy.QUOTED,
    *,
    without_rulings: Collection[int] = (),
) -> Trial:
    strategy = Strategy(strategy)
    if strategy != Strategy.QUOTED and (obstacle := model_obstacle(scope.game)):
        raise InvalidInput(f"The strategy {strategy} needs a model, but {obstacle}.")
    inquiry = Inquiry(
        scope,
        clean_question(question),
        use_model=strategy != Strategy.QUOTED,
        is_trial=True,
        without_rulings=without_rulings,
    )
    written: list[str] = []
    stages = {
        Strategy.ALONE: [Stage("model", partial(_from_memory, written=written))],
        Strategy.AGENT: [Stage("model", partial(model.answer, search_first=False))],
    }.get(strategy) or [stage_named(name) for name in settings.ANSWER_STAGES if name != "cache"]
    answer = _outcome(run_stages(inquiry, stages))
    caught, failure = inquiry.caught, inquiry.failure
    may_pass = bool(failure and failure.may_pass)
    return Trial(answer, caught.refs, caught.quotations, str(failure or ""), may_pass, "".join(written))


def _from_memory(inquiry: Inquiry, written: list[str]) -> Answer | None:
    """Its reply is checked against whichever real rules it names."""
    from assistant.answers.writing import client, conversation, mentions, prompt, verifying

    scope = inquiry.scope
    request = {
        "system": prompt.memory_prompt(scope),
        "messages": [{"role": "user", "content": inquiry.question}],
    }
    try:
        *_, last = client.send(inquiry, request, time.monotonic() + settings.ANSWER_TIMEOUT)
    except ModelFailure as failure:
        inquiry.failure = failure
        return None
    text, _ = conversation.written(last.message)
    written.append(text)
    if prompt.NOT_COVERED in text:
        return compose("not_covered", NOT_COVERED)
    named = [text[one.start : one.end] for one in mentions.mentions_in(scope, text, "")]
    rules = [rule for name in [*named, *re.findall(r"\[(.+?)\]", text)] for rule in scope.rules.find(name)]
    sources = [cite_whole(scope, rule)[0] for rule in standing(dict.fromkeys(rules))]
    checked = verifying.check(scope, sources, inquiry.question, text)
    conversation.count_problems(inquiry, checked)
    if checked.problems:
        return compose("closest", "The reply could not be verified.")
    return conversation.checked_answer(checked)


def _outcome(events: Generator[Event, None, Answer]) -> Answer:
    while True:
        try:
            next(events)
        except StopIteration as end:
            return end.value
