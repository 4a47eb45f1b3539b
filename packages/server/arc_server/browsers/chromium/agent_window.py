"""The one minimized window that holds the tabs of every agent on a DevTools port.

A real click in a window's selected tab restores that window and takes the focus, so a
placeholder stays selected. DevTools cannot choose a new tab's window, but a link in that
placeholder can.
"""

import asyncio
import secrets
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from arc_core import urls
from arc_core.urls import BLANK
from arc_server.browsers.base import WindowPlacement
from arc_server.browsers.cdp.connection import in_tabs
from arc_server.browsers.cdp.session import Json, Session
from arc_server.browsers.chromium.link import CreatedTab
from arc_server.browsers.driver import COMMAND_SECONDS
from arc_server.browsers.errors import CommandFailed, CommandTimedOut
from arc_server.clock import PROMPTLY, Clock
from arc_server.sharing.files import Stored, read_json, write_json
from arc_server.sharing.locks import file_lock

# No such page exists, so this is an error page with no privileges. But the popup blocker trusts
# its scheme, and any other page would need a user gesture, which raises the window.
PLACEHOLDER = "chrome://agent-window/"

_MOST_WINDOWS_RECORDED = 100
_ANSWERS_SECONDS = 3.0
_ARRIVES_SECONDS = 15.0
_FOCUS_KNOWN_SECONDS = 1.0


def _exported_by(script: str) -> str:
    source = (Path(__file__).with_name("placeholder") / script).read_text(encoding="utf-8")
    return source.partition("export default ")[2].rstrip()


_EXPLAIN = _exported_by("explain.js")
_OPEN_BEHIND = _exported_by("open_behind.js")
_HAS_FOCUS = _exported_by("has_focus.js")


def is_placeholder(target: Json) -> bool:
    """Edge and Brave give the browser's scheme a name of their own."""
    return urls.is_internal(target["url"]) and target["url"].endswith("://agent-window/")


async def create_blank(browser: Session, **where: object) -> str:
    answer = await browser.send("Target.createTarget", {"url": BLANK, "background": True, **where})
    target_id: str = answer["targetId"]
    return target_id


async def window_of(browser: Session, target_id: str) -> str | None:
    try:
        answer = await browser.send("Browser.getWindowForTarget", {"targetId": target_id})
    except CommandFailed:
        return None
    return str(answer["windowId"])


@asynccontextmanager
async def visit(browser: Session, target_id: str) -> AsyncIterator[Session]:
    """A brief session. Nobody waits for its end."""
    attached = await browser.send("Target.attachToTarget", {"targetId": target_id, "flatten": True})
    try:
        yield browser.child(attached["sessionId"])
    finally:
        browser.begin("Target.detachFromTarget", attached)


class _Proof(Stored):
    """The tab that a window was made with. The window is the agents' while that tab is in it.

    A window's id proves nothing: after a crash the browser gives the same ids again. That of a
    target is random, and a restored tab gets a new one.
    """

    tab_id: str
    is_placeholder: bool

    def holds_for(self, page: Json) -> bool:
        """A placeholder that shows something else has been taken by the user."""
        return page["targetId"] == self.tab_id and (is_placeholder(page) or not self.is_placeholder)


_PROOFS = TypeAdapter(dict[str, _Proof], config=ConfigDict(defer_build=True))


