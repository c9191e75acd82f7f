"""The tools that a caller is offered, as the protocol describes them."""

from functools import cache
from typing import Any

from mcp import types
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from assistant.catalogue import all_tools, listed_tools
from assistant.tools import Tool
from assistant.tools.registry import FOR_EDITORS, WRITING
from corpus.errors import NotFound
from corpus.models import Game
from corpus.naming import near
from mcp_bridge.editing import editors_tools
from mcp_bridge.visits import Visit

MAX_GAMES_NAMED = 30


def list_tools(visit: Visit) -> list[types.Tool]:
    games = _games_here(visit)
    return [
        types.Tool(
            name=tool.name,
            title=tool.name.replace("_", " ").capitalize(),
            description=" ".join(
                filter(None, [tool.description, tool.procedure, games if tool.name == "search_rules" else ""])
            ),
            input_schema=input_schema(tool.arguments),
            output_schema=_output_schema(tool.reply),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.name not in WRITING,
                idempotent_hint=tool.name not in WRITING,
                destructive_hint=False,
                open_world_hint=tool.outside,
            ),
        )
        for tool in [*listed_tools(visit.reader), *editors_tools(visit)]
    ]


def find_tool(visit: Visit, name: str) -> Tool:
    """A read tool works even if it is not listed: the data may have come or gone since the listing."""
    tools = {tool.name: tool for tool in [*all_tools(), *editors_tools(visit)]}
    if name in tools:
        return tools[name]
    if name in FOR_EDITORS:
        raise NotFound(
            f"{name} is for editors: log in at /mcp/editor and allow editing, or use `rulesite mcp --editor`."
        )
    raise NotFound(f"There is no tool “{name[:80]}”.", near(name, tools))


@cache
def input_schema(arguments: type[BaseModel]) -> dict[str, Any]:
    return arguments.model_json_schema(schema_generator=_WithoutNulls)


@cache
def _output_schema(reply: type[BaseModel]) -> dict[str, Any]:
    schema = reply.model_json_schema(mode="serialization", schema_generator=_WithoutDefaults)
    return {"type": "object"} | schema  # A recursive model's schema is a bare reference.


def _games_here(visit: Visit) -> str:
    """Knowing these saves the agent a call. Only slugs are given, since names are editors' own text."""
    games = list(Game.objects.listed_for(visit.reader).values_list("slug", "is_demo"))
    real = [slug for slug, is_demo in games if not is_demo]
    if len(real) == 1 or len(games) == 1:
        return f"With no `game`, this site reads {(real or games[0])[0]}."
    slugs = real or [slug for slug, _ in games]
    return f"Pass `game`, one of: {', '.join(slugs)}." if 0 < len(slugs) <= MAX_GAMES_NAMED else ""


class _Untitled(GenerateJsonSchema):
    """Titles only repeat the names, and an agent pays for every word."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def model_schema(self, schema: Any) -> JsonSchemaValue:
        return {key: value for key, value in super().model_schema(schema).items() if key != "title"}


class _WithoutDefaults(_Untitled):
    """A reply leaves out what is empty, so its defaults say nothing."""

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])


class _WithoutNulls(_Untitled):
    """An optional argument gets its plain type, which more clients can show, and no empty default."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if key != "default" or value}
