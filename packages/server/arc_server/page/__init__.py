"""The server side of page_js."""
