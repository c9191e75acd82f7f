"""Logging an MCP client in, as the MCP specification has it. `mcp_bridge.access` checks the tokens."""
