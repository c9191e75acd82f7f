"""Daily limits, counted in the database by conditional updates."""

from datetime import date

from django.db.models import F

from assistant.models import Usage
from corpus.dates import today


def take(what: str, amount: int, limit: int, day: date | None = None) -> bool:
    """Add to a counter, unless that would pass the limit. A name with a colon is forgotten after its day."""
    day = day or today()
    Usage.objects.bulk_create([Usage(day=day, what=what)], ignore_conflicts=True)
    counter = Usage.objects.filter(day=day, what=what, used__lte=limit - amount)
    return bool(counter.update(used=F("used") + amount))