class SharedWindow:
    def __init__(self, state_dir: Path, clock: Clock) -> None:
        self._record = state_dir / "devtools-windows.json"
        self._clock = clock
        self._links_work = True

    def among(self, pages: Mapping[str, list[Json]]) -> set[str]:
        """Which of these windows, each given with its pages, are any agent's."""
        return {
            window_id
            for window_id, proof in self._proofs().items()
            if any(map(proof.holds_for, pages.get(window_id, ())))
        }

    async def owns(self, browser: Session, window_id: str) -> bool:
        """The same for one window."""
        proof = self._proofs().get(window_id)
        if proof is None or await window_of(browser, proof.tab_id) != window_id:
            return False
        with suppress(CommandFailed):
            found = await browser.send("Target.getTargetInfo", {"targetId": proof.tab_id})
            return proof.holds_for(found["targetInfo"])
        return False

    async def open_tab(self, browser: Session) -> CreatedTab:
        """In a browser where the link opens nothing, each tab gets a window of its own."""
        async with self._turn():
            with suppress(CommandFailed):
                if self._links_work and (tab := await self._open_by_link(browser)):
                    return tab
            tab_id = await self._new_window(browser, BLANK)
            return CreatedTab(tab_id, await _window(browser, tab_id, new=True))

    async def close_if_empty(self, browser: Session) -> None:
        async with self._turn():
            if not (placeholder := await self._placeholder(browser)):
                return
            others = [page for page in await all_pages(browser) if page["targetId"] != placeholder]
            homes = await asyncio.gather(*(window_of(browser, p["targetId"]) for p in others))
            # Closing the last window would quit the browser.
            if homes and await window_of(browser, placeholder) not in homes:
                await browser.send("Target.closeTarget", {"targetId": placeholder})

    async def hides(self, browser: Session, tab_id: str) -> bool:
        """Whether the tab is in a window of the agents' that nobody can see."""
        window = await browser.send("Browser.getWindowForTarget", {"targetId": tab_id})
        return is_minimized(window) and await self.owns(browser, str(window["windowId"]))

    async def put_away(self, browser: Session, tab_id: str) -> bool:
        """Minimize the tab's window, if it is the agents', with its placeholder selected."""
        # A tab that was shown may have been closed since.
        home = tab_id if await window_of(browser, tab_id) else await self._placeholder(browser)
        window_id = home and await window_of(browser, home)
        if not window_id or not await self.owns(browser, window_id):
            return False
        placeholder = await self._placeholder(browser)
        if placeholder and await window_of(browser, placeholder) == window_id:
            await browser.send("Target.activateTarget", {"targetId": placeholder})
        bounds = {"windowId": int(window_id), "bounds": {"windowState": "minimized"}}
        await browser.send("Browser.setWindowBounds", bounds)
        return True

    async def select_placeholder(self, browser: Session, window_id: str) -> str | None:
        """Without raising the window, which DevTools does whenever it selects a tab. A link does
        not, so a new placeholder is opened in front, and the old one is closed."""
        async with self._turn():
            old = await self._placeholder(browser)
            if old is None or await window_of(browser, old) != window_id:
                return None
            if not (new := await self._open_link(browser, old, _fresh_blank(), in_front=True)):
                return None
            async with visit(browser, new) as session:
                await session.send("Page.navigate", {"url": PLACEHOLDER})
                await self._awake(session, new)
            self._note(window_id, _Proof(tab_id=new, is_placeholder=True))
            await browser.send("Target.closeTarget", {"targetId": old})
            return new

    async def adopt_popup(self, window_id: str, tab_id: str) -> None:
        async with self._turn():
            self._note(window_id, _Proof(tab_id=tab_id, is_placeholder=False))

    def placeholder_in(self, window_id: str) -> str | None:
        """As it is recorded."""
        proof = self._proofs().get(window_id)
        return proof.tab_id if proof and proof.is_placeholder else None

    async def _open_by_link(self, browser: Session) -> CreatedTab | None:
        found = await self._placeholder(browser)
        placeholder = found or await self._new_window(browser, PLACEHOLDER)
        address = _fresh_blank()
        if tab_id := await self._open_link(browser, placeholder, address):
            return CreatedTab(tab_id, await _window(browser, tab_id, new=not found), address)
        # One that was found may only be broken, so a new one is tried next time.
        self._links_work = bool(found)
        await browser.send("Target.closeTarget", {"targetId": placeholder})
        return None

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """With no state directory to write to, agents do not take turns."""
        lock = file_lock(self._record.with_suffix(".lock"), self._clock, stale_after=5, retry=0.01)
        async with AsyncExitStack() as held:
            with suppress(OSError):
                await held.enter_async_context(lock)
            yield

    async def _placeholder(self, browser: Session) -> str | None:
        """Not a copy, a restored one, or one that the user has dragged into another window."""
        homes = {proof.tab_id: window_id for window_id, proof in self._proofs().items()}
        for page in filter(is_placeholder, await all_pages(browser)):
            tab_id: str = page["targetId"]
            if tab_id in homes and await window_of(browser, tab_id) == homes[tab_id]:
                return tab_id
        return None

    async def _new_window(self, browser: Session, url: str) -> str:
        tab_id = await create_blank(browser, url=url, newWindow=True, windowState="minimized")
        proof = _Proof(tab_id=tab_id, is_placeholder=url == PLACEHOLDER)
        self._note(await window_of(browser, tab_id) or "", proof)
        return tab_id

    def _proofs(self) -> dict[str, _Proof]:
        """By window, for every browser that shares the state directory. Version 1 has none."""
        try:
            return _PROOFS.validate_python((read_json(self._record) or {}).get("proofs", {}))
        except ValidationError:
            return {}

    def _note(self, window_id: str, proof: _Proof) -> None:
        others = [each for each in self._proofs().items() if each[0] != window_id]
        proofs = dict([*others, (window_id, proof)][-_MOST_WINDOWS_RECORDED:])
        record = {"version": 2, "windows": list(proofs), "proofs": _PROOFS.dump_python(proofs)}
        # Unrecorded, the window is only listed among the user's.
        with suppress(OSError):
            write_json(self._record, record, {"windows": list})

    async def _open_link(
        self, browser: Session, placeholder: str, address: str, *, in_front: bool = False
    ) -> str | None:
        with suppress(CommandFailed, CommandTimedOut):
            async with visit(browser, placeholder) as session:
                if not await self._awake(session, placeholder):
                    return None
                await _run(session, placeholder, _OPEN_BEHIND, address, in_front)
            async for _ in self._clock.polls(_ARRIVES_SECONDS, PROMPTLY):
                for page in await all_pages(browser):
                    if page["url"] == address:
                        return str(page["targetId"])
        return None

    async def _awake(self, session: Session, placeholder: str) -> bool:
        async for _ in self._clock.polls(_ARRIVES_SECONDS, PROMPTLY):
            try:
                if await _run(session, placeholder, _EXPLAIN, timeout=_ANSWERS_SECONDS):
                    return True
            except CommandFailed:
                continue  # It is still loading.
            except CommandTimedOut:
                session.begin("Page.reload")  # It was discarded, or has crashed.
        return False


