"""The optional DevTools port. Only the check's own tab is attached to."""

import asyncio
import itertools
import json
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from arc_simulator.check import basics, tabs
from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import LONGEST_SECONDS, Bench, Failed, NotTried, Tab, require
from arc_simulator.host import OFF

_NOTES_INPUT = (
    "for (const type of ['click', 'keyup']) "
    "addEventListener(type, () => (document.title += ' ' + type))"
)
_NEXT_FRAME = "new Promise(requestAnimationFrame)"
_CANCELS = "addEventListener('check', (event) => event.preventDefault())"
_ASKS = "dispatchEvent(new Event('check', { cancelable: true })) ? 'missed' : 'heard'"
_ANSWERS = "addEventListener('check', (event) => event.relatedTarget?.appendData('answered'))"
_QUESTION = """((relatedTarget) => {
  dispatchEvent(new FocusEvent('check', { relatedTarget }));
  return relatedTarget.data;
})(new Text())"""
_SAVES = """Object.assign(document.createElement('a'), {
  href: URL.createObjectURL(new Blob(['check'])), download: '%s'
}).click()"""
_CHOOSES = "Object.assign(document.createElement('input'), { type: 'file' }).click()"


async def _socket_url(bench: Bench) -> str:
    port, environ = bench.host.port, bench.host.environ
    if port is None:
        raise NotTried("ARC_MCP_CDP turns it off")
    url, limit = f"http://127.0.0.1:{port}/json/version", aiohttp.ClientTimeout(LONGEST_SECONDS)
    try:
        async with aiohttp.request("GET", url, timeout=limit) as page:
            require(page.status == 200, f"it answers with status {page.status}")
            path = urlsplit(json.loads(await page.read())["webSocketDebuggerUrl"]).path
    except (aiohttp.ClientError, TimeoutError):
        asked_for = environ.get("ARC_MCP_CDP") or environ.get("ARC_MCP_CDP_PORT")
        raise (Failed if asked_for else NotTried)(f"nothing answers on port {port}") from None
    except (ValueError, LookupError, TypeError):
        raise Failed("what answers is not a browser") from None
    return f"ws://127.0.0.1:{port}{path}"


class _Socket:
    """Called with a command, which goes to the tab once one is attached."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse, seconds: float) -> None:
        self.session: dict[str, str] = {}
        self._socket = socket
        self._seconds = seconds
        self._ids = itertools.count(1)
        self._heard: list[Any] = []

    async def __call__(self, method: str, **params: object) -> Any:
        return await self._send(method, params, self.session)

    async def to_browser(self, method: str, **params: object) -> Any:
        return await self._send(method, params, {})

    async def event(self, method: str, **having: object) -> Any:
        """The parameters of the first such event, though it may have come already."""

        def wanted(message: Any) -> bool:
            named = message.get("method") == method
            return bool(named and having.items() <= message["params"].items())

        return (await self._first(wanted, f"no {method} came"))["params"]

    async def _send(self, method: str, params: object, session: dict[str, str]) -> Any:
        number = next(self._ids)
        await self._socket.send_json({"id": number, "method": method, "params": params, **session})
        answer = await self._first(lambda one: one.get("id") == number, f"{method} got no answer")
        require("result" in answer, f"{method} was refused")
        return answer["result"]

    async def _first(self, wanted: Callable[[Any], bool], instead: str) -> Any:
        if found := next(filter(wanted, self._heard), None):
            return found
        try:
            async with asyncio.timeout(self._seconds if self.session else LONGEST_SECONDS):
                async for frame in self._socket:
                    if frame.type is aiohttp.WSMsgType.TEXT:
                        self._heard.append(message := frame.json())
                        if wanted(message):
                            return message
        except TimeoutError:
            raise Failed(instead) from None
        raise Failed(f"the socket dropped, and {instead}")


@asynccontextmanager
async def _attached(bench: Bench, tab: Tab) -> AsyncIterator[_Socket]:
    url = await bench.once(_socket_url)
    try:
        async with aiohttp.ClientSession() as client, client.ws_connect(url) as socket:
            command = _Socket(socket, bench.patience.seconds)
            targets = (await command("Target.getTargets"))["targetInfos"]
            ours = [one["targetId"] for one in targets if one["url"] == tab.url]
            require(ours, "it does not list the tab: the port is another browser's")
            command.session = await command("Target.attachToTarget", targetId=ours[0], flatten=True)
            yield command
    except (aiohttp.ClientError, ConnectionError) as error:
        raise Failed(f"the socket failed: {error}") from None


async def _press(command: _Socket) -> None:
    for kind in ("mousePressed", "mouseReleased"):
        await command("Input.dispatchMouseEvent", type=kind, x=5, y=5, button="left", clickCount=1)


@assumes(basics.running)
async def devtools_port(bench: Bench) -> None:
    """The DevTools port gives the address of its socket"""
    await bench.once(_socket_url)


@assumes(devtools_port, tabs.page_loads)
async def devtools_answers(bench: Bench) -> None:
    """A tab's target can be attached to, and answers"""
    async with _attached(bench, await bench.tab()) as command:
        await command("Page.enable")


