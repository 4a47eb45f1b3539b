"""The sidebar in formats that other programs read."""
