"""Running a tool for a client."""

import json
from base64 import b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

import anyio.from_thread
from mcp import types
from mcp.server import ServerRequestContext

from assistant.rate_limits import QUESTIONS, SEARCHES
from assistant.storable import storable
from assistant.tools import Tool
from assistant.tools.replies import Reply
from corpus.errors import Ambiguous, RulesiteError
from mcp_bridge.choosing import Chooser, choices_as_text
from mcp_bridge.listing import find_tool, input_schema
from mcp_bridge.visits import Visit, in_thread

_LIMITS = {"search_rules": SEARCHES, "ask": QUESTIONS}


async def call_tool(
    visit: Visit, context: ServerRequestContext[Any], params: types.CallToolRequestParams
) -> types.CallToolResult | types.InputRequiredResult:
    visit, chooser = replace(visit, tell=_progress_to(context)), Chooser(context, params)
    while True:
        try:
            return await in_thread(_run, visit, params.name, (params.arguments or {}) | chooser.chosen)
        except Ambiguous as ambiguity:
            outcome = await chooser.settle(ambiguity)
            if isinstance(outcome, types.InputRequiredResult):
                return outcome
            if not outcome:
                return _failure(choices_as_text(ambiguity))
        except RulesiteError as error:
            return _failure(str(error))


def _run(visit: Visit, name: str, arguments: dict[str, Any]) -> types.CallToolResult:
    tool = find_tool(visit, storable(name))
    if not visit.local and name in _LIMITS:
        _LIMITS[name].spend(visit.visitor)
    reply = tool.call(storable(_as_meant(tool, arguments)), visit)
    pictures = reply.pictures if isinstance(reply, Reply) else []
    images = [types.ImageContent(data=b64encode(data).decode(), mime_type="image/webp") for data in pictures]
    return types.CallToolResult(
        content=[types.TextContent(text=reply.model_dump_json()), *images],
        structured_content=reply.model_dump(mode="json"),
    )


def _as_meant(tool: Tool, arguments: dict[str, Any]) -> dict[str, Any]:
    """Agents send null for "left out", one item for a list of one, and a list as a string of JSON."""
    described, meant = input_schema(tool.arguments).get("properties", {}), {}
    for name, value in arguments.items():
        schema = described.get(name, {})
        kinds = {one.get("type") for one in schema.get("anyOf", [schema])}
        if "array" in kinds and isinstance(value, str) and value.startswith(('["', "[{")):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
        if value is not None:
            meant[name] = [value] if kinds == {"array"} and not isinstance(value, list) else value
    return meant


def _progress_to(context: ServerRequestContext[Any]) -> Callable[[str], None]:
    reports = count(1)  # The protocol wants a number that only grows, and a job's own restarts at each step.
    return lambda message: anyio.from_thread.run(
        context.session.report_progress, next(reports), None, message
    )


def _failure(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=message)], is_error=True)
