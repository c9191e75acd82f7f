"""Counts, with how far they can be trusted."""

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from statistics import median

from pydantic import BaseModel, Field

Z = 1.959964  # for 95%


class Rate(BaseModel):
    count: int
    of: int
    share: float | None = Field(description="Null when there is nothing to count.")
    low: float = Field(description="The ends of its 95% Wilson interval.")
    high: float


class Latency(BaseModel):
    median_ms: float
    p95_ms: float


def rate(outcomes: Iterable[bool]) -> Rate:
    listed = list(outcomes)
    count, of = sum(listed), len(listed)
    if not of:
        return Rate(count=0, of=0, share=None, low=0, high=1)
    middle = (count + Z**2 / 2) / (of + Z**2)
    margin = Z * sqrt(count * (of - count) / of + Z**2 / 4) / (of + Z**2)
    low, high = max(middle - margin, 0), min(middle + margin, 1)
    return Rate(count=count, of=of, share=round(count / of, 4), low=round(low, 4), high=round(high, 4))


def latency(seconds: Sequence[float]) -> Latency | None:
    if not seconds:
        return None
    slow = sorted(seconds)[ceil(0.95 * len(seconds)) - 1]
    return Latency(median_ms=round(1000 * median(seconds), 1), p95_ms=round(1000 * slow, 1))
