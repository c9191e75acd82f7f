"""Replies that are short, bounded, and say how to get the rest."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Self, TypeVar, get_origin

from pydantic import (
    AfterValidator,
    BaseModel,
    Field,
    PrivateAttr,
    SerializerFunctionWrapHandler,
    create_model,
    model_serializer,
)

from assistant.citations import Citation

MAX_REPLY = 16_000  # characters of JSON, give or take one item
MAX_TEXT = 6_000
MOST_ITEMS = 200

Offset = Annotated[int, Field(ge=0, le=10**9, description="How many to skip.")]
Limit = Annotated[
    int, Field(ge=1, le=10**9, description="At most this many."), AfterValidator(lambda n: min(n, MOST_ITEMS))
]

T = TypeVar("T", bound=BaseModel)

_NOTHING: dict[object, object] = {str: "", int: 0, bool: False, list: [], dict: {}}


class Compact(BaseModel):
    """Leaves out each optional field that has nothing in it."""

    _sources: list[Citation] = PrivateAttr(default_factory=list)

    def citing(self, *sources: Citation) -> Self:
        """Say what a language model may cite once it has read this."""
        self._sources += sources
        return self

    @classmethod
    def of(cls, full: BaseModel, **fields: Any) -> Self:
        """From a lookup's fuller model."""
        return cls(**{name: value for name, value in full if name in cls.model_fields} | fields)

    # With a return type, Pydantic would take that for the model's schema.
    @model_serializer(mode="wrap")
    def _without_empty(self, handler: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        fields = type(self).model_fields
        return {name: value for name, value in handler(self).items() if value or fields[name].is_required()}


class Reply(Compact):
    more: str = Field(default="", description="What is left out, and what to do.")
    _pictures: list[bytes] = PrivateAttr(default_factory=list)

    @property
    def pictures(self) -> list[bytes]:
        """In WebP, for a client that can see them."""
        return self._pictures

    def add_hint(self, hint: str) -> Self:
        self.more = f"{self.more} {hint}".strip()
        return self


def part_of(lookup: type[BaseModel], always: str = "", given: str = "") -> Callable[[type[T]], type[T]]:
    """Gives a class these fields of a lookup's model. Those in `given` are left out when they are empty.

    The class itself declares only what differs from the lookup, or needs a word for agents.
    """

    def extend(own: type[T]) -> type[T]:
        fields: dict[str, Any] = {}
        for name in [*always.split(), *given.split()]:
            kind = lookup.model_fields[name].annotation
            fields[name] = kind, ... if name in always.split() else _NOTHING.get(get_origin(kind) or kind)
        fields |= {name: (field.annotation, field) for name, field in own.model_fields.items()}
        in_order = {name: fields[name] for name in [*lookup.model_fields, *fields] if name in fields}
        return create_model(own.__name__, __base__=own.__bases__, __module__=own.__module__, **in_order)

    return extend


def fitting(items: Iterable[T], room: int = MAX_REPLY) -> list[T]:
    """As many as fit, and at least one."""
    kept: list[T] = []
    for item in items:
        room -= len(item.model_dump_json())
        if room < 0 and kept:
            break
        kept.append(item)
    return kept


def page_hint(shown: int, count: int, offset: int, none: str) -> str:
    if not count:
        return none
    if not shown:
        return f"There are only {count}. Repeat the call with a lower offset."
    if (end := offset + shown) < count:
        return f"Showing {offset + 1} to {end} of {count}. Repeat with offset={end} for more."
    return ""


def sources_in(reply: BaseModel) -> list[Citation]:
    return [source for part in _parts(reply) if isinstance(part, Compact) for source in part._sources]


def cut_long_texts(reply: Reply, start: int) -> None:
    longest = 0
    for part in _parts(reply):
        for name, value in part:
            if isinstance(value, str) and len(value) > MAX_TEXT:
                longest, end = max(longest, len(value)), start + MAX_TEXT
                setattr(part, name, "…" * bool(start) + value[start:end] + "…" * (end < len(value)))
    for source in sources_in(reply):
        if len(source.quote) > MAX_TEXT:
            source.quote = source.quote[start : start + MAX_TEXT]
    if longest > start + MAX_TEXT:
        reply.add_hint(
            f"A text of {longest} characters is cut. Repeat with text_offset={start + MAX_TEXT} to read on."
        )


def _parts(value: object) -> Iterator[BaseModel]:
    if isinstance(value, BaseModel):
        yield value
        value = [field for _, field in value]
    for inner in value if isinstance(value, list) else ():
        yield from _parts(inner)
