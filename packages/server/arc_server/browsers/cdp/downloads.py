"""Downloads over a port or a pipe. A tab says which are its own, the browser where they went."""

import asyncio
from functools import partial
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.browsers.cdp.session import CLOSED, Json, Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.downloads import Download, DownloadFeed
from arc_server.guardrails.output_folder import OutputFolder

_DISCOVERY = {"discover": True, "filter": [{"type": "page"}, {"type": "iframe"}]}
_NEW_TAB_SECONDS = 30.0
_BROKE = "The connection broke, the file could not be written, or the download was cancelled."


class CdpDownloads(DownloadFeed):
    def __init__(self, folder: OutputFolder | None = None) -> None:
        """With no `folder`, files go where the browser puts them: a folder would hold for all of
        the user's downloads."""
        super().__init__()
        self._folder = folder
        self._wanted = folder is not None
        self._browser: Session | None = None
        self._listening: Session | None = None
        self._under_way: dict[str, Download] = {}
        self._tab_ids: dict[str, str] = {}
        """By target."""
        self._parents: dict[str, str] = {}
        self._openers: dict[str, tuple[str, float]] = {}

    async def prepare(self) -> None:
        self._wanted = True
        self._listen()

    def connected(self, browser: Session) -> None:
        self._browser = browser
        self._listen()

    def follow_session(self, tab_id: str, session: TabSession) -> None:
        self.follow(tab_id, session)
        self._tab_ids[session.target_id] = tab_id
        # The only word of one that begins in a frame of the tab's own process.
        session.on("Page.downloadWillBegin", partial(self._began, session.target_id))

    def _listen(self) -> None:
        browser = self._browser
        if not self._wanted or browser is None or browser is self._listening:
            return
        self._listening = browser
        browser.on("Target.targetCreated", lambda event: self._made(event["targetInfo"]))
        browser.on("Target.targetDestroyed", lambda event: self._gone(event["targetId"]))
        browser.on("Browser.downloadWillBegin", lambda event: self._began(event["frameId"], event))
        browser.on("Browser.downloadProgress", self._progressed)
        browser.on(CLOSED, self._lost)
        where: Json = {"behavior": "default"}
        if self._folder:
            # Under a name of the browser's own making, since it overwrites any other.
            where = {"behavior": "allowAndName", "downloadPath": str(self._folder.root.absolute())}
        browser.begin("Browser.setDownloadBehavior", where | {"eventsEnabled": True})
        browser.begin("Target.setDiscoverTargets", _DISCOVERY)

    def _made(self, target: Json) -> None:
        if parent := target.get("parentId"):
            self._parents[target["targetId"]] = parent
        elif (opener := target.get("openerId")) and not target["url"].startswith("http"):
            self._openers[target["targetId"]] = opener, asyncio.get_running_loop().time()

    def _gone(self, target: str) -> None:
        for known in (self._tab_ids, self._parents, self._openers):
            known.pop(target, None)

    def _began(self, target: str, event: Json) -> None:
        if event["guid"] in self._under_way or self._listening is None:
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
        if event["state"] == "completed":
            download.size = int(event["receivedBytes"])
            self._completed(download, event)
            return
        # The protocol gives no reason. A refusal by the site comes before any progress, and one
        # by the browser before any byte.
        if download.size is None:
            download.state, download.note = "failed", "The site did not give the file."
        elif download.size == 0:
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
        for known in (self._under_way, self._tab_ids, self._parents, self._openers):
            known.clear()
