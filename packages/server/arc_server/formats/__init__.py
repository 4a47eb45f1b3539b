"""Ways out: an outcome as its reader gets it."""
