"""Rate limits, counted in the cache so that all of a site's processes share them."""

import hashlib
import ipaddress
import time
from dataclasses import dataclass

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest

from corpus.errors import Throttled


@dataclass(frozen=True)
class Limit:
    what: str  # plural, as in "Too many questions"
    count: int
    seconds: int

    def spend(self, who: str) -> None:
        """Count one use, or raise `Throttled`."""
        if not settings.RATE_LIMIT:
            return
        key = self._key(who)
        cache.add(key, 0, self.seconds)
        try:
            used = cache.incr(key)
        except ValueError:  # The count expired between the two calls.
            return
        if used > self.count:
            raise self._refusal()

    def check(self, who: str) -> None:
        """Raise `Throttled` if nothing is left, without counting a use."""
        if settings.RATE_LIMIT and cache.get(self._key(who), 0) >= self.count:
            raise self._refusal()

    def _key(self, who: str) -> str:
        # Keyed with the site's secret, so that the cache holds no addresses.
        named = f"{settings.SECRET_KEY} {self.what} {self.seconds} {who}"
        return f"limit:{hashlib.sha256(named.encode()).hexdigest()[:32]}:{int(time.time()) // self.seconds}"

    def _refusal(self) -> Throttled:
        wait = self.seconds - int(time.time()) % self.seconds
        return Throttled(f"Too many {self.what}. Try again in {wait} seconds.", wait)


def visitor_at(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))


def visitor(request: HttpRequest) -> str:
    """Whom to count a request against. The server has already looked behind any trusted proxy."""
    user = getattr(request, "user", None)
    return (
        f"user {user.pk}"
        if user and user.is_authenticated
        else visitor_at(request.META.get("REMOTE_ADDR", ""))
    )
