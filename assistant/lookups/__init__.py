"""The reads, as typed functions. The API, the site, the commands, MCP and Claude's tools all wrap these."""
