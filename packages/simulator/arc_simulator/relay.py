"""One DevTools connection, passed to Chromium except where the browser would differ."""

import asyncio
import contextlib
import json
from collections import deque
from dataclasses import dataclass, field

from aiohttp import ClientWebSocketResponse, WSMsgType, web

from arc_simulator.browser import Browser
from arc_simulator.chromium import Message
from arc_simulator.engine import Engine
from arc_simulator.model import Tab
from arc_simulator.tasks import Tasks, until

_REFUSED_UNDER = {
    "Browser.setDownloadBehavior": "devtools-no-download-events",
    "Page.printToPDF": "devtools-no-printing",
}


@dataclass(frozen=True)
class Command:
    """A command that a client sent. `foreign` means that another browser received it."""

    method: str
    tab_id: str | None
    foreign: bool


@dataclass
class Faults:
    frozen: set[str] = field(default_factory=set)
    drop_after: str | None = None


class Relay:
    def __init__(
        self,
        browser: Browser,
        engine: Engine,
        faults: Faults,
        commands: deque[Command],
        target: str | None,
    ) -> None:
        self._browser = browser
        self._engine = engine
        self._faults = faults
        self._commands = commands
        # The target of each session. A page's own socket has one without a session id.
        self._targets: dict[str | None, str | None] = {None: target}
        self._last_command: tuple[int, str | None] | None = None

    async def run(self, client: web.WebSocketResponse, chromium: ClientWebSocketResponse) -> None:
        """Returns when either side has gone, or the socket is to be dropped."""
        tasks = Tasks()
        both = [tasks.start(way(client, chromium)) for way in (self._inward, self._outward)]
        try:
            await asyncio.wait(both, return_when=asyncio.FIRST_COMPLETED)
        finally:
            await tasks.cancel()

    async def _inward(
        self, client: web.WebSocketResponse, chromium: ClientWebSocketResponse
    ) -> None:
        with contextlib.suppress(ConnectionError):
            async for frame in client:
                if frame.type is not WSMsgType.TEXT:
                    return
                command = _parse(frame.data)
                if command is None or not await self._intercept(command, client):
                    await chromium.send_str(frame.data)

    async def _outward(
        self, client: web.WebSocketResponse, chromium: ClientWebSocketResponse
    ) -> None:
        with contextlib.suppress(ConnectionError):
            async for frame in chromium:
                if frame.type is not WSMsgType.TEXT:
                    return
                text = frame.data
                # Screenshots are large, so only what may concern us is parsed.
                if self._last_command or '"targetInfo' in text[:200]:
                    message = json.loads(text)
                    if (message.get("id"), message.get("sessionId")) == self._last_command:
                        return
                    text = self._censor(message)
                if text:
                    await client.send_str(text)

    def _censor(self, message: Message) -> str | None:
        """Leave out the targets that belong to the simulator, not to a tab."""
        params, result = message.get("params", {}), message.get("result", {})
        if "targetInfos" in result:
            result["targetInfos"] = list(filter(self._engine.shows, result["targetInfos"]))
        if target := params.get("targetInfo"):
            if "sessionId" in params:
                self._targets[params["sessionId"]] = target["targetId"]
            if self._engine.is_scaffolding(target):
                return None
        return json.dumps(message)

    async def _intercept(self, command: Message, client: web.WebSocketResponse) -> bool:
        """Whether the command ends here."""
        browser, method, params = self._browser, command["method"], command.get("params", {})
        session = command.get("sessionId")
        addressee = self._targets.get(session)
        tab = self._tab(params.get("targetId") or addressee)
        foreign = self._engine is not browser.engine
        self._commands.append(Command(method, tab.id if tab else None, foreign))
        if foreign:
            return False
        if addressee and tab and (tab.id in self._faults.frozen or self._has("devtools-frozen")):
            return True
        if self._should_drop(method):
            self._last_command = command["id"], session

        routing = {"id": command["id"], **({"sessionId": session} if session else {})}
        if self._has(_REFUSED_UNDER.get(method, "")):
            await client.send_json({"error": {"code": -32000, "message": "Not allowed"}, **routing})
            return True

        result: Message = {}
        match method:
            case "Target.createTarget" if browser.identity.survives_create_target:
                result = await self._create_unlisted(params.get("url") or "about:blank")
            case "Target.createTarget" | "Browser.close" | "Browser.crash":
                browser.quit()
                return True
            case "Target.activateTarget" | "Page.bringToFront" if tab:
                self._show(tab)
                browser.activate()
            case "Target.setAutoAttach" if params.get("autoAttach") and not (addressee or session):
                # Attaching to everything makes the browser switch the visible tab.
                shown = browser.user_window.active_tab
                self._show(next((t for t in browser.tabs.values() if t.page and t != shown), None))
                return False
            case _:
                return False
        await client.send_json({"result": result, **routing})
        return True

    def _has(self, quirk: str) -> bool:
        return quirk in self._browser.quirks

    def _should_drop(self, method: str) -> bool:
        if method == self._faults.drop_after:
            self._faults.drop_after = None
            return True
        if self._has("devtools-drops-socket") and method.startswith("Input."):
            self._browser.quirks.discard("devtools-drops-socket")
            return True
        return False

    def _tab(self, target: str | None) -> Tab | None:
        return self._browser.tab_of(self._engine.page(target))

    def _show(self, tab: Tab | None) -> None:
        browser = self._browser
        holder = next((w for w in browser.open_windows if tab and w.active_tab is tab), None)
        if tab and (window := holder or browser.front_window):
            browser.select(window, tab)
            browser.raise_window(window)

    async def _create_unlisted(self, url: str) -> Message:
        tab = self._browser.add_tab(url, None)
        self._browser.navigator.wake(tab)
        await until(lambda: tab.page or tab.pending_url is None)
        return {"targetId": tab.page.target_id} if tab.page else {}


def _parse(text: str) -> Message | None:
    """None for a malformed command, which Chromium answers in its own words."""
    with contextlib.suppress(ValueError):
        match command := json.loads(text):
            case {"id": int(), "method": str()} if isinstance(command.get("params", {}), dict):
                return dict(command)
    return None
