"""The optional DevTools port of a browser that is driven by Apple Events."""

import asyncio
import shlex

from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.cdp.connection import Connection, in_tabs
from arc_server.browsers.cdp.discovery import HOST, endpoint_on
from arc_server.browsers.cdp.session import Json, Params, Session
from arc_server.browsers.errors import DevToolsUnavailable
from arc_server.browsers.retries import again_if_disconnected
from arc_server.browsers.wire import open_socket
from arc_server.installation import typed


class PortSilent(DevToolsUnavailable):
    remedy = "Ask the user to follow `setup`. Every other tool works without DevTools."

    def __init__(self, cause: str, port: int, setup: str) -> None:
        super().__init__(cause, enabled=True, port=port, setup=setup)
        self.setup = setup


class TabNotOnPort(DevToolsUnavailable):
    code = "tab_not_on_port"
    remedy = (
        "Nothing was driven. If the page was navigating, try again. Otherwise another browser "
        "has the port: ask the user to close it, or to set ARC_MCP_CDP_PORT."
    )

    def __init__(self, port: int) -> None:
        super().__init__(f"No page on DevTools port {port} carries the mark put into this tab.")


class TargetFrozen(DevToolsUnavailable):
    code = "target_frozen"
    remedy = "Nothing was driven. reload_tab may revive it."

    def __init__(self) -> None:
        super().__init__("The page at this tab's address does not answer over DevTools.")


_CONNECT_SECONDS = 20.0
_ASKS_THE_USER = "/devtools/browser"


class DebugPort:
    """One connection, made when it is first needed and again after it drops."""

    def __init__(self, number: int, launch: Launch) -> None:
        self.number = number
        self._launch = launch
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()

    @property
    def has_answered(self) -> bool:
        return self._connection is not None

    async def browser(self, *, quietly: bool = False) -> Session:
        """With `quietly`, a port that would ask the user to allow the connection is left alone."""
        async with self._connecting:
            if self._connection and self._connection.closed:
                await self._connection.aclose()
            if self._connection is None or self._connection.closed:
                self._connection = await self._connect(quietly)
            return self._connection.browser

    async def ask(self, method: str, params: Params = None) -> Json:
        """For a command that changes nothing, and so may be sent again on a new connection."""

        async def attempt() -> Json:
            return await (await self.browser()).send(method, params)

        return await again_if_disconnected(attempt)

    async def pages(self) -> list[Json]:
        targets = (await self.ask("Target.getTargets"))["targetInfos"]
        return [info for info in in_tabs(targets) if info["type"] == "page"]

    async def aclose(self) -> None:
        if self._connection:
            await self._connection.aclose()

    async def _connect(self, quietly: bool) -> Connection:
        address = f"{HOST}:{self.number}"
        try:
            endpoint = await endpoint_on(self.number)
            if quietly and endpoint.path == _ASKS_THE_USER:
                raise ConnectionError("it would ask the user")
            return Connection(await open_socket(endpoint.url, _CONNECT_SECONDS))
        except ConnectionRefusedError:
            cause = f"Nothing is listening on {address}."
        except OSError as error:
            cause = f"{address} gave no DevTools connection: {str(error) or 'no answer'}."
        raise PortSilent(cause, self.number, self._setup())

    def _setup(self) -> str:
        name = self._launch.process
        return (
            f"1. Quit {name} fully (Cmd-Q). A running copy ignores the flag, and the switch on its "
            "inspect page does not replace it.\n"
            f"2. Run: {shlex.join(self._launch.command(self.number))}\n"
            f"3. Check with: {typed('--check-cdp')}\n"
            f"An update drops the flag; `{typed('healer install')}` puts it back.\n"
            f"While the port is open, any program on this Mac can drive {name} through it. "
            f"Once an agent has acted, {name} does not scan or quarantine downloads until it "
            "quits, unless ARC_MCP_DOWNLOAD_PATHS is 0."
        )