async def _run(
    session: Session,
    frame_id: str,
    function: str,
    *arguments: object,
    timeout: float = COMMAND_SECONDS,
) -> bool:
    where = {"frameId": frame_id, "worldName": "agent-window"}
    world = await session.send("Page.createIsolatedWorld", where, timeout=timeout)
    params = {
        "functionDeclaration": function,
        "arguments": [{"value": argument} for argument in arguments],
        "executionContextId": world["executionContextId"],
    }
    return bool((await session.send("Runtime.callFunctionOn", params))["result"].get("value"))


async def all_pages(browser: Session) -> list[Json]:
    answer = await browser.send("Target.getTargets", {"filter": [{"type": "page"}]})
    return in_tabs(answer["targetInfos"])


def _fresh_blank() -> str:
    return f"{BLANK}#{secrets.token_hex(8)}"


async def is_on_screen(browser: Session, tab_id: str) -> bool:
    with suppress(CommandFailed):
        window = await browser.send("Browser.getWindowForTarget", {"targetId": tab_id})
        return not is_minimized(window)
    return False


async def has_focus(browser: Session, tab_id: str) -> bool:
    """Whether the tab gets the user's keys. False for one that does not answer at once."""
    with suppress(CommandFailed, TimeoutError):
        async with asyncio.timeout(_FOCUS_KNOWN_SECONDS), visit(browser, tab_id) as session:
            return await _run(session, tab_id, _HAS_FOCUS)
    return False


async def _window(browser: Session, tab_id: str, *, new: bool) -> WindowPlacement:
    window = await browser.send("Browser.getWindowForTarget", {"targetId": tab_id})
    placement = "minimized" if is_minimized(window) else "unplaced"
    return WindowPlacement(id=str(window["windowId"]), created=new, placement=placement)


def is_minimized(window: Json) -> bool:
    return bool(window["bounds"].get("windowState") == "minimized")
