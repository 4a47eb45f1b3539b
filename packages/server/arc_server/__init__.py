"""The MCP server: tools, the pipeline around them, and the browsers behind them."""
