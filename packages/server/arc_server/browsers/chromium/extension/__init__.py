"""The server's side of the `extension` back end."""
