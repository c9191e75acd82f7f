"""Tokens, and what they cost."""

from pydantic import BaseModel

CHARS_PER_TOKEN = 3  # fewer than in most text, so that estimates are on the safe side
# Each kind's price, where a token of input is 1. The ratios are the same for all of Claude's models.
PRICES = {"input": 1, "output": 5, "cache_read": 0.1, "cache_write": 1.25}


class Tokens(BaseModel):
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(**{name: count + getattr(other, name) for name, count in self})

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    @property
    def cost(self) -> int:
        """The number of input tokens that would cost as much. Thinking is output."""
        return round(sum(PRICES[kind] * count for kind, count in self))
