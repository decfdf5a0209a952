"""A project's functions and actions as MCP tools."""
