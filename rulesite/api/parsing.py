"""Reading a request's body."""

from typing import Any

from rest_framework.parsers import JSONParser

from assistant.storable import storable
from corpus.errors import InvalidInput


class JsonParser(JSONParser):
    def parse(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return storable(super().parse(*args, **kwargs))
        except RecursionError:
            raise InvalidInput("The request's JSON is nested too deeply.") from None
