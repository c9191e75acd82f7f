"""Writing an answer to the question log."""

import json
import logging
import re
from datetime import date

from django.conf import settings
from django.db import DatabaseError
from pydantic import BaseModel

from assistant.answers.inquiry import Inquiry
from assistant.answers.result import Answer
from assistant.models import Question
from corpus.dates import today
from corpus.waiting import write_aside

logger = logging.getLogger(__name__)

MAX_ID = 24

_EMAIL = re.compile(r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+")


class Setting(BaseModel):
    """What it takes to ask a question again."""

    as_of: date | None
    book: str | None
    books: list[str] | None
    earlier: list[str]
    follows: str | None = None  # the id of the answer before it
    undisclosed: bool = False  # A member asked, so it may tell of what is not yet public.


def record_answer(inquiry: Inquiry, answer: Answer) -> str | None:
    """Its id, or None if it was not logged."""
    if not settings.QUESTION_LOG:
        return None
    scope = inquiry.scope
    setting = Setting(
        as_of=None if scope.day == today() else scope.day,
        book=scope.book.slug if scope.book else None,
        books=None if scope.in_play is None else [book.slug for book in scope.in_play],
        earlier=[without_addresses(turn.question) for turn in inquiry.history],
        follows=_last_id(inquiry),
        undisclosed=scope.sees_undisclosed,
    )
    stored = answer.model_dump_json()
    typed = " ".join([*(turn.question for turn in inquiry.history), inquiry.question, inquiry.query])
    for address in _EMAIL.findall(typed):
        stored = stored.replace(address, "[address]")
    entry = Question(
        game=scope.game,
        text=without_addresses(inquiry.query),
        status=answer.status,
        stage=answer.stage[:100],
        unanswered=answer.status != "answered" and not answer.choices,
        tokens=answer.tokens.total,
        answer=json.loads(stored),
        setting=setting.model_dump(mode="json"),
        state=scope.cache_key,
    )
    try:
        write_aside(entry.save)
    except DatabaseError as error:  # A full disk is no reason to keep the answer from the reader.
        logger.warning("A question could not be logged: %s", error)
        return None
    return entry.token


def _last_id(inquiry: Inquiry) -> str | None:
    named = inquiry.history[-1].id if inquiry.history else None
    return named if named and named.isascii() and named.isalnum() and len(named) <= MAX_ID else None


def without_addresses(text: str) -> str:
    return _EMAIL.sub("[address]", text)
