"""Limits on what a public page can spend. They are counted in the database, by conditional updates."""

from datetime import date

from django.conf import settings
from django.db.models import F
from django.utils.crypto import salted_hmac

from assistant.answers.result import Tokens
from assistant.models import Usage
from corpus.dates import today

TOKENS = "tokens"
CACHE_DISCOUNT = 10  # A token read from the prompt cache costs a tenth.


def spent_today() -> int:
    """Tokens, to hold against `settings.ANSWER_DAILY_TOKENS`."""
    return Usage.objects.filter(day=today(), what=TOKENS).values_list("used", flat=True).first() or 0


def take(what: str, amount: int, limit: int, day: date | None = None) -> bool:
    """Add to a counter, unless that would pass the limit. A name with a colon is forgotten after its day."""
    day = day or today()
    Usage.objects.bulk_create([Usage(day=day, what=what)], ignore_conflicts=True)
    counter = Usage.objects.filter(day=day, what=what, used__lte=limit - amount)
    return bool(counter.update(used=F("used") + amount))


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
