"""Limits on what a public page can spend."""

from django.conf import settings
from django.db.models import F
from django.utils.crypto import salted_hmac

from assistant.counters import take
from assistant.language_model.cost import PRICES, Tokens
from assistant.models import Usage
from corpus.dates import today

TOKENS = "tokens"
LEAST_REPLY = 1000  # tokens, below which a request is not worth sending


def spent_today() -> int:
    """As a cost in input tokens, to hold against `settings.ANSWER_DAILY_TOKENS`."""
    return Usage.objects.filter(day=today(), what=TOKENS).values_list("used", flat=True).first() or 0


def admit(visitor: str) -> bool:
    """Count one question against the visitor, whose name here means nothing on another day."""
    if not visitor or not settings.RATE_LIMIT:
        return True
    name = salted_hmac("visitor", f"{today()} {visitor}", algorithm="sha256").hexdigest()[:32]
    return take(f"visitor:{name}", 1, settings.ANSWER_VISITOR_QUESTIONS)


class Reservation:
    """The most that one request can cost, set aside before it is sent. A crash leaves it spent."""

    def __init__(self, input: int, output: int) -> None:
        """Near the end of the budget, `self.output` is less than was asked for."""
        affordable = settings.ANSWER_DAILY_TOKENS - spent_today() - Tokens(cache_write=input).cost
        self.output = min(output, max(int(affordable // PRICES["output"]), LEAST_REPLY))
        self._day, self._most = today(), Tokens(cache_write=input, output=self.output).cost
        self.granted = take(TOKENS, self._most, settings.ANSWER_DAILY_TOKENS, self._day)

    def settle(self, tokens: Tokens) -> None:
        Usage.objects.filter(day=self._day, what=TOKENS).update(used=F("used") + tokens.cost - self._most)
