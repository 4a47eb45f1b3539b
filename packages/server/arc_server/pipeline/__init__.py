"""The way of a call, from a name and JSON arguments to a reply."""
