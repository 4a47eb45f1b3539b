"""The tabs that an action opened, as against those that someone else opened meanwhile."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from arc_core.addresses import origin_of
from arc_core.errors import ToolError
from arc_server.browsers.base import drivers_of
from arc_server.browsers.driver import Popup
from arc_server.browsers.errors import TabLoading
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences, NewTab
from arc_server.clock import PROMPTLY
from arc_server.page import ops
from arc_server.page.page import Page

_MOST_ASKED = 5
_APPEARS_SECONDS = 0.4
_LOADS_SECONDS = 1.0
_ANSWERS_SECONDS = 3.0
_LONGEST_URL = 2000
_BLOCKED = "The browser blocked a popup. Real input (`input`: trusted) or open_url may open it."


@dataclass
class NewTabs:
    page: Page
    call: Call
    known: set[str] | None
    """The tabs from before the action. None if they were not listed."""
    found: list[NewTab] = field(default_factory=list)

    @classmethod
    async def from_now(cls, page: Page, call: Call, *, expected: bool) -> Self:
        """Listing tabs takes time, so it is done only for an action that often opens one."""
        ids = await _open_now(page) if expected else None
        return cls(page, call, None if ids is None else set(ids))

    async def report(self, source: str, link: str | None, popups: Sequence[Popup]) -> None:
        """`source` is the address of the page acted on, and `link` one that it followed."""
        if self.known is None:
            return
        fresh: list[str] = []
        # A tab that was opened for a file is listed for a moment after it has been closed.
        visited = self.page.visited
        old = self.known | ({visited.link_tab} & {each.tab_id for each in visited.downloads})
        async for _ in self.page.clock.polls(_APPEARS_SECONDS if popups else 0, PROMPTLY):
            if fresh := [each for each in await _open_now(self.page) or () if each not in old]:
                break
        for tab_id in fresh[:_MOST_ASKED]:
            # It may have closed again.
            with suppress(ToolError):
                self.found += filter(None, [await self._judge(tab_id, source, link)])
        # One that a user's gesture asked for is never blocked: if it is missing, it has closed.
        refused = [popup.url for popup in popups if not popup.by_user][len(fresh) :][:_MOST_ASKED]
        self.call.report(Consequences(new_tabs=self.found or None))
        if link and not (self.found or self.page.visited.downloads):
            warning = "The link's new tab did not open. Give it to open_url."
            self.call.report(Consequences(warning=warning))
        elif refused:
            may_read = self.page.guard.rules.may_read
            shown = [
                url[:_LONGEST_URL] if may_read(url) else origin_of(url) or "" for url in refused
            ]
            self.call.report(Consequences(blocked_popups=shown, warning=_BLOCKED))

    async def _judge(self, tab_id: str, source: str, link: str | None) -> NewTab | None:
        """Only the browser's word on its opener makes a tab the agent's. A page's is a hint."""
        page, tab, hinted, loading = self.page, None, False, False
        question = replace(ops.opened_from(url=source), patience=_LOADS_SECONDS)
        try:
            # By way of the call, so that the guardrails decide whether this tab may be asked.
            async with asyncio.timeout(_ANSWERS_SECONDS), self.call.page(tab_id) as other:
                reply = await other.send(question)
                tab, hinted = reply.tab, reply.value
                if page.mine and (hinted or tab.url == link):
                    # On Arc, the opener is known only of a tab that has a driver.
                    await other.driver_at_hand()
        except TabLoading:
            loading = True
        except (ToolError, TimeoutError):
            pass
        tab = tab or await page.browser.tab(tab_id)
        ours = tab_id == page.visited.link_tab
        proven = ours or await drivers_of(page.browser).opener_of(tab_id) == page.id
        if proven and page.mine:
            await self.call.adopt(tab_id)
            return NewTab(id=tab_id, url=tab.url, title=tab.title, mine=True)
        if proven or hinted or tab.url == link:
            return NewTab(id=tab_id, url=tab.url, title=tab.title)
        note = "It is still loading, and may be someone else's."
        return NewTab(id=tab_id, note=note) if loading else None


async def _open_now(page: Page) -> list[str] | None:
    """The ids of the tabs, or None if the browser will not say."""
    with suppress(ToolError):
        return await page.browser.tab_ids_beside(page.id)
    return None
