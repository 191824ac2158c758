"""Every tool, defined once. REST, MCP, the command, the admin and the DSH bundle all call these."""
