"""What a tool is, and how a typed function becomes one."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from django.core.exceptions import ImproperlyConfigured
from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from assistant.lookups.games import Content
from assistant.lookups.icons import with_icons_named
from assistant.lookups.scope import Scope, open_scope
from assistant.tools.replies import Reply, cut_long_texts
from corpus.actors import Actor
from corpus.errors import InvalidInput
from corpus.naming import find_book

_SHARED: dict[str, Any] = {
    "game": Annotated[str | None, Field(description="Its slug or name, if there are several.")],
    "book": Annotated[
        str | None,
        Field(description="Only this rulebook, by slug or name."),
    ],
    "as_of": Annotated[str | None, Field(description="In force on this day, as YYYY-MM-DD.")],
}
_TEXT_OFFSET = Annotated[int, Field(ge=0, description="To read on in a text that was cut.")]


@dataclass(frozen=True)
class Caller:
    reader: Actor = None
    origin: str = ""  # "https://host", for links
    visitor: str = ""  # whom limits are counted against
    scope: Scope | None = None  # set where the game and the day are not the caller's to choose


@dataclass(frozen=True)
class Call:
    """A tool's first argument."""

    caller: Caller
    game: str | None = None
    book: str | None = None
    as_of: str | None = None

    @cached_property
    def scope(self) -> Scope:
        caller = self.caller
        if caller.scope is None:
            return open_scope(
                self.game, reader=caller.reader, as_of=self.as_of, book=self.book, origin=caller.origin
            )
        if not self.book:
            return caller.scope
        if not caller.scope.includes(book := find_book(caller.scope.game, self.book)):
            raise InvalidInput(f"The reader has said that {book.name} is not in play.")
        return replace(caller.scope, book=book)


@dataclass(frozen=True)
class Tool:
    name: str
    label: str  # for the trace, such as "Searching the rules"
    description: str
    arguments: type[BaseModel]
    reply: type[BaseModel]
    run: Callable[..., BaseModel]
    needs: Content | None = None  # It is offered only where there is such data.
    core: bool = False  # listed over MCP even with no data
    outside: bool = False  # It reads something other than the game's rules and rulings.
    procedure: str = ""  # when and how to use it, which also brings its subject into scope
    replaces: bool = False  # the built-in tool of the same name

    def call(self, arguments: Mapping[str, Any], caller: Caller) -> BaseModel:
        """Raises a `RulesiteError` that says what to do instead."""
        try:
            given = dict(self.arguments.model_validate(arguments))
        except ValidationError as error:
            problems = [f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5]]
            raise InvalidInput(f"{self.name} cannot take these arguments. {'; '.join(problems)}.") from None
        start = given.pop("text_offset", 0)
        call = Call(caller, **{name: given.pop(name) for name in _SHARED if name in given})
        reply = self.run(call, **given)
        if isinstance(reply, Reply):
            # The site's own model must quote the text as it is stored, and is told the names beforehand.
            reply = reply if caller.scope else with_icons_named(reply, lambda: call.scope.game)
            cut_long_texts(reply, start)
        return reply


def tool(
    label: str,
    *,
    needs: Content | None = None,
    core: bool = False,
    outside: bool = False,
    procedure: str = "",
    replaces: bool = False,
    takes: tuple[str, ...] = ("game", "book", "as_of"),
) -> Callable[[Callable[..., BaseModel]], Tool]:
    """For a function that takes a `Call` and typed parameters, and returns a Pydantic model.

    Its docstring is the description. `takes` are the shared arguments that it accepts.
    """

    def define(run: Callable[..., BaseModel]) -> Tool:
        name, hints = run.__name__, get_type_hints(run, include_extras=True)
        own = list(inspect.signature(run).parameters.values())[1:]
        reply = hints.get("return")
        if not (isinstance(reply, type) and issubclass(reply, BaseModel) and run.__doc__):
            raise ImproperlyConfigured(
                f"The tool {name} needs a docstring, and must return a Pydantic model."
            )
        if not re.fullmatch(r"\w{1,64}", name, re.ASCII):
            raise ImproperlyConfigured(f"The name of the tool {name} must be at most 64 ASCII characters.")
        if bad := [one.name for one in own if one.name not in hints or one.name in (*_SHARED, "text_offset")]:
            raise ImproperlyConfigured(f"In the tool {name}, {bad[0]} needs a type, or has a reserved name.")
        fields: dict[str, Any] = {
            one.name: (hints[one.name], ... if one.default is one.empty else one.default) for one in own
        }
        fields |= {shared: (_SHARED[shared], None) for shared in takes}
        if issubclass(reply, Reply):
            fields["text_offset"] = (_TEXT_OFFSET, 0)
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        arguments = create_model(f"{name}_arguments", __config__=config, **fields)
        description = " ".join(run.__doc__.split())
        return Tool(
            name, label, description, arguments, reply, run, needs, core, outside, procedure, replaces
        )

    return define
