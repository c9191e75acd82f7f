"""Replies for programs, which cannot see an icon: each that has a name is given by that name."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel

from corpus.models import Game
from corpus.symbols import ICON, icon_names, spell_icons

T = TypeVar("T", bound=BaseModel)

# The fields that hold places in a text, and that text's field.
_PLACES = {"references": "text", "highlight": "quote"}


def with_icons_named(reply: T, game: Callable[[], Game]) -> T:
    """`game` is asked for only if the reply has an icon."""
    if not ICON.search(reply.model_dump_json()):
        return reply
    names = icon_names(game())
    return _named(reply, names) if names else reply


def _named(value: Any, names: Mapping[str, str]) -> Any:
    if isinstance(value, str):
        return spell_icons(value, names, unnamed=None)
    if isinstance(value, list):
        return [_named(item, names) for item in value]
    if not isinstance(value, BaseModel):
        return value
    fields = {name: _named(field, names) for name, field in value}
    for holder, text in _PLACES.items():
        places = fields.get(holder)
        for place in places if isinstance(places, list) else [places]:
            if place and hasattr(place, "start"):
                words = getattr(value, text)
                place.start, place.end = (len(_named(words[:at], names)) for at in (place.start, place.end))
    return value.model_copy(update=fields)
