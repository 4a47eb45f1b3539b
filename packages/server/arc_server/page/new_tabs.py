"""The tabs that an action opened, as against those that someone else opened meanwhile."""

import asyncio
from contextlib import suppress

from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browser import PageCall, TabLoading
from arc_server.call import Call
from arc_server.page.page import Page
from arc_server.results import Result

_MOST_ASKED = 5
_LOADS_SECONDS = 1.0
_ANSWERS_SECONDS = 3.0


class NewTab(Result):
    id: str
    url: str | None = None
    title: str | None = None
    note: str | None = None


async def open_now(page: Page) -> dict[str, Tab] | None:
    """Every tab by its id, or None if the browser will not say."""
    with suppress(ToolError):
        return {tab.id: tab for window in await page.browser.windows() for tab in window.tabs}
    return None


async def since(
    known: dict[str, Tab], page: Page, call: Call, source: str, link: str | None
) -> list[NewTab]:
    """`source` is the address of the page that was acted on, and `link` one that it followed."""
    fresh = [tab for tab in (await open_now(page) or {}).values() if tab.id not in known]
    judged = [await _judge(tab, call, source, link) for tab in fresh[:_MOST_ASKED]]
    return [tab for tab in judged if tab]


async def _judge(tab: Tab, call: Call, source: str, link: str | None) -> NewTab | None:
    if tab.url == link:
        return NewTab(id=tab.id, url=link, title=tab.title)
    question = PageCall("openedFrom", {"url": source}, patience=_LOADS_SECONDS)
    try:
        # By way of the call, so that the guardrails decide whether this tab may be asked.
        async with asyncio.timeout(_ANSWERS_SECONDS), call.page(tab.id) as other:
            reply = await other.send(question)
    except TabLoading:
        return NewTab(id=tab.id, note="It is still loading, and may be someone else's.")
    except (ToolError, TimeoutError):
        return None
    return NewTab(id=tab.id, url=reply.tab.url, title=reply.tab.title) if reply.value else None
