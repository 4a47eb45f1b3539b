"""Arc's sidebar, archive and history as values: parsers, queries and export formats."""
