"""The MCP server: tools, the pipeline around them, and the browsers behind them."""

import pkgutil
from typing import TYPE_CHECKING

from arc_server.released import serve_old_paths

if TYPE_CHECKING:
    from arc_server.app import application
    from arc_server.config import Config, ConfigurationError
    from arc_server.frontends.python import BrowserHandle, TabHandle, connect
    from arc_server.frontends.python_replies import ToolFailed, ToolReply

__all__ = [
    "BrowserHandle",
    "Config",
    "ConfigurationError",
    "TabHandle",
    "ToolFailed",
    "ToolReply",
    "application",
    "connect",
]

_HOMES = {
    "application": "app",
    **dict.fromkeys(("Config", "ConfigurationError"), "config"),
    **dict.fromkeys(("BrowserHandle", "TabHandle", "connect"), "frontends.python"),
    **dict.fromkeys(("ToolFailed", "ToolReply"), "frontends.python_replies"),
}

serve_old_paths()


def __getattr__(name: str) -> object:
    """On first use, so that a command imports only what it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return pkgutil.resolve_name(f"{__name__}.{_HOMES[name]}:{name}")
