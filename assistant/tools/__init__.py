"""The read tools. The MCP bridge and the language model inside the product use the same definitions."""

from assistant.tools.definition import Call, Caller, Tool, tool
from assistant.tools.registry import tools_with
from assistant.tools.replies import Reply

__all__ = ["Call", "Caller", "Reply", "Tool", "tool", "tools_with"]
