"""This agent's downloads, and what a call says of those that it started.

A download is the agent's if it began in one of its own tabs, or in another while it acted there.
"""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from arc_core.addresses import address_of
from arc_core.file_names import safe_name
from arc_server.browsers.base import Browser, drivers_of
from arc_server.browsers.downloads import Download, DownloadFeed, State
from arc_server.browsers.page_script import AskedDownload
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.clock import PROMPTLY, Clock
from arc_server.guardrails.policy import Guardrails
from arc_server.page.page import Page, Visited
from arc_server.sharing.ownership import Ownership

_MOST_KEPT = 1000
_AFTER_AN_ACTION_SECONDS = 5.0
_FINISHES_SECONDS = 3.0
_BEGINS_SECONDS = 2.5
_GIVEN_UP_SECONDS = 60.0
_ANSWERS_SECONDS = 1.5
_FOLLOWS_A_LOAD_SECONDS = 0.7
_SAME_REQUEST_SECONDS = 15.0
_SPARE_SECONDS = 1.0

_NOTES: dict[State, str] = {
    "requested": "It has not begun: the site is slow, or the browser holds it back. "
    "list_downloads can wait for it.",
    "in_progress": "list_downloads can wait for it.",
    "blocked": "The browser did not let it through. The user may have to allow this site's "
    "downloads.",
    "unknown": "The page asked to save this. Without DevTools, whether and where it was saved is "
    "unknown.",
}


class DownloadRow(Result):
    name: str
    path: str | None
    bytes: int | None
    state: State
    withheld: bool | None = None
    note: str | None = None


class Downloaded(Result):
    downloads: list[DownloadRow]


@dataclass(eq=False)
class _Entry:
    download: Download
    began: float
    by_page: bool = False
    """Whether only the page has told of it."""
    paired: bool = False
    """Whether both the page and the browser have."""
    told: State | None = None

    def is_of(self, tab_id: str) -> bool:
        return tab_id in (self.download.tab_id, self.download.opener_id)


@dataclass(eq=False)
class DownloadWatch:
    """One call. A change's watch outlives its call, since a download may begin late."""

    began: float
    changes: bool
    destination: str | None
    page: Page | None = None
    """Only while the call runs: its last answer may be large."""
    tab_id: str | None = None
    visited: Visited = field(default_factory=Visited)
    ended: float = math.inf
    loads: tuple[int, int] = (0, 0)
    """The tab's documents and dropped loads before the call."""
    early: list[_Entry] = field(default_factory=list)
    """Those that began anywhere while its tab was being opened."""

    def place(self, download: Download) -> None:
        """A tab that opens on a file may never get a driver, so only the address tells."""
        if download.tab_id is None and download.url == self.destination:
            download.tab_id = self.tab_id


