"""Subcommands of `arc-control-server`. Each module has `main(argv) -> int`."""
