"""The web: REST, MCP and the admin."""
