"""Listing and closing tabs."""

from dataclasses import replace
from typing import Literal

from pydantic import Field

from arc_core.addresses import origin_of
from arc_core.errors import ToolError
from arc_core.tabs import Tab, list_once
from arc_server.browsers.base import Browser
from arc_server.calls.arguments import Arguments, OnTab, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Result, TabRow, TabSummary
from arc_server.calls.tool import Effect, Family, tool
from arc_server.guardrails.policy import Guardrails
from arc_server.page.hand_over import LatestHandOver
from arc_server.page.page import Page
from arc_server.page.users_tab import users_tab
from arc_server.sharing.ownership import Ownership


class ListTabs(Arguments):
    """List open tabs. `mine` marks those that you opened, `isActive` the one the user sees:
    any tool takes that one as tab_id "user"."""

    scope: Literal["all", "own"] = "all"
    query: Text | None = Field(None, description="Part of a title or URL.")
    space: Text | None = Field(None, description="A space's title.")
    window_id: Text | None = None


class TabList(Result):
    scope: str
    count: int
    tabs: list[TabRow]
    blocked_count: int | None = None


@tool("List Tabs", Family.TABS, Effect.READS_BROWSER, says_ok=False)
async def list_tabs(
    args: ListTabs, browser: Browser, ownership: Ownership, guardrails: Guardrails, call: Call
) -> TabList:
    owned = set(ownership.owned)
    query = (args.query or "").casefold()
    windows = await browser.windows()
    listed = list_once(windows, owned)
    if sum(not window.is_agents for window in windows) > 1:
        # Not every browser lists its windows from front to back.
        seen = await users_tab(browser, call.report)
        listed = [replace(row, is_active=bool(seen and row.tab.id == seen.id)) for row in listed]
    in_scope = [row for row in listed if args.scope == "all" or row.tab.id in owned]
    # Before the query, or the count would tell what a hidden title holds.
    readable = [row for row in in_scope if guardrails.may_read(row.tab.url)]
    rows = [
        TabRow.of(row, mine=row.tab.id in owned)
        for row in readable
        if (not query or _matches(row.tab, query, guardrails))
        and args.space in (None, row.space)
        and args.window_id in (None, row.window_id)
    ]
    blocked = len(in_scope) - len(readable)
    return TabList(scope=args.scope, count=len(rows), tabs=rows, blocked_count=blocked or None)


def _matches(tab: Tab, query: str, guardrails: Guardrails) -> bool:
    """By only what the reply shows of a tab, or a query could spell out the rest."""
    if tab.id == guardrails.handed_over.tab:
        return query in (origin_of(tab.url) or "")
    texts = (guardrails.shown_title(tab.id, tab.url, tab.title), tab.url)
    hide, echoes = guardrails.secret_addresses.current().hide, guardrails.secrets.echoes
    return any(query in hide(echoes.hide(text)).casefold() for text in texts)


class GetCurrentTab(OnTab):
    """The tab that a read with no tab_id would use."""


@tool("Get Current Tab", Family.TABS, Effect.READS_BROWSER, says_ok=False, queued=False)
async def get_current_tab(args: GetCurrentTab, page: Page, ownership: Ownership) -> TabSummary:
    return TabSummary.of(await page.refresh(), ownership.owned)


class SwitchToTab(OnTab):
    """Select a tab in its window, which the user may see. Rarely needed: background tabs work."""

    tab_id: Text = Field(min_length=1)
    activate: bool = Field(False, description="Also bring the browser in front of the user.")


class Switched(Result):
    action: str = "switched"


@tool(
    "Switch To Tab",
    Family.TABS,
    Effect.CHANGES_BROWSER,
    idempotent=True,
    queued=False,
    gated=lambda args: True,
    stays_behind=lambda args: not args.activate,
)
async def switch_to_tab(args: SwitchToTab, page: Page, ownership: Ownership) -> Switched:
    await page.browser.select_tab(page.id, activate=args.activate)
    await ownership.switched_to(page.id)
    await page.refresh()
    return Switched()


class CloseTab(OnTab):
    """Close a tab: your current one if you opened it, or any that you name."""


class NotOwnTab(ToolError):
    code = "not_own_tab"
    remedy = "release_tab ends the claim. If the user wants the tab closed, give its tab_id."


class TabClosed(Result):
    action: str = "closed"
    tab: TabSummary


@tool(
    "Close Tab",
    Family.TABS,
    Effect.CHANGES_BROWSER,
    destructive=True,
    queued=False,
    during_hand_over=True,
)
async def close_tab(args: CloseTab, page: Page, ownership: Ownership, call: Call) -> TabClosed:
    before = TabSummary.of(await page.refresh(), ownership.owned)
    if not (args.tab_id or before.mine):
        raise NotOwnTab("The current tab is one that you claimed, and did not open.")
    await page.remembered(LatestHandOver).end()
    await page.browser.close_tab(page.id)
    await call.forget([page.id])
    return TabClosed(tab=before)
