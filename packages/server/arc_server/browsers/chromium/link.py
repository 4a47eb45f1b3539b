"""What differs between the ways of reaching a Chromium browser: how its tabs are managed."""

import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from arc_core.tabs import Tab, Window
from arc_core.urls import BLANK
from arc_server.browsers.base import WindowPlacement
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.downloads import DownloadFeed

MAKES_WINDOWS_UNSEEN = sys.platform == "linux"
"""On macOS even a minimized window is reported to raise the browser as it is made."""


@dataclass(frozen=True)
class CreatedTab:
    id: str
    window: WindowPlacement | None
    """None in a browser that is the agent's altogether."""
    shows: str = BLANK
    """Its first address: a blank page, unless it could only be made with the one asked for."""


class LinkObserver(Protocol):
    """Hears what a link has done of its own accord."""

    def put_back(self) -> None:
        """A window came forward, and has been sent back."""

    def closed_forbidden(self, origin: str) -> None:
        """A page opened a tab on a site that is not allowed."""


class Link(Protocol):
    """Connects when first needed, and again after a drop.

    Methods raise `BrowserUnavailable`, and those that take a tab's id raise `TabNotFound`.
    """

    name: str
    window_mode: str
    observer: LinkObserver | None

    @property
    def downloads(self) -> DownloadFeed: ...

    async def version(self) -> str: ...

    async def windows(self) -> list[Window]: ...

    async def tab(self, tab_id: str) -> Tab: ...

    async def tab_ids(self) -> list[str]:
        """Of every window, in one question."""

    async def opener_of(self, tab_id: str) -> str | None:
        """The id of the tab whose page opened this one, if that is known."""

    async def active_tab(self) -> Tab | None: ...

    async def create(self, url: str) -> CreatedTab:
        """A hidden, blank tab that is about to be sent to `url`."""

    async def close(self, tab_id: str) -> None:
        """Asks the tab to close."""

    async def select(self, tab_id: str, *, activate: bool) -> None:
        """Without `activate`, a minimized agent window keeps its placeholder selected."""

    async def put_away(self, tab_id: str) -> bool:
        """Minimize the agent window and select its placeholder. False if the tab is elsewhere."""

    async def is_minimized(self, tab_id: str) -> bool:
        """Whether it is in a window of the agents' that nobody can see."""

    async def opens_unseen(self) -> bool:
        """Whether `create` would show nothing now."""

    async def hide(self, tab_id: str) -> bool:
        """Whether a real press raises no window. An agent's tab is put behind the placeholder."""

    def expecting(self, tab_id: str) -> AbstractContextManager[None]:
        """After `hide`: put back what the page opens in the block, or as a late answer to it."""

    async def attach(self, tab_id: str) -> TabSession: ...

    async def aclose(self) -> None: ...
