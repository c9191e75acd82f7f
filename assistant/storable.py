"""JSON and addresses can hold characters that no database stores, and those are refused."""

from typing import Any

from corpus.errors import InvalidInput


def storable(given: Any) -> Any:
    waiting = [given]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list | tuple):
            waiting += value.items() if isinstance(value, dict) else value
        elif isinstance(value, str) and ("\0" in value or value != value.encode(errors="replace").decode()):
            raise InvalidInput("The request holds a null character, or half of a surrogate pair.")
    return given
