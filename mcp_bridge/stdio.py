"""MCP over standard input and output."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from mcp.server.stdio import stdio_server

from mcp_bridge.server import build_server
from mcp_bridge.visits import Visit


async def serve(visit: Visit, version: str, alongside: Callable[[], AbstractContextManager[object]]) -> None:
    """`alongside` is entered once the SDK has sent all other output to standard error."""
    server = build_server(visit, version)
    async with stdio_server() as (incoming, outgoing):
        with alongside():
            await server.run(incoming, outgoing, server.create_initialization_options())
