"""What a command must know before the settings are loaded. It imports nothing that is slow."""

import os
import sys
from pathlib import Path

PREFIX = "ARC_MCP_"
ON = ("1", "true", "yes", "on")


class ConfigurationError(Exception):
    """A setting that the server must not start with. The message names the variable."""


def expanded(path: Path) -> Path:
    """Raises ValueError."""
    try:
        return path.expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"{path} begins with a home folder that does not exist") from None


def variables() -> dict[str, str]:
    """The server's variables that are set, by the names of their settings."""
    ours = ((name, value) for name, value in os.environ.items() if name.upper().startswith(PREFIX))
    return {name[len(PREFIX) :].lower(): value for name, value in ours if value}


def default_state_dir() -> Path:
    """A folder that the first release made stays in use: it may hold a pause, or a pairing."""
    first = Path.home() / "Library/Application Support/arc-control-mcp"
    if sys.platform != "linux" or os.path.lexists(first):
        return first
    return xdg_folder("XDG_STATE_HOME", ".local/state") / "arc-control-mcp"


def xdg_folder(variable: str, in_home: str) -> Path:
    """The XDG specification has a relative path ignored."""
    chosen = Path(os.environ.get(variable, ""))
    return chosen if chosen.is_absolute() else Path.home() / in_home
