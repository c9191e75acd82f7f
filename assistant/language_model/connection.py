"""Reaching the model's server. The SDK takes a second to load, so import this only when it is needed."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import Any

import anthropic
import httpx2
from anthropic.lib.streaming import MessageStream
from anthropic.types import Message
from django.conf import settings

from assistant.language_model.cost import CHARS_PER_TOKEN, Tokens

TOKENS_A_SECOND = 200  # faster than Claude writes, so that estimates are on the safe side

_USAGE = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}
_WRITTEN = ("text", "thinking", "input")


def connect() -> anthropic.Anthropic:
    """It never retries by itself."""
    return _client(settings.ANSWER_API_KEY, settings.ANSWER_BASE_URL)


def thinking_options() -> dict[str, Any]:
    """For a request. Claude thinks as it sees fit, but a local model would use up its small context so."""
    return {"thinking": {"type": "disabled"}} if settings.ANSWER_MODEL_IS_LOCAL else {}


@contextmanager
def time_limit(stream: MessageStream[Any], seconds: float) -> Iterator[None]:
    """The SDK's timeout starts again with every byte, and it swallows the pings that keep a stream alive."""
    timer = threading.Timer(max(seconds, 0), _hang_up, [stream.response])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def tokens_of(message: Message, seconds: float, most: int) -> Tokens:
    """Output is reported only at a reply's end, so for one that was cut off it is estimated.

    Thinking may be hidden or summarised, and is reckoned from the `seconds` it had, up to `most` tokens.
    """
    tokens = Tokens(**{name: getattr(message.usage, field, 0) or 0 for name, field in _USAGE.items()})
    if not message.stop_reason:
        written = [getattr(block, name, "") or "" for block in message.content for name in _WRITTEN]
        thought = any("thinking" in block.type for block in message.content)
        unseen = min(round(seconds * TOKENS_A_SECOND), most) if thought else 0
        tokens.output = max(tokens.output, len("".join(map(str, written))) // CHARS_PER_TOKEN, unseen)
    return tokens


def _hang_up(response: httpx2.Response) -> None:
    """Unlike closing it, this is safe while another thread reads the socket, and it wakes that thread."""
    with suppress(OSError):
        socket.socket.shutdown(
            response.extensions["network_stream"].get_extra_info("socket"), socket.SHUT_RDWR
        )


@lru_cache(maxsize=2)
def _client(key: str, url: str) -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=key, base_url=url, max_retries=0)
