"""Writes as the API and MCP take them: plain data in, the same operations and roles as the admin."""
