"""The `devtools` back end: the user's own browser, over its DevTools port."""

import asyncio
from pathlib import Path

from arc_server.browsers.base import Browser
from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.cdp.discovery import (
    Endpoint,
    endpoint_on,
    recorded_endpoint,
    usual_data_folders,
)
from arc_server.browsers.chromium.agent_window import SharedWindow
from arc_server.browsers.chromium.browser import ChromiumBrowser
from arc_server.browsers.chromium.targets import TargetLink
from arc_server.browsers.errors import BrowserUnavailable
from arc_server.browsers.wire import open_socket
from arc_server.clock import Clock
from arc_server.config import ChromiumSettings, Config

APPROVAL_SECONDS = 20.0


class NoDebuggingPort(BrowserUnavailable):
    code = "no_debugging_port"
    remedy = (
        "Ask the user to turn on remote debugging at chrome://inspect/#remote-debugging, or to "
        "set ARC_MCP_CDP_PORT to the port of a browser started with --remote-debugging-port. "
        "ARC_MCP_BROWSER=extension and ARC_MCP_BROWSER=launch need no port."
    )


class PortFileUnreadable(BrowserUnavailable):
    code = "port_file_unreadable"
    remedy = (
        "Ask the user to let the program that runs this server read that folder (on macOS, in "
        "System Settings > Privacy & Security > Files & Folders), or to set ARC_MCP_CDP_PORT to "
        "the port that chrome://inspect/#remote-debugging shows."
    )


class AwaitingApproval(BrowserUnavailable):
    code = "awaiting_approval"
    remedy = "Ask the user to press Allow in the browser's dialog, then try again."


class PortSource:
    name = "devtools"
    window_mode = "dedicated"

    def __init__(
        self, settings: ChromiumSettings, approval_seconds: float = APPROVAL_SECONDS
    ) -> None:
        self._settings = settings
        self._approval_seconds = approval_seconds
        self._opening: asyncio.Task[Connection] | None = None

    async def connect(self) -> Connection:
        # Giving up would dismiss the browser's approval dialog, so the attempt outlives the call.
        opening = self._opening = self._opening or asyncio.create_task(self._open())
        await asyncio.wait([opening], timeout=self._approval_seconds)
        if not opening.done():
            raise AwaitingApproval("The browser has not yet allowed the debugging connection.")
        self._opening = None
        return opening.result()

    async def aclose(self) -> None:
        if self._opening:
            self._opening.cancel()
            (outcome,) = await asyncio.gather(self._opening, return_exceptions=True)
            if isinstance(outcome, Connection):
                await outcome.aclose()

    async def _open(self) -> Connection:
        if port := self._settings.chosen_port:
            try:
                return Connection(await open_socket((await endpoint_on(port)).url, None))
            except OSError as error:
                raise NoDebuggingPort(
                    f"No browser accepted a connection on port {port}: {why_not(error)}."
                ) from None
        recorded, unreadable = recorded_endpoints(self._settings)
        problems = []
        for folder, endpoint in recorded.items():
            try:
                return Connection(await open_socket(endpoint.url, None))
            except OSError as error:
                problems.append(f" {folder.name}, on port {endpoint.port}: {why_not(error)}.")
        raise unreadable or NoDebuggingPort(
            "No running browser has remote debugging on." + "".join(problems)
        )


def recorded_endpoints(
    settings: ChromiumSettings,
) -> tuple[dict[Path, Endpoint], PortFileUnreadable | None]:
    """By data folder, with the error to give if none of them answers and a file was unreadable."""
    recorded, unread = {}, []
    for folder in [settings.profile_dir] if settings.profile_dir else usual_data_folders():
        try:
            if endpoint := recorded_endpoint(folder):
                recorded[folder] = endpoint
        except OSError as error:
            unread.append(f"DevToolsActivePort in {folder} cannot be read: {error.strerror}.")
    cause = " ".join([*unread, "So there is no telling whether remote debugging is on."])
    return recorded, PortFileUnreadable(cause) if unread else None


def why_not(error: OSError) -> str:
    if isinstance(error, ConnectionRefusedError):
        return "nothing listens there"
    return "the connection was declined" if "403" in str(error) else str(error) or "no answer"


def devtools_browser(config: Config, clock: Clock) -> Browser:
    link = TargetLink(PortSource(config), SharedWindow(config.state_dir, clock))
    return ChromiumBrowser(link, clock, config)
