"""The DevTools protocol, whatever carries it: a port, a pipe or the extension."""
