"""What a browser tells of downloads, whatever its protocol."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arc_server.browsers.driver import TabState

State = Literal["requested", "in_progress", "complete", "failed", "blocked", "unknown"]


def identity(status: os.stat_result) -> tuple[int, ...]:
    """Differs for another file at the same path, and for the same file once it is changed."""
    return status.st_ino, status.st_size, status.st_mtime_ns


@dataclass(eq=False)
class Download:
    """Its back end keeps it up to date."""

    url: str
    name: str
    tab_id: str | None
    """None if it began in a tab that has no driver."""
    opener_id: str | None = None
    """The tab that had only just opened the one in which it began."""
    state: State = "in_progress"
    size: int | None = None
    path: Path | None = None
    identity: tuple[int, ...] | None = None
    note: str | None = None
    withheld: bool = False
    """Whether the browser will not say what it is."""

    @property
    def under_way(self) -> bool:
        return self.state in ("requested", "in_progress")

    def complete(self, path: Path) -> None:
        self.state, self.path, self.note = "complete", path, None
        # The browser may be in a sandbox, or its folder closed to this program.
        with suppress(OSError):
            self.identity = identity(path.lstat())


class DownloadFeed:
    """A back end calls `follow` for each tab that it drives, and `began` for each download."""

    def __init__(self) -> None:
        self.listener: Callable[[Download], None] = lambda download: None
        self._tabs: dict[str, TabState] = {}

    async def prepare(self) -> None:
        """Before each call that may start a download. Never raises."""

    def follow(self, tab_id: str, state: TabState) -> None:
        self._tabs = {each: kept for each, kept in self._tabs.items() if not kept.closed}
        self._tabs[tab_id] = state

    def state_of(self, tab_id: str) -> TabState | None:
        """None for a tab whose downloads would not be heard of."""
        state = self._tabs.get(tab_id)
        return None if state is None or state.closed else state

    def began(self, download: Download) -> None:
        self.listener(download)
