"""One request for the questions of a batch of passages."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass

import anthropic
from anthropic.types import Message
from django.conf import settings

from assistant.language_model.connection import connect, thinking_options, time_limit, tokens_of
from assistant.language_model.cost import Tokens
from assistant.preparing import prompt
from assistant.preparing.estimate import MOST_REPLY_TOKENS
from assistant.preparing.lacking import Subject
from corpus.errors import RulesiteError
from corpus.models import Game

TIME_LIMIT = 600  # seconds. No reader is waiting, and a local model may be slow.

logger = logging.getLogger(__name__)


class ModelAway(RulesiteError):
    """It is worth trying again."""


class ModelRefuses(RulesiteError):
    """The same request would be refused again."""


@dataclass(frozen=True)
class Written:
    questions: dict[str, list[str]]  # by the passage's id
    tokens: Tokens


def write_questions(game: Game, batch: Sequence[Subject]) -> Written:
    """A reply that breaks off has been paid for, so what it did hold is returned."""
    said = prompt.message(game, batch)
    room = settings.ANSWER_CONTEXT_TOKENS - prompt.tokens_in(prompt.SYSTEM, said)
    most = max(min(room, MOST_REPLY_TOKENS), prompt.REPLY_ROOM)
    reply: Message | None = None
    started = time.monotonic()
    try:
        # The SDK's retries wait for as long as a rate limit says, which the job's own would not.
        with (
            connect()
            .with_options(max_retries=2, timeout=TIME_LIMIT)
            .messages.stream(
                model=settings.ANSWER_MODEL,
                max_tokens=most,
                system=prompt.SYSTEM,
                messages=[{"role": "user", "content": said}],
                **thinking_options(),
            ) as stream,
            time_limit(stream, TIME_LIMIT),
        ):
            for _ in stream:
                reply = stream.current_message_snapshot
    except Exception as error:  # A broken or malformed stream raises whatever the SDK tripped over.
        logger.warning("A request for prepared questions failed: %r", error)
        if reply is None:
            raise _explained(error) from error
    if reply is None:
        raise ModelAway("The language model's server sent no reply.")
    text = "".join(block.text for block in reply.content if block.type == "text")
    questions = prompt.read_reply(text, batch, is_whole=reply.stop_reason == "end_turn")
    return Written(questions, tokens_of(reply, time.monotonic() - started, most))


def _explained(error: Exception) -> RulesiteError:
    if not isinstance(error, anthropic.APIStatusError):
        return ModelAway("The language model could not be reached.")
    status = error.status_code
    if status in (401, 402, 403):
        return ModelRefuses("The language model did not accept this site's API key.")
    if 400 <= status < 500 and status not in (408, 409, 429):
        return ModelRefuses(f"The language model's server refused the request. {error.message[:300]}")
    return ModelAway("The language model is too busy.")
