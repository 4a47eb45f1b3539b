"""Downloads over a port or a pipe. A tab says which are its own, the browser where they went."""

import asyncio
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

from arc_core.errors import ToolError
from arc_server.browsers.cdp.session import CLOSED, Json, Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.downloads import Download, DownloadFeed
from arc_server.guardrails.output_folder import OutputFolder

_DISCOVERY = {"discover": True, "filter": [{"type": "page"}, {"type": "iframe"}]}
_NEW_TAB_SECONDS = 30.0
_ASKING_SECONDS = 3.0
_BROKE = "The connection broke, the file could not be written, or the download was cancelled."

Asking = Literal["aside", "directly", "never"]
"""How the browser is asked for its events, which alone give a file's path.

The command takes over the downloads of the profile that it names, until the browser quits: none
is then scanned, quarantined or limited in number. But the events that it turns on are those of
every profile, so `aside` names one that is made for the purpose.
"""


class CdpDownloads(DownloadFeed):
    def __init__(self, asking: Asking, folder: OutputFolder | None = None) -> None:
        """With no `folder`, files go where the browser puts them: a folder would hold for all of
        the user's downloads."""
        super().__init__()
        self._asking = asking
        self._asked: asyncio.Task[None] | None = None
        self._folder = folder
        self._wanted = folder is not None
        self._browser: Session | None = None
        self._listening: Session | None = None
        self._under_way: dict[str, Download] = {}
        self._told_by_tab: dict[str, str] = {}
        """The target of each download under way that the browser has not announced."""
        self._tab_ids: dict[str, str] = {}
        """By target."""
        self._parents: dict[str, str] = {}
        self._openers: dict[str, tuple[str, float]] = {}

    async def prepare(self) -> None:
        self._wanted = True
        self._listen()
        if self._asked and not self._asked.done():
            await asyncio.wait([self._asked])

    def connected(self, browser: Session) -> None:
        self._browser = browser
        self._listen()

    def follow_session(self, tab_id: str, session: TabSession) -> None:
        self.follow(tab_id, session)
        self._tab_ids[session.target_id] = tab_id
        # The only word of one that begins in a frame of the tab's own process.
        session.on("Page.downloadWillBegin", partial(self._began_in_tab, session.target_id))
        session.on("Page.downloadProgress", self._progressed_in_tab)
        session.on(CLOSED, lambda _: self._detached(session.target_id))

    def _listen(self) -> None:
        browser = self._browser
        if not self._wanted or browser is None or browser is self._listening:
            return
        self._listening = browser
        browser.on("Target.targetCreated", lambda event: self._made(event["targetInfo"]))
        browser.on("Target.targetDestroyed", lambda event: self._gone(event["targetId"]))
        browser.on("Browser.downloadWillBegin", self._announced)
        browser.on("Browser.downloadProgress", self._progressed)
        browser.on(CLOSED, self._lost)
        browser.begin("Target.setDiscoverTargets", _DISCOVERY)
        where: Json = {"behavior": "default"}
        if self._folder:
            # Under a name of the browser's own making, since it overwrites any other.
            where = {"behavior": "allowAndName", "downloadPath": str(self._folder.root.absolute())}
        if self._asking == "directly":
            browser.begin("Browser.setDownloadBehavior", where | {"eventsEnabled": True})
        elif self._asking == "aside":
            self._asked = asyncio.create_task(_ask_aside(browser))

    def _made(self, target: Json) -> None:
        if parent := target.get("parentId") or target.get("parentFrameId"):
            self._parents[target["targetId"]] = parent
        elif (opener := target.get("openerId")) and not target["url"].startswith("http"):
            self._openers[target["targetId"]] = opener, asyncio.get_running_loop().time()

    def _gone(self, target: str) -> None:
        for known in (self._tab_ids, self._parents, self._openers):
            known.pop(target, None)

    def _announced(self, event: Json) -> None:
        """If the tab tells of it too, it has just done so."""
        self._told_by_tab.pop(event["guid"], None)
        self._began(event["frameId"], event)

    def _began_in_tab(self, target: str, event: Json) -> None:
        if self._listening and event["guid"] not in self._under_way:
            self._told_by_tab[event["guid"]] = target
            self._began(target, event)

    def _progressed_in_tab(self, event: Json) -> None:
        """This has no path, so it counts only where the browser was not asked, or refused."""
        if event["guid"] in self._told_by_tab:
            self._progressed(event)

    def _detached(self, target: str) -> None:
        for guid in [guid for guid, teller in self._told_by_tab.items() if teller == target]:
            del self._told_by_tab[guid]
            download = self._under_way.pop(guid)
            download.state, download.size = "unknown", None
            download.note = "This browser tells no more of a download once its tab has gone."

    def _began(self, target: str, event: Json) -> None:
        if event["guid"] in self._under_way:
            return
        while target in self._parents:
            target = self._parents[target]
        opener, opened = self._openers.get(target, ("", 0))
        is_new = asyncio.get_running_loop().time() - opened < _NEW_TAB_SECONDS
        tabs = self._tab_ids.get(target), self._tab_ids.get(opener) if is_new else None
        download = Download(event["url"], event["suggestedFilename"], *tabs)
        self._under_way[event["guid"]] = download
        self.began(download)

    def _progressed(self, event: Json) -> None:
        if (download := self._under_way.get(event["guid"])) is None:
            return
        if event["state"] == "inProgress":
            download.size = int(event["receivedBytes"])
            return
        del self._under_way[event["guid"]]
        self._told_by_tab.pop(event["guid"], None)
        if event["state"] == "completed":
            download.size = int(event["receivedBytes"])
            self._completed(download, event)
            return
        # The protocol gives no reason. A refusal by the site comes before any progress, and one
        # by the browser before any byte. A browser that we gave a folder refuses nothing.
        if download.size is None:
            download.state, download.note = "failed", "The site did not give the file."
        elif download.size == 0 and not self._folder:
            download.state = "blocked"
        else:
            download.state, download.note = "failed", _BROKE
        download.size = None

    def _completed(self, download: Download, event: Json) -> None:
        if self._folder:
            try:
                draft = self._folder.root.absolute() / event["guid"]
                download.complete(self._folder.name(draft, download.name))
            except ToolError as error:
                download.state, download.note = "failed", error.cause
        elif path := event.get("filePath"):
            download.complete(Path(path))
        else:
            download.state = "complete"
            download.note = "It is in the browser's download folder. This browser gives no path."

    def _lost(self, _: Json) -> None:
        for download in self._under_way.values():
            download.state, download.size = "unknown", None
            download.note = "The connection to the browser was lost while it was under way."
        self._told_by_tab.clear()
        for known in (self._under_way, self._tab_ids, self._parents, self._openers):
            known.clear()


async def _ask_aside(browser: Session) -> None:
    """A policy may forbid another profile. The tabs' own events then have to do."""
    send = partial(browser.send, timeout=_ASKING_SECONDS)
    with suppress(ToolError):
        profile = await send("Target.createBrowserContext", {"disposeOnDetach": True})
        events = {"behavior": "default", "eventsEnabled": True}
        browser.begin("Browser.setDownloadBehavior", profile | events)
        browser.begin("Target.disposeBrowserContext", profile)
