"""Reading a request's body."""

from typing import Any

from rest_framework.parsers import JSONParser

from corpus.errors import InvalidInput


class JsonParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return storable(super().parse(*args, **kwargs))
        except RecursionError:
            raise InvalidInput("The request's JSON is nested too deeply.") from None


def storable(given: Any) -> Any:
    """JSON and addresses can hold characters that no database stores, and those are refused."""
    waiting = [given]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list | tuple):
            waiting += value.items() if isinstance(value, dict) else value
        elif isinstance(value, str) and ("\0" in value or value != value.encode(errors="replace").decode()):
            raise InvalidInput("The request holds a null character, or half of a surrogate pair.")
    return given
