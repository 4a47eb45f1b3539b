"""`TabDriver` over the DevTools protocol, whether a port, a pipe or the extension carries it."""
