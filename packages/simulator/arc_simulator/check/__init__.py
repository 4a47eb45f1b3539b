"""Tries, on the Mac that is there, what the server and the simulator assume about it."""
