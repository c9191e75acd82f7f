"""Answers that took a search or a language model, kept until anything in the game changes."""

import hashlib
import json

from django.conf import settings
from django.core.cache import cache

from assistant.answers.inquiry import Inquiry, model_available
from assistant.answers.result import Answer
from assistant.answers.stages.phrasing import question_key

SECONDS = 24 * 3600


def recall(inquiry: Inquiry) -> Answer | None:
    """A reader who may not spend tokens still gets what a model has written already."""
    for with_model in dict.fromkeys([model_available(inquiry.scope.game), inquiry.use_model]):
        if kept := cache.get(_key(inquiry, with_model)):
            answer = Answer.model_validate_json(kept)
            inquiry.trace += answer.trace
            return answer
    return None


def remember(inquiry: Inquiry, answer: Answer) -> None:
    if inquiry.lasting and answer.stage in ("model", "quote") and "cache" in settings.ANSWER_STAGES:
        cache.set(_key(inquiry, inquiry.use_model), answer.model_dump_json(), SECONDS)


def _key(inquiry: Inquiry, with_model: bool) -> str:
    parts = [
        inquiry.scope.cache_key,
        question_key(inquiry.question),
        [(turn.question, turn.answer) for turn in inquiry.history],
        with_model and settings.ANSWER_MODEL,
        settings.ANSWER_STAGES,
    ]
    return f"answer:{hashlib.sha256(json.dumps(parts).encode()).hexdigest()}"
