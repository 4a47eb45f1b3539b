"""The `arc-control-server` command."""

import importlib
import sys
from collections.abc import Mapping, Sequence

from arc_server.settings import ConfigurationError

COMMANDS: Mapping[str, tuple[str, str]] = {
    # first argument: (module of arc_server.commands, what it does)
    "export": ("export", "Write Arc's sidebar as bookmarks, Markdown or JSON. See export --help."),
    "pause": ("pause", "Stop every running agent's browser access at once."),
    "resume": ("resume", "End a pause."),
    "--version": ("version", "Print the version (also -v)."),
    "--help": ("help", "Print this text (also -h)."),
}
_SHORT = {"-v": "--version", "-h": "--help"}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the first argument names. Anything else starts the server."""
    argv = list(sys.argv[1:] if argv is None else argv)
    first = _SHORT.get(argv[0], argv[0]) if argv else ""
    module, rest = (COMMANDS[first][0], argv[1:]) if first in COMMANDS else ("serve", argv)
    try:
        status: int = importlib.import_module(f"arc_server.commands.{module}").main(rest)
    except ConfigurationError as error:
        print(f"arc-control-server: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status