@assumes(devtools_answers, tabs.javascript)
async def devtools_same_browser(bench: Bench) -> None:
    """A mark that execute puts in the page shows through the port"""
    tab, mark = await bench.tab(), secrets.token_hex(8)
    await tabs.execute(bench, tab.id, f"document.documentElement.id = '{mark}'")
    async with _attached(bench, tab) as command:
        document = json.dumps(await command("DOM.getDocument"))
    require(mark in document, "it does not: the port is another browser's")


@assumes(devtools_same_browser)
async def devtools_background(bench: Bench) -> None:
    """A tab that is not selected takes input and gives a screenshot"""
    tab = await bench.tab()
    front = (await bench.push(bench.address(held=True)))["id"]
    async with _attached(bench, tab) as command:
        await command("Emulation.setFocusEmulationEnabled", enabled=True)
        await command("Input.dispatchMouseEvent", type="mouseMoved", x=5, y=5)
        await command("Page.startScreencast", format="jpeg", maxWidth=1, maxHeight=1)
        require((await command("Page.captureScreenshot", format="jpeg"))["data"], "it is empty")
    require(await bench.ask("activeTab") == front, "the window turned to that tab")


@assumes(devtools_background)
async def devtools_real_input(bench: Bench) -> None:
    """A tab that is not selected draws, and a real press and key there do not select it"""
    tab = await bench.tab()
    await tabs.execute(bench, tab.id, _NOTES_INPUT)
    front = (await bench.push(bench.address(held=True)))["id"]
    async with _attached(bench, tab) as command:
        await command("Emulation.setFocusEmulationEnabled", enabled=True)
        await command("Page.startScreencast", format="jpeg", maxWidth=1, maxHeight=1)
        await command("Runtime.evaluate", expression=_NEXT_FRAME, awaitPromise=True)
        await _press(command)
        for kind in ("rawKeyDown", "keyUp"):
            await command("Input.dispatchKeyEvent", type=kind, key="a")
        heard = await command("Runtime.evaluate", expression="document.title")
    require(heard["result"]["value"].endswith("click keyup"), "the page did not hear both")
    require(await bench.ask("activeTab") == front, "the window turned to that tab")


@assumes(devtools_same_browser)
async def devtools_start_script(bench: Bench) -> None:
    """Scripts that the port starts with a document answer execute, in any world"""
    tab, url = await bench.tab(), bench.address()
    async with _attached(bench, tab) as command:
        await command("Page.enable")
        await command("Page.addScriptToEvaluateOnNewDocument", source=_CANCELS, worldName="check")
        await command("Page.addScriptToEvaluateOnNewDocument", source=_ANSWERS)
        await command("Page.navigate", url=url)
        await bench.arrival(tab.id, url)
        answer = await tabs.execute(bench, tab.id, f"[{_QUESTION}, {_ASKS}]")
    require("heard" in str(answer), "one in a world of its own does not")
    require("answered" in str(answer), "one in the page's world does not")


