"""The `arc-control-server` command."""

import argparse
import logging
import os
import pkgutil
import sys
from collections.abc import Mapping, Sequence

from arc_server.environment import ConfigurationError

COMMANDS: Mapping[str, tuple[str, str]] = {
    # first argument: (its function in this package, what it does)
    "setup": (
        "setup.command:main",
        "Connect a browser and your MCP clients, or undo that. See setup --help.",
    ),
    "doctor": (
        "doctor:main",
        "Check what the chosen back end needs, and give the fix for each lack.",
    ),
    "mcp-config": ("mcp_config:main", "Print the entry for an MCP client. See mcp-config --help."),
    "call": ("call:main", "Run one tool from a shell: call TOOL name=value. See call --help."),
    "session": ("session:main", "With start, status or stop: keep one server for `call` to use."),
    "export": (
        "export:main",
        "Write Arc's sidebar as bookmarks, Markdown or JSON. See export --help.",
    ),
    "secret": ("secret:main", "With add, list or remove: what agents may type by name alone."),
    "pause": ("pause:pause", "Stop every running agent's browser access at once."),
    "resume": ("pause:resume", "End a pause."),
    "extension": (
        "extension:main",
        "With `install`: unpack the browser extension, print the steps.",
    ),
    "healer": ("healer:main", "Keep the DevTools port open across updates. See healer --help."),
    "--check-cdp": (
        "doctor:check_cdp",
        "Say whether DevTools answers, and how to set it up if not.",
    ),
    "--version": ("about:version", "Print the version (also -v)."),
    "--help": ("about:help_", "Print this text (also -h)."),
}
_SHORT = {"-v": "--version", "-h": "--help"}
_ENDED_BY_SIGPIPE = 141

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the first argument names. Anything else starts the server."""
    try:
        try:
            return _run(argv)
        finally:
            # Or a pipe that has closed is met only as Python exits.
            if sys.stdout and not sys.stdout.closed:
                sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _ENDED_BY_SIGPIPE


def _run(argv: Sequence[str] | None) -> int:
    logging.basicConfig(stream=sys.stderr, format="arc-control-server: %(message)s")
    try:
        argv = _apply_flags(sys.argv[1:] if argv is None else argv)
        first = _SHORT.get(argv[0], argv[0]) if argv else ""
        command, rest = (
            (COMMANDS[first][0], argv[1:]) if first in COMMANDS else ("serve:main", argv)
        )
        # `doctor` names them in its report, and `call` has its server do so.
        if first not in ("doctor", "call"):
            warn_of_unknown_variables()
        if first in COMMANDS and first.startswith("--"):
            _check_guardrails()
        status: int = pkgutil.resolve_name(f"{__name__}.{command}")(rest)
    except ConfigurationError as error:
        print(f"arc-control-server: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return status


def warn_of_unknown_variables() -> None:
    from arc_server.config import unknown_variables

    for warning in unknown_variables():
        log.warning("%s", warning)


def _check_guardrails() -> None:
    """So that `--version` tries a configuration out, as it does with arc-control-mcp."""
    from arc_server.config import GuardrailSettings
    from arc_server.guardrails.audit_log import AuditLog

    if audit_log := GuardrailSettings.load().audit_log:
        AuditLog(audit_log)


def _apply_flags(argv: Sequence[str]) -> list[str]:
    """Set the variables that flags such as `--browser` stand for. Returns the other words."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--browser")
    parser.add_argument("--headless", action="store_const", const="1")
    parser.add_argument("--compact", action="store_const", const="1")
    try:
        flags, others = parser.parse_known_args(argv)
    except argparse.ArgumentError as error:
        raise ConfigurationError(f"{error}; see --help") from None
    for name, value in vars(flags).items():
        if value is not None:
            os.environ[f"ARC_MCP_{name.upper()}"] = value
    return others
