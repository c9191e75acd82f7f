"""MCP over standard input and output."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

import anyio
from mcp import types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit

LAST_REPLIES_SECONDS = 60


async def serve(visit: Visit, version: str, alongside: Callable[[], AbstractContextManager[object]]) -> None:
    """`alongside` is entered once the SDK has sent all other output to standard error."""
    server, relay = build_server(visit, version), _Relay()
    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
        tasks.start_soon(relay.pass_in, incoming)
        tasks.start_soon(relay.pass_out, outgoing)
        with alongside(), relay.from_server:
            await server.run(relay.to_server, relay.from_server, server.create_initialization_options())


class _Relay:
    """The SDK drops unanswered requests when its input ends, and a script's input ends at once."""

    def __init__(self) -> None:
        self._requests, self.to_server = anyio.create_memory_object_stream[SessionMessage | Exception]()
        self.from_server, self._replies = anyio.create_memory_object_stream[SessionMessage]()
        self._unanswered: set[object] = set()

    async def pass_in(self, incoming: Any) -> None:
        async with incoming, self._requests:
            async for item in incoming:
                message = getattr(item, "message", None)
                if isinstance(message, types.JSONRPCRequest):
                    self._unanswered.add(message.id)
                elif isinstance(message, types.JSONRPCNotification) and message.method.endswith("/cancelled"):
                    cancelled = (message.params or {}).get("requestId")
                    self._unanswered = {one for one in self._unanswered if one != cancelled}
                await self._requests.send(item)
            with anyio.move_on_after(LAST_REPLIES_SECONDS):
                while self._unanswered:
                    await anyio.sleep(0.05)

    async def pass_out(self, outgoing: Any) -> None:
        async with outgoing, self._replies:
            async for item in self._replies:
                await outgoing.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    self._unanswered.discard(item.message.id)