@assumes(devtools_same_browser)
async def devtools_opener(bench: Bench) -> None:
    """A gesture from the port lets execute open a tab, and the port names that tab's opener"""
    tab = await bench.tab()
    async with _attached(bench, tab) as command:
        await command("Runtime.evaluate", expression="0", userGesture=True)
        opened = await tabs.execute(bench, tab.id, "window.open(location.href + '0') && 'opened'")
        require("opened" in str(opened), "the popup was blocked")
        listed = (await command("Target.getTargets"))["targetInfos"]
    ours = [one["targetId"] for one in listed if one["url"] == tab.url]
    require(any(one.get("openerId") in ours for one in listed), "no target names its opener")


@assumes(devtools_real_input, basics.system_events)
async def devtools_stays_behind(bench: Bench) -> None:
    """A real press in a tab that is not selected does not bring the browser to the front"""
    tab = await bench.tab()
    await bench.push(bench.address(held=True))
    if (await bench.ask("about"))["front"]:
        raise NotTried("the browser was in front already")
    async with _attached(bench, tab) as command:
        await command("Emulation.setFocusEmulationEnabled", enabled=True)
        await _press(command)
    await asyncio.sleep(bench.patience.glance)
    require(not (await bench.ask("about"))["front"], "it came to the front")


@assumes(devtools_same_browser)
async def devtools_file_chooser(bench: Bench) -> None:
    """A file chooser can be kept from showing"""
    async with _attached(bench, await bench.once(Bench.tab)) as command:
        await command("Page.enable")
        await command("Page.setInterceptFileChooserDialog", enabled=True)
        await command("Runtime.evaluate", expression=_CHOOSES, userGesture=True)
        await command.event("Page.fileChooserOpened")


@assumes(devtools_same_browser)
async def devtools_viewport(bench: Bench) -> None:
    """A tab can be given a size of its own"""
    async with _attached(bench, await bench.once(Bench.tab)) as command:
        size = {"width": 400, "height": 300, "deviceScaleFactor": 0, "mobile": False}
        await command("Emulation.setDeviceMetricsOverride", **size)
        width = (await command("Runtime.evaluate", expression="innerWidth"))["result"]["value"]
    require(width == size["width"], f"it is {width} wide")


@assumes(devtools_same_browser)
async def devtools_printing(bench: Bench) -> None:
    """A tab can be printed to a PDF"""
    async with _attached(bench, await bench.once(Bench.tab)) as command:
        require((await command("Page.printToPDF"))["data"], "it is empty")


@assumes(devtools_same_browser)
async def devtools_downloads(bench: Bench) -> str:
    """A download ends with no question, and the port names a file that can be read"""
    if bench.host.environ.get("ARC_MCP_DOWNLOAD_PATHS", "").strip().lower() in OFF:
        raise NotTried("ARC_MCP_DOWNLOAD_PATHS turns it off")
    tab, name = await bench.tab(), f"simulator-check-{secrets.token_hex(4)}.txt"
    async with _attached(bench, tab) as command:
        events = {"behavior": "default", "eventsEnabled": True}
        await command.to_browser("Browser.setDownloadBehavior", **events)
        await command.to_browser("Target.setDiscoverTargets", discover=True)
        await tabs.execute(bench, tab.id, _SAVES % name)
        guid = (await command.event("Browser.downloadWillBegin", suggestedFilename=name))["guid"]
        ended = await command.event("Browser.downloadProgress", guid=guid, state="completed")
    require(ended.get("filePath"), f"it gives no path: delete {name} yourself")
    file = Path(ended["filePath"])
    try:
        require(file.name == name and file.read_text() == "check", f"{file} is another file")
        file.unlink()
    except OSError as error:
        raise Failed(f"{file}: {error.strerror}") from None
    return f"in {file.parent}; restart the browser, which checks no download until then"
