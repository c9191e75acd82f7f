"""A date starts at midnight in the site's time zone."""

import re
from contextlib import suppress
from datetime import date

from django.utils import timezone

from corpus.errors import InvalidInput


def today() -> date:
    return timezone.localdate()


def parse_day(value: str, name: str) -> date:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value.strip()):
        with suppress(ValueError):
            return date.fromisoformat(value.strip())
    raise InvalidInput(f"{name} must be a date written YYYY-MM-DD, not {value[:40]!r}.")
