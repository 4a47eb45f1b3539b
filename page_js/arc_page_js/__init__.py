"""The JavaScript that runs inside a page, as package resources."""