class Downloads:
    def __init__(self, browser: Browser, ownership: Ownership, rules: Guardrails, clock: Clock):
        self._feed = drivers_of(browser).downloads or DownloadFeed()
        self._feed.listener = self._began
        self._ownership = ownership
        self._rules = rules
        self._clock = clock
        self._entries: deque[_Entry] = deque(maxlen=_MOST_KEPT)
        self._asked: deque[tuple[float, str]] = deque(maxlen=_MOST_KEPT)
        self._watches: list[DownloadWatch] = []

    def all(self) -> list[Download]:
        """Oldest first."""
        self._give_up()
        return [entry.download for entry in self._entries]

    def _give_up(self) -> None:
        """The browser says nothing of a download that it holds back."""
        for entry in self._entries:
            if entry.download.state == "requested":
                # What the page holds itself needs no site's answer.
                local = not entry.download.url.startswith("http")
                patience = _BEGINS_SECONDS if local else _GIVEN_UP_SECONDS
                if self._clock.now() - entry.began > patience:
                    entry.download.state = "blocked"

    def may_read(self, download: Download) -> bool:
        """While reads are limited by origin, a file of no known site is withheld too."""
        address = address_of(download.url)
        unknown = self._rules.restricts(changes=False) and not (address and address.host)
        return not (download.withheld or unknown) and self._rules.may_read(download.url)

    def told(self, downloads: list[Download]) -> list[DownloadRow]:
        """For a reply. No later one repeats them, until their state changes."""
        for entry in self._entries:
            if entry.download in downloads:
                entry.told = entry.download.state
        return list(map(self._row, downloads))

    @contextmanager
    def watching(self, *, changes: bool, destination: str | None) -> Iterator[DownloadWatch]:
        now = self._clock.now()
        watch = DownloadWatch(now, changes, destination)
        if changes:
            kept = (each for each in self._watches if now < each.ended + _SAME_REQUEST_SECONDS)
            self._watches = [*kept, watch]
        try:
            yield watch
        finally:
            watch.ended, watch.page = self._clock.now(), None

    async def prepare(self) -> None:
        await self._feed.prepare()

    def enter(self, watch: DownloadWatch, page: Page) -> None:
        """The call has its turn on its tab."""
        watch.page, watch.tab_id, watch.visited = page, page.id, page.visited
        if state := self._feed.state_of(page.id):
            watch.loads = state.documents, state.dropped_loads
        for entry in watch.early:
            watch.place(entry.download)
            if entry.is_of(page.id):
                self._add(entry)

    async def await_started(self, watch: DownloadWatch, call: Call, *, awaits_load: bool) -> None:
        """Give what the call began a moment to end. A load may yet become a download."""
        if not (watch.changes and (page := watch.page)):
            return
        seconds = min(_FINISHES_SECONDS, call.seconds_left - _SPARE_SECONDS)
        dropped_at = math.inf
        async for waited in self._clock.polls(seconds, PROMPTLY):
            self._hear(page)
            self._give_up()
            if started := page.visited.downloads:
                if not any(each.under_way for each in started):
                    return
                continue
            state = self._feed.state_of(page.id)
            if not state or state.dialog or state.documents != watch.loads[0]:
                return
            if state.dropped_loads != watch.loads[1]:
                # The browser ends the load first, and tells of the download a moment later.
                dropped_at = min(dropped_at, waited)
                if waited > dropped_at + _FOLLOWS_A_LOAD_SECONDS:
                    return
                continue
            leaving = state.loading.uncommitted or (page.last and page.last.leaving)
            if not (awaits_load and leaving) or self._clock.now() > watch.began + _ANSWERS_SECONDS:
                return

    def report(self, watch: DownloadWatch, call: Call) -> None:
        """All that is new in the call's tab, so that a late download is in the next reply."""
        if not (page := watch.page):
            return
        self._hear(page)
        self._give_up()
        here = (each for each in self._entries if each.is_of(page.id))
        if news := [each.download for each in here if each.told != each.download.state]:
            call.report(Downloaded(downloads=self.told(news)))

    def _row(self, download: Download) -> DownloadRow:
        if not self.may_read(download):
            return DownloadRow(name="", path=None, bytes=None, state=download.state, withheld=True)
        return DownloadRow(
            name=download.path.name if download.path else safe_name(download.name),
            path=str(download.path) if download.path else None,
            bytes=download.size,
            state=download.state,
            note=download.note or _NOTES.get(download.state),
        )

    def _began(self, download: Download) -> None:
        entry = _Entry(download, self._clock.now())
        for watch in self._watches:
            if download.tab_id and download.tab_id == watch.visited.link_tab:
                download.opener_id = watch.tab_id
            if watch.destination and watch.ended == math.inf:
                if watch.page:
                    watch.place(download)
                else:
                    watch.early.append(entry)
        self._add(entry)

    def _hear(self, page: Page) -> None:
        for asked in page.last.downloads if page.last else ():
            if (key := (asked.at, asked.url)) not in self._asked:
                self._asked.append(key)
                state: State = "requested" if self._feed.state_of(page.id) else "unknown"
                download = Download(asked.url, _name_of(asked), page.id, state=state)
                self._add(_Entry(download, self._clock.now() - asked.seconds_ago, by_page=True))

    def _add(self, entry: _Entry) -> None:
        acting = [
            watch
            for watch in self._watches
            if watch.tab_id and entry.is_of(watch.tab_id)
            if watch.began <= entry.began < watch.ended + _AFTER_AN_ACTION_SECONDS
        ]
        twin = self._twin_of(entry)
        if not (twin or acting or any(map(entry.is_of, self._ownership.owned))):
            return
        if twin and entry.by_page:
            twin.paired = True
            return
        if twin:
            entry.paired = True
            self._entries.remove(twin)
        if entry not in self._entries:
            self._entries.append(entry)
        for page in {watch.page for watch in acting if watch.page}:
            others = (each for each in page.visited.downloads if not twin or each != twin.download)
            page.visited.downloads = [*others, entry.download]

    def _twin_of(self, entry: _Entry) -> _Entry | None:
        """The same download as the other of page and browser told of it."""
        redirected = None
        for other in self._entries:
            asked, real = (entry, other) if entry.by_page else (other, entry)
            if other.paired or other.by_page == entry.by_page:
                continue
            if not real.is_of(asked.download.tab_id or ""):
                continue
            if not -_SAME_REQUEST_SECONDS < real.began - asked.began < _GIVEN_UP_SECONDS:
                continue
            if real.download.url.startswith(asked.download.url):
                return other
            fetched = all(each.download.url.startswith("http") for each in (asked, real))
            if fetched and real.told is None:
                redirected = redirected or other
        return redirected


def _name_of(asked: AskedDownload) -> str:
    fetched = asked.url.startswith("http")
    return asked.name or (unquote(urlsplit(asked.url).path.rpartition("/")[2]) if fetched else "")
