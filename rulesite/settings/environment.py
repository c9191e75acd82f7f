"""Reading environment variables, so that a bad one fails at start-up and says which it is."""

import os
import re
from collections.abc import Sequence

from django.core.exceptions import ImproperlyConfigured

_FLAGS = dict.fromkeys(("1", "on", "true", "yes"), True) | dict.fromkeys(("0", "off", "false", "no"), False)


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def flag(name: str, default: bool) -> bool:
    value = text(name).lower()
    if value and value not in _FLAGS:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return _FLAGS.get(value, default)


def number(name: str, default: int, *, least: int = 0) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def amount(name: str, default: float) -> float:
    value = text(name, str(default))
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        raise ImproperlyConfigured(f"{name} must be a number such as 3 or 0.8, not {value!r}.")
    return float(value)


def items(name: str, default: Sequence[str] = ()) -> list[str]:
    """A list written with commas."""
    return [item.strip() for item in text(name).split(",") if item.strip()] or list(default)
