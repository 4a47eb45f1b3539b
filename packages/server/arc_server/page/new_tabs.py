"""The tabs that an action opened, as against those that someone else opened meanwhile."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browsers.errors import TabLoading
from arc_server.calls.call import Call
from arc_server.calls.outcome import NewTab
from arc_server.page import ops
from arc_server.page.page import Page

_MOST_ASKED = 5
_LOADS_SECONDS = 1.0
_ANSWERS_SECONDS = 3.0


async def open_now(page: Page) -> list[str] | None:
    """The ids of the tabs, or None if the browser will not say."""
    with suppress(ToolError):
        return await page.browser.tab_ids_beside(page.id)
    return None


async def since(
    known: list[str], page: Page, call: Call, source: str, link: str | None
) -> list[NewTab]:
    """`source` is the address of the page that was acted on, and `link` one that it followed."""
    before, judged = set(known), []
    fresh = [tab_id for tab_id in await open_now(page) or () if tab_id not in before]
    for tab_id in fresh[:_MOST_ASKED]:
        # It may have closed again.
        with suppress(ToolError):
            judged.append(await _judge(await page.browser.tab(tab_id), call, source, link))
    return [tab for tab in judged if tab]


async def _judge(tab: Tab, call: Call, source: str, link: str | None) -> NewTab | None:
    if tab.url == link:
        return NewTab(id=tab.id, url=link, title=tab.title)
    question = replace(ops.opened_from(url=source), patience=_LOADS_SECONDS)
    try:
        # By way of the call, so that the guardrails decide whether this tab may be asked.
        async with asyncio.timeout(_ANSWERS_SECONDS), call.page(tab.id) as other:
            reply = await other.send(question)
    except TabLoading:
        return NewTab(id=tab.id, note="It is still loading, and may be someone else's.")
    except (ToolError, TimeoutError):
        return None
    return NewTab(id=tab.id, url=reply.tab.url, title=reply.tab.title) if reply.value else None
