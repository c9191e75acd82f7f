"""Limits on what a public page can spend."""

from django.conf import settings
from django.db.models import F
from django.utils.crypto import salted_hmac

from assistant.counters import take
from assistant.language_model.cost import Tokens
from assistant.models import Usage
from corpus.dates import today

TOKENS = "tokens"
CACHE_DISCOUNT = 10  # A token read from the prompt cache costs a tenth.


def spent_today() -> int:
    """Tokens, to hold against `settings.ANSWER_DAILY_TOKENS`."""
    return Usage.objects.filter(day=today(), what=TOKENS).values_list("used", flat=True).first() or 0


def admit(visitor: str) -> bool:
    """Count one question against the visitor, whose name here means nothing on another day."""
    if not visitor or not settings.RATE_LIMIT:
        return True
    name = salted_hmac("visitor", f"{today()} {visitor}", algorithm="sha256").hexdigest()[:32]
    return take(f"visitor:{name}", 1, settings.ANSWER_VISITOR_QUESTIONS)


class Reservation:
    """The most that one request can cost, set aside before it is sent. A crash leaves it spent."""

    def __init__(self, most: int) -> None:
        self._day, self._most = today(), most
        self.granted = take(TOKENS, most, settings.ANSWER_DAILY_TOKENS, self._day)

    def settle(self, tokens: Tokens) -> None:
        cost = tokens.total - tokens.cache_read + tokens.cache_read // CACHE_DISCOUNT
        Usage.objects.filter(day=self._day, what=TOKENS).update(used=F("used") + cost - self._most)
