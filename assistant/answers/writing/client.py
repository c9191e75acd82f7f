"""One request to the Messages API, within the budget and the time that is left."""

import json
import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import anthropic
from anthropic.types import Message
from django.conf import settings

from assistant.answers.budget import Reservation
from assistant.answers.inquiry import Inquiry, ModelFailure
from assistant.language_model.connection import connect, thinking_options, time_limit, tokens_of
from assistant.language_model.cost import CHARS_PER_TOKEN, Tokens

logger = logging.getLogger(__name__)

MAX_REPLY = 16_000  # tokens
RETRY_SECONDS = 0.5
LONGEST_WAIT = 2.0

_CUT_SHORT = "The language model's reply was cut off"
_TOO_SLOW = "The language model took too long"
_GOES_ON = ("end_turn", "stop_sequence", "tool_use", "pause_turn")


@dataclass(frozen=True)
class Progress:
    message: Message  # so far
    block_is_open: bool


def reply_tokens() -> int:
    """Thinking comes out of these too."""
    return min(MAX_REPLY, settings.ANSWER_CONTEXT_TOKENS // 4)


def size_of(part: object) -> int:
    """In characters, counting one that is not ASCII as the token that it may well be."""
    return len(json.dumps(part, ensure_ascii=False).encode(errors="replace"))


def send(inquiry: Inquiry, request: dict[str, Any], deadline: float) -> Iterator[Progress]:
    """The reply as it grows. The last is whole, or else `ModelFailure` is raised."""
    estimate = size_of(request) // CHARS_PER_TOKEN
    reservation = None if inquiry.is_trial else Reservation(estimate, reply_tokens())
    if reservation and not reservation.granted:
        raise ModelFailure("This site has used up today's budget for its language model")
    most, started = reservation.output if reservation else reply_tokens(), time.monotonic()
    message: Message | None = None
    unreported = Tokens(input=estimate)  # A request that gets no reply may be billed all the same.
    try:
        for progress in _stream({**request, **thinking_options(), "max_tokens": most}, deadline):
            message = progress.message
            yield progress
    except anthropic.APIStatusError as error:
        unreported = Tokens()
        logger.warning("The language model's server answered %s: %s", error.status_code, error.message)
        raise ModelFailure(_cause(error)) from error
    except Exception as error:  # A broken or malformed stream raises whatever the SDK tripped over.
        logger.warning("The language model's reply could not be read: %r", error.__cause__ or error)
        if time.monotonic() >= deadline or isinstance(error, anthropic.APITimeoutError):
            raise ModelFailure(_TOO_SLOW) from error
        unreported = Tokens()
        raise ModelFailure(_CUT_SHORT if message else "The language model could not be reached") from error
    finally:
        used = tokens_of(message, time.monotonic() - started, most) if message else Tokens()
        inquiry.tokens += used
        if reservation:
            reservation.settle(used if message else unreported)
    if message is None or not message.stop_reason:
        raise ModelFailure(_TOO_SLOW if time.monotonic() >= deadline else _CUT_SHORT)
    if message.stop_reason == "max_tokens":
        logger.warning("The language model used all of its %s tokens. See RULESITE_CONTEXT_TOKENS.", most)
    if message.stop_reason not in _GOES_ON:
        refused = message.stop_reason == "refusal"
        raise ModelFailure("The language model declined to answer" if refused else _CUT_SHORT, may_pass=False)


def _stream(request: dict[str, Any], deadline: float) -> Iterator[Progress]:
    for is_last_try in (False, True):
        started = False
        try:
            for progress in _attempt(request, deadline):
                started = True
                yield progress
            return
        except anthropic.APIStatusError as error:
            # The SDK's own retries would wait for as long as the server says, with a reader watching.
            wait = error.response.headers.get("retry-after", "")
            seconds = float(wait) if wait.isdecimal() else RETRY_SECONDS
            passing = error.status_code == 429 or error.status_code >= 500
            if is_last_try or started or not passing or seconds > LONGEST_WAIT:
                raise
            time.sleep(seconds)


def _attempt(request: dict[str, Any], deadline: float) -> Iterator[Progress]:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    with (
        connect().messages.stream(model=settings.ANSWER_MODEL, timeout=left, **request) as stream,
        time_limit(stream, deadline - time.monotonic()),
    ):
        for event in stream:
            if event.type.startswith(("message_", "content_block_")):
                is_open = event.type in ("content_block_start", "content_block_delta")
                yield Progress(stream.current_message_snapshot, is_open)


def _cause(error: anthropic.APIStatusError) -> str:
    if error.status_code in (429, 529) or "overloaded" in error.message.lower():
        return "The language model is too busy"
    if error.status_code in (401, 402, 403):
        return "The language model did not accept this site's API key"
    return "The language model failed"
