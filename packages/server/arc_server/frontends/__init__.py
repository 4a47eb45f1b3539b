"""Ways in: MCP and the command line."""
