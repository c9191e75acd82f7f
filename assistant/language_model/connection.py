"""Reaching the model's server. The SDK takes a second to load, so import this only when it is needed."""

from functools import lru_cache
from typing import Any

import anthropic
from django.conf import settings


def connect() -> anthropic.Anthropic:
    """It never retries by itself."""
    return _client(settings.ANSWER_API_KEY, settings.ANSWER_BASE_URL)


def thinking_options() -> dict[str, Any]:
    """For a request. Claude thinks as it sees fit, but a local model would use up its small context so."""
    return {"thinking": {"type": "disabled"}} if settings.ANSWER_MODEL_IS_LOCAL else {}


@lru_cache(maxsize=2)
def _client(key: str, url: str) -> anthropic.Anthropic:
    return anthropic.Anthropic(api_key=key, base_url=url, max_retries=0)
