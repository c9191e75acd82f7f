"""A language model writes the answer from the evidence."""

from collections.abc import Generator

from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer, Event


def answer(inquiry: Inquiry) -> Generator[Event, None, Answer | None] | None:
    return None
