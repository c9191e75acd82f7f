"""A Redis cache whose loss slows nothing down and fails no request."""

import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_SECONDS = 2
_local = LocMemCache("while-redis-is-down", {})


def _tolerant(name: str) -> Callable[..., Any]:
    def call(self: RedisCache, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= TolerantRedisCache.retry_at:
            try:
                return getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError:
                TolerantRedisCache.retry_at = time.monotonic() + RETRY_SECONDS
        return getattr(_local, name)(*args, **kwargs)

    return call


class TolerantRedisCache(RedisCache):
    """While Redis is down, each process caches and counts for itself."""

    retry_at = 0.0

    add = _tolerant("add")
    clear = _tolerant("clear")
    delete = _tolerant("delete")
    get = _tolerant("get")
    get_many = _tolerant("get_many")
    has_key = _tolerant("has_key")
    incr = _tolerant("incr")
    set = _tolerant("set")
    set_many = _tolerant("set_many")
    touch = _tolerant("touch")
