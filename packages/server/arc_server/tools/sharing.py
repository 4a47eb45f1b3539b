"""Tabs among several agents: closing one's own, and claiming another's."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browsers.base import Browser
from arc_server.browsers.errors import NoAnswer, TabNotClosed, TabNotFound
from arc_server.calls.arguments import Arguments, OnTab, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Address, Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page.hand_over import LatestHandOver
from arc_server.sharing.leases import TabLeased
from arc_server.sharing.ownership import Ownership


class CloseOwnTabs(Arguments):
    """Close every tab that you opened, and no other."""

    include_stale: bool = Field(False, description="Also those left by dead runs of your label.")


class ClosedTab(Result):
    id: str
    title: Address


class OwnTabsClosed(Result):
    closed: int
    tabs: list[ClosedTab] | None = None
    stale_closed: int | None = None
    note: str | None = None


class TabsLeftOpen(ToolError):
    code = "tabs_left_open"
    remedy = "`leftOpen` gives the reason for each."


@tool(
    "Close Own Tabs", Family.TABS, Effect.CHANGES_BROWSER, destructive=True, during_hand_over=True
)
async def close_own_tabs(
    args: CloseOwnTabs, browser: Browser, ownership: Ownership, guardrails: Guardrails, call: Call
) -> OwnTabsClosed:
    # Noted before the listing: a tab that is opened meanwhile would look as if it had vanished.
    owned, stale = ownership.owned, await ownership.stale()
    windows = await browser.windows() if owned or stale else []
    listed = {tab.id: tab for window in windows for tab in window.tabs}
    await call.forget({*owned, *stale} - listed.keys())
    wanted = [*owned, *(sorted(stale) if args.include_stale else ())]
    if (handed_over := guardrails.handed_over.by_us) in wanted:
        async with call.page(handed_over) as page:
            await page.remembered(LatestHandOver).end()
    closed: list[ClosedTab] = []
    left_open = []
    for tab in (listed[tab_id] for tab_id in wanted if tab_id in listed):
        try:
            await _close(tab, browser, ownership, call)
        except (TabLeased, TabNotClosed, NoAnswer) as error:
            left_open.append({"id": tab.id, "code": error.code, "error": str(error)})
        else:
            title = guardrails.shown_title(tab.id, tab.url, tab.title)
            closed.append(ClosedTab(id=tab.id, title=title))
    if left_open:
        cause = f"{len(left_open)} of {len(left_open) + len(closed)} tabs stayed open."
        raise TabsLeftOpen(cause, closed=len(closed), tabs=closed, left_open=left_open)
    remarks = [] if closed else ["This agent had no tabs to close."]
    if not args.include_stale and (spared := len(stale & listed.keys())):
        remarks.append(f"Dead runs of this label left {spared}; include_stale closes those.")
    return OwnTabsClosed(
        closed=len(closed),
        tabs=closed or None,
        stale_closed=sum(tab.id in stale for tab in closed) or None,
        note=" ".join(remarks) or None,
    )


async def _close(tab: Tab, browser: Browser, ownership: Ownership, call: Call) -> None:
    ownership.leases.require_free(tab.id)
    with suppress(TabNotFound):
        await browser.close_tab(tab.id)
    await call.forget([tab.id])


class ClaimTab(Arguments):
    """Make an open tab your current one, without making it yours to close."""

    tab_id: Text
    exclusive: bool = Field(False, description="Other agents may then only read it.")
    ttl_ms: Annotated[float, Field(ge=1, le=86_400_000)] = Field(
        300_000, description="How long an exclusive claim outlasts your last use of the tab."
    )


class Claimed(Result):
    action: str = "claimed"
    exclusive: bool
    ttl_ms: int | None = None


@tool("Claim Tab", Family.TABS, Effect.CHANGES_BROWSER, idempotent=True, queued=False)
async def claim_tab(args: ClaimTab, call: Call, ownership: Ownership) -> Claimed:
    ttl_ms = round(args.ttl_ms) if args.exclusive else None
    async with call.page(args.tab_id) as page:
        await page.refresh()
        await ownership.claim(page.id, ttl_ms)
    return Claimed(exclusive=args.exclusive, ttl_ms=ttl_ms)


class ReleaseTab(OnTab):
    """End your claim on a tab, by default your latest. The tab stays open."""


class Released(Result):
    action: str = "released"
    tab_id: str
    current_tab_id: str | None


class NotClaimed(ToolError):
    code = "not_claimed"
    remedy = "Only a claim that you made with claim_tab can be released."


@tool("Release Tab", Family.TABS, Effect.CHANGES_BROWSER, idempotent=True)
async def release_tab(args: ReleaseTab, ownership: Ownership) -> Released:
    claimed = ownership.claimed
    tab_id = args.tab_id or (claimed[-1] if claimed else None)
    if tab_id is None or tab_id not in claimed:
        which = "that tab" if tab_id else "any tab"
        raise NotClaimed(f"This agent has no claim on {which}.", claimed=claimed)
    await ownership.release(tab_id)
    return Released(tab_id=tab_id, current_tab_id=ownership.current)
