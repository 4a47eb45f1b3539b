"""The pages of one Chromium, all kept hidden behind a blank front tab."""

import asyncio
import contextlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from arc_simulator.chromium import Chromium, ChromiumUnavailable, Message, ProtocolError
from arc_simulator.page import Page
from arc_simulator.tasks import Tasks, until


class Engine:
    def __init__(self, folder: Path, *, port: bool) -> None:
        self.on_popup: Callable[[Page, Page | None], None] = lambda page, opener: None
        self.on_closed: Callable[[Page], None] = lambda page: None
        self._folder = folder
        self._wants_port = port
        self._chromium: Chromium | None = None
        self._starting: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        self._pages: dict[str, Page] = {}
        self._opening = 0
        self._front_tab = ""
        self._front: Page | None = None
        self._origins: set[str] = set()

    async def start(self) -> None:
        """Start Chromium unless it runs already. Many commands never need it."""
        self._starting = self._starting or self._tasks.start(self._start())
        await asyncio.shield(self._starting)

    async def stop(self) -> None:
        if self._chromium:
            await self._chromium.stop()
        await self._tasks.cancel()

    @property
    def pids(self) -> set[int]:
        return {self._chromium.pid} if self._chromium else set()

    async def send(self, method: str, /, **params: object) -> Message:
        assert self._chromium
        return await self._chromium.send(method, **params)

    async def debugger_url(self) -> str:
        """The address of Chromium's own browser socket."""
        await self.start()
        file = self._folder / "DevToolsActivePort"
        await until(lambda: file.exists() and len(file.read_text().split()) == 2)
        port, path = file.read_text().split()
        return f"ws://127.0.0.1:{port}{path}"

    def open(self, url: str, adopt: Callable[[Page], None]) -> asyncio.Task[None]:
        """Make a page. It is never cancelled half-way, which would leave a page with no tab."""
        return self._tasks.start(self._open(url, adopt))

    def close(self, page: Page) -> None:
        page.closed = True
        self._tasks.start(self.send("Target.closeTarget", targetId=page.target_id))

    @property
    def pages(self) -> list[Page]:
        return [page for page in self._pages.values() if not page.closed]

    def page(self, target_id: str | None) -> Page | None:
        return next((page for page in self.pages if page.target_id == target_id), None)

    def is_scaffolding(self, target: Message) -> bool:
        return bool(target["targetId"] == self._front_tab or target["type"] == "browser_ui")

    def shows(self, target: Message) -> bool:
        """Whether a DevTools client should be told of the target."""
        if target["type"] == "page":
            return self.page(target["targetId"]) is not None
        return not self.is_scaffolding(target)

    async def refresh(self) -> None:
        """Read every title and address: Chromium does not announce all changes to them."""
        if self._pages:
            for target in (await self.send("Target.getTargets"))["targetInfos"]:
                if page := self.page(target["targetId"]):
                    page.url, page.title = target["url"], target["title"]
                    self._remember_site(page.url)

    async def forget_sites(self) -> None:
        origins, self._origins = self._origins, set()
        if not (origins and self._front):
            return
        await self.send("Storage.clearCookies")
        for origin in origins:
            # The Storage domain clears an origin only when asked through a page.
            await self._front.send(
                "Storage.clearDataForOrigin", origin=origin, storageTypes="local_storage,indexeddb"
            )

    async def _start(self) -> None:
        self._chromium = await Chromium.start(self._folder, self._notice, port=self._wants_port)
        try:
            while not self._front_tab:
                targets = (await self.send("Target.getTargets"))["targetInfos"]
                self._front_tab = next((t["targetId"] for t in targets if t["type"] == "page"), "")
            await self.send(
                "Target.setAutoAttach",
                autoAttach=True,
                waitForDebuggerOnStart=True,
                flatten=True,
                filter=[{"type": "page"}],
            )
        except ProtocolError as error:
            said = (self._folder / "stderr.log").read_text(errors="replace")[-500:]
            raise ChromiumUnavailable(f"Chromium would not start: {said}") from error

    async def _open(self, url: str, adopt: Callable[[Page], None]) -> None:
        await self.start()
        self._remember_site(url)
        self._opening += 1
        try:
            made = await self.send("Target.createTarget", url=url, background=True)
        finally:
            self._opening -= 1
        if page := self.page(made["targetId"]):
            page.adopted = page.loading = True
            adopt(page)
            await self._release(page)
            if not page.load_began:
                self._tasks.start(page.catch_up())

    async def _release(self, page: Page) -> None:
        """Listen to a new page, and let it run if it is being held."""
        await asyncio.gather(
            page.send("Page.enable"),
            page.send("Runtime.runIfWaitingForDebugger"),
            return_exceptions=True,
        )

    async def _hide(self, popup: Page) -> None:
        await self.send("Target.activateTarget", targetId=self._front_tab)
        own, shared = [
            (await self.send("Browser.getWindowForTarget", targetId=target))["windowId"]
            for target in (popup.target_id, self._front_tab)
        ]
        if own != shared:
            minimized = {"windowState": "minimized"}
            await self.send("Browser.setWindowBounds", windowId=own, bounds=minimized)

    def _notice(self, message: Message) -> None:
        method, params = message.get("method", ""), message.get("params", {})
        if method == "Target.attachedToTarget":
            self._attached(params["sessionId"], params["targetInfo"])
        elif method == "Target.detachedFromTarget":
            if page := self._pages.pop(params["sessionId"], None):
                page.closed = True
                self.on_closed(page)
        elif page := self._pages.get(message.get("sessionId", "")):
            page.notice(method, params)
            if method == "Page.frameNavigated":
                self._remember_site(params["frame"]["url"])

    def _remember_site(self, url: str) -> None:
        with contextlib.suppress(ValueError):
            address = urlsplit(url)
            if address.scheme in ("http", "https"):
                self._origins.add(f"{address.scheme}://{address.netloc}")

    def _attached(self, session: str, target: Message) -> None:
        assert self._chromium
        page = Page(self._chromium, session, target)
        if page.target_id == self._front_tab:
            self._front = page
            return
        self._pages[session] = page
        self._tasks.start(self._claim(page, target.get("openerId")))

    async def _claim(self, page: Page, opener: str | None) -> None:
        """Announce a page that another page opened. After a middle click it names no opener."""
        if opener is None:
            await until(lambda: not self._opening)
        if not page.adopted:
            page.adopted = page.committed = True
            self.on_popup(page, self.page(opener))
            await asyncio.gather(self._release(page), self._hide(page), return_exceptions=True)
