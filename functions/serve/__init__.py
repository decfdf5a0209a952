"""The servers: the REST API, MCP and the review console."""
