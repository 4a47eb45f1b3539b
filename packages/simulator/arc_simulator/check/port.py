"""The optional DevTools port. Only the check's own tab is attached to."""

import asyncio
import itertools
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from arc_simulator.check import basics, tabs
from arc_simulator.check.assumption import assumes
from arc_simulator.check.bench import LONGEST_SECONDS, Bench, Failed, NotTried, Tab, require

Command = Callable[..., Awaitable[Any]]

_NOTES_INPUT = (
    "for (const type of ['click', 'keyup']) "
    "addEventListener(type, () => (document.title += ' ' + type))"
)
_NEXT_FRAME = "new Promise(requestAnimationFrame)"
_CANCELS = "addEventListener('check', (event) => event.preventDefault())"
_ASKS = "dispatchEvent(new Event('check', { cancelable: true })) ? 'missed' : 'heard'"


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


@asynccontextmanager
async def _attached(bench: Bench, tab: Tab) -> AsyncIterator[Command]:
    ids, session = itertools.count(1), dict[str, str]()

    async def command(method: str, **params: object) -> Any:
        number = next(ids)
        await socket.send_json({"id": number, "method": method, "params": params, **session})
        try:
            async with asyncio.timeout(bench.patience.seconds if session else LONGEST_SECONDS):
                async for frame in socket:
                    if frame.type is aiohttp.WSMsgType.TEXT and frame.json().get("id") == number:
                        require("result" in frame.json(), f"{method} was refused")
                        return frame.json()["result"]
        except TimeoutError:
            raise Failed(f"{method} got no answer") from None
        raise Failed(f"the socket dropped during {method}")

    url = await bench.once(_socket_url)
    try:
        async with aiohttp.ClientSession() as client, client.ws_connect(url) as socket:
            targets = (await command("Target.getTargets"))["targetInfos"]
            ours = [one["targetId"] for one in targets if one["url"] == tab.url]
            require(ours, "it does not list the tab: the port is another browser's")
            session |= await command("Target.attachToTarget", targetId=ours[0], flatten=True)
            yield command
    except (aiohttp.ClientError, ConnectionError) as error:
        raise Failed(f"the socket failed: {error}") from None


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
        for kind in ("mousePressed", "mouseReleased"):
            press = {"x": 5, "y": 5, "button": "left", "clickCount": 1}
            await command("Input.dispatchMouseEvent", type=kind, **press)
        for kind in ("rawKeyDown", "keyUp"):
            await command("Input.dispatchKeyEvent", type=kind, key="a")
        heard = await command("Runtime.evaluate", expression="document.title")
    require(heard["result"]["value"].endswith("click keyup"), "the page did not hear both")
    require(await bench.ask("activeTab") == front, "the window turned to that tab")


@assumes(devtools_same_browser)
async def devtools_start_script(bench: Bench) -> None:
    """A script that the port starts with a document hears an event from execute"""
    tab, url = await bench.tab(), bench.address()
    async with _attached(bench, tab) as command:
        await command("Page.enable")
        await command("Page.addScriptToEvaluateOnNewDocument", source=_CANCELS, worldName="check")
        await command("Page.navigate", url=url)
        await bench.arrival(tab.id, url)
        answer = await tabs.execute(bench, tab.id, _ASKS)
    require("heard" in str(answer), "it does not")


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
