"""Running a question through the stages."""

import re
from collections.abc import Generator, Sequence

from django.conf import settings

from assistant.answers.composing import compose
from assistant.answers.doubts import heed_doubts
from assistant.answers.inquiry import Inquiry, model_available
from assistant.answers.recording import record_answer
from assistant.answers.result import Answer, AnswerEvent, Event, Turn
from assistant.answers.stages import Stage, stage_named
from assistant.answers.stages.cache import remember
from assistant.lookups.scope import Scope
from corpus.errors import InvalidInput

MAX_QUESTION = 1000
MAX_TURNS = 6
MAX_EARLIER_ANSWER = 1500

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff]")


def ask(
    scope: Scope,
    question: str,
    *,
    history: Sequence[Turn] = (),
    visitor: str = "",
    use_model: bool = True,
    record: bool = True,
) -> Answer:
    """`visitor` is whom to count a language model's work against. `record=False` keeps it out of the log."""
    *_, last = ask_stream(
        scope, question, history=history, visitor=visitor, use_model=use_model, record=record
    )
    assert isinstance(last, AnswerEvent)
    return last.answer


def ask_stream(
    scope: Scope,
    question: str,
    *,
    history: Sequence[Turn] = (),
    visitor: str = "",
    use_model: bool = True,
    record: bool = True,
) -> Generator[Event, None, None]:
    """Steps as they start, text once it is checked, and last the answer. A bad question raises at once."""
    earlier = [
        turn.model_copy(update={"question": asked, "answer": _one_line(turn.answer)[:MAX_EARLIER_ANSWER]})
        for turn in history[-MAX_TURNS:]
        if (asked := _one_line(turn.question)[:MAX_QUESTION])
    ]
    use_model = use_model and model_available(scope.game)
    inquiry = Inquiry(scope, clean_question(question), earlier, visitor, use_model)

    def events() -> Generator[Event, None, None]:
        answer = yield from run_stages(inquiry, [stage_named(name) for name in settings.ANSWER_STAGES])
        remember(inquiry, answer)
        if record:
            answer.id = record_answer(inquiry, answer)
        yield AnswerEvent(answer=answer)

    return events()


def clean_question(question: str) -> str:
    text = _one_line(question)
    if not text:
        raise InvalidInput("The question is empty. Ask about a rule, or give its number.")
    if len(text) > MAX_QUESTION:
        raise InvalidInput(
            f"The question has {len(text):,} characters, and the limit is {MAX_QUESTION:,}. Shorten it."
        )
    return text


def run_stages(inquiry: Inquiry, stages: Sequence[Stage]) -> Generator[Event, None, Answer]:
    """The answer of the first stage that has one."""
    for stage in stages:
        if stage.needs and stage.needs not in inquiry.contents:
            continue
        result = stage.run(inquiry)
        if answer := (yield from result) if isinstance(result, Generator) else result:
            answer.stage = stage.name
            heed_doubts(inquiry.scope, answer)
            if stage.label:
                yield inquiry.step(stage.name, stage.label)
            break
    else:
        answer = compose("not_covered", "Nothing on this site answers that.")
    answer.question, answer.trace, answer.tokens = inquiry.question, inquiry.trace, inquiry.tokens
    answer.notice = " ".join(dict.fromkeys(filter(None, [answer.notice, *inquiry.notices])))
    return answer


def _one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
