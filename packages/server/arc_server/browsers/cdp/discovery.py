"""Where a browser's DevTools socket is."""

import asyncio
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from arc_server.environment import xdg_folder

HOST = "127.0.0.1"
BY_THE_SWITCH = "/devtools/browser"
"""The path on a port that the browser's own switch opened, where each connection needs approval."""

_HTTP_SECONDS = 5.0
_LARGEST_ANSWER = 2**16

# Arc crashes when DevTools opens a tab, and Dia never shows one. Each has a back end of its own.
_MAC_FOLDERS = (
    "Google/Chrome",
    "Microsoft Edge",
    "BraveSoftware/Brave-Browser",
    "Chromium",
    "net.imput.helium",
    "Vivaldi",
)
_LINUX_FOLDERS = (
    "google-chrome",
    "microsoft-edge",
    "BraveSoftware/Brave-Browser",
    "chromium",
    "net.imput.helium",
    "vivaldi",
)


@dataclass(frozen=True)
class Endpoint:
    port: int
    path: str

    @property
    def url(self) -> str:
        return f"ws://{HOST}:{self.port}{self.path}"


async def endpoint_on(port: int) -> Endpoint:
    """Raises `OSError` if nothing listens there, or something that is no browser."""
    return await asyncio.to_thread(_ask, port)


def _ask(port: int) -> Endpoint:
    import http.client

    connection = http.client.HTTPConnection(HOST, port, timeout=_HTTP_SECONDS)
    try:
        connection.request("GET", "/json/version")
        with connection.getresponse() as response:
            if response.status == http.client.NOT_FOUND:
                # A port opened by the browser's own switch serves nothing but this socket.
                return Endpoint(port, BY_THE_SWITCH)
            address = json.loads(response.read(_LARGEST_ANSWER))["webSocketDebuggerUrl"]
        # Only the path: whatever answered must not send us to another host.
        return Endpoint(port, urlsplit(address).path)
    except (http.client.HTTPException, ValueError, LookupError, TypeError, AttributeError):
        raise ConnectionError("what answers there is not a browser") from None
    finally:
        connection.close()


def usual_data_folders() -> list[Path]:
    if sys.platform == "darwin":
        return [Path.home() / "Library/Application Support" / name for name in _MAC_FOLDERS]
    return [xdg_folder("XDG_CONFIG_HOME", ".config") / name for name in _LINUX_FOLDERS]


def recorded_endpoint(folder: Path) -> Endpoint | None:
    """What `DevToolsActivePort` says. The file outlives the browser that wrote it.

    Raises OSError if the file may be there and cannot be read.
    """
    try:
        port, path = (folder / "DevToolsActivePort").read_text(encoding="ascii").split()
        valid = 0 < int(port) < 2**16 and path.startswith("/devtools/browser")
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return Endpoint(int(port), path) if valid else None
