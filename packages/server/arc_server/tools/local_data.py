"""Tools that read Arc's own files. They need no browser."""

import asyncio
import time
from itertools import islice
from typing import Self

from pydantic import Field, model_validator

from arc_core.arc_data.archive import ArchivedTab, Reason
from arc_core.arc_data.encoding import Json
from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.history import HistoryQuery
from arc_core.arc_data.nodes import nodes
from arc_core.arc_data.notes import note, on_blocked, on_damaged, on_depth, on_tabs_elsewhere
from arc_core.arc_data.sidebar import Sidebar, Tab
from arc_core.arc_data.stale import find_stale, idle_days
from arc_core.arc_data.times import DAY, iso
from arc_core.arc_data.tree import cut_tree
from arc_core.arc_data.words import Words
from arc_core.errors import ToolError
from arc_server.arc_files import results
from arc_server.arc_files.files import Saved
from arc_server.arc_files.local_data import LocalData
from arc_server.browsers.base import Browser, Capability
from arc_server.calls.arguments import Arguments, Text
from arc_server.calls.tool import Effect, Family, tool
from arc_server.installation import typed

_MOST_DUPLICATES = 50


class SidebarTree(Arguments):
    """Arc's saved sidebar: spaces with their pinned and unpinned tabs and folders, then top apps.
    A tab's id is its tab_id. Works with Arc closed."""

    space: Text | None = Field(None, description="Title or id.")
    max_items: int = Field(200, ge=1, le=2000, description="Counts tabs.")
    include_urls: bool = True
    match_live: bool = Field(False, description="Mark the tabs that are open now.")


@tool(title="Sidebar Tree", family=Family.LOCAL_DATA, effect=Effect.READS_FILES)
async def sidebar_tree(
    args: SidebarTree, data: LocalData, browser: Browser
) -> results.SidebarShown:
    saved = await data.sidebar()
    sidebar = saved.content
    tree = cut_tree(sidebar, sidebar.find_space(args.space) if args.space else None, args.max_items)
    open_ids, live_error = await _open_tabs(browser) if args.match_live else (None, None)

    def asked_for(tab: Tab) -> Json:
        keys: Json = {"url": tab.url} if args.include_urls else {}
        return keys if open_ids is None else keys | {"live": tab.id in open_ids}

    truncated = tree.returned_tabs < tree.total_tabs
    rest = f"For the rest, raise max_items, pass a space or run {typed('export')}."
    return results.SidebarShown(
        as_of=iso(saved.as_of),
        note=_sidebar_note(
            saved,
            tree.blocked,
            on_depth(sidebar),
            on_tabs_elsewhere(sidebar),
            rest if truncated else "",
        ),
        truncated=truncated,
        blocked_count=tree.blocked or None,
        total_tabs=tree.total_tabs,
        returned_tabs=tree.returned_tabs,
        folder_count=tree.folders,
        spaces=[
            results.SpaceTree(
                id=shown.space.id,
                title=shown.space.title,
                pinned=nodes(shown.pinned, asked_for),
                unpinned=nodes(shown.unpinned, asked_for),
            )
            for shown in tree.spaces
        ],
        top_apps=nodes(tree.top_apps, asked_for),
        open_tabs_not_in_sidebar_file=None if open_ids is None else len(open_ids - sidebar.ids),
        live_error=live_error,
    )


async def _open_tabs(browser: Browser) -> tuple[set[str] | None, str | None]:
    if Capability.ARC_SIDEBAR not in browser.capabilities:
        return None, f"The tabs of {browser.name} are not those of Arc's sidebar."
    try:
        return {tab.id for window in await browser.windows() for tab in window.tabs}, None
    except ToolError as error:
        return None, str(error)


def _sidebar_note(saved: Saved[Sidebar], blocked: int, *remarks: str) -> str:
    damaged = on_damaged(saved.content.damaged)
    return note(saved.as_of, time.time(), on_blocked(blocked), damaged, *remarks)


class FindStaleTabs(Arguments):
    """Tabs in Arc's saved sidebar that have been idle for `days`, oldest first, and URLs that are
    there more than once. Closes nothing."""

    days: float = Field(7, ge=0, le=3650)
    space: Text | None = Field(None, description="Title or id.")
    limit: int = Field(50, ge=1, le=500)
    include_duplicates: bool = True


@tool(title="Find Stale Tabs", family=Family.LOCAL_DATA, effect=Effect.READS_FILES)
async def find_stale_tabs(args: FindStaleTabs, data: LocalData) -> results.StaleTabs:
    return await asyncio.to_thread(_stale_tabs, args, await data.sidebar(), time.time())


def _stale_tabs(args: FindStaleTabs, saved: Saved[Sidebar], now: float) -> results.StaleTabs:
    sidebar = saved.content
    space = sidebar.find_space(args.space) if args.space else None
    found = find_stale(sidebar, space, args.days, now)
    groups = sidebar.duplicates if args.include_duplicates else {}
    duplicates = [
        results.Duplicate(
            url=url,
            count=len(tabs),
            tabs=[results.SidebarTab.of(each, sidebar) for each in tabs[:_MOST_DUPLICATES]],
        )
        for url, tabs in islice(groups.items(), _MOST_DUPLICATES)
    ]
    truncated = len(found.stale) > args.limit
    most = max([len(groups), *(each.count for each in duplicates)])
    return results.StaleTabs(
        as_of=iso(saved.as_of),
        note=_sidebar_note(
            saved,
            found.blocked,
            "For the rest, raise limit or pass a space." if truncated else "",
            f"Duplicates stop at {_MOST_DUPLICATES} URLs and as many tabs of each; sidebar_tree "
            "has them all."
            if most > _MOST_DUPLICATES
            else "",
        ),
        truncated=truncated,
        blocked_count=found.blocked or None,
        days=args.days,
        total_tabs=found.total_tabs,
        unknown_activity=found.unknown_activity,
        stale_count=len(found.stale),
        stale=[
            results.StaleTab.of(
                placed,
                sidebar,
                url=placed.tab.url,
                folder=placed.folder,
                last_active_at=iso(placed.tab.last_active_at),
                idle_days=idle_days(placed, now),
                is_duplicate=placed.tab.url in groups or None,
            )
            for placed in found.stale[: args.limit]
        ],
        duplicate_url_count=len(groups) if args.include_duplicates else None,
        duplicates=duplicates if args.include_duplicates else None,
    )


class SearchArchive(Arguments):
    """Search the tabs that Arc archived or the user closed, newest first. Every word of `query`
    must be in the title or URL."""

    query: Text = ""
    reason: Reason = "any"
    since_days: float | None = Field(None, ge=0, le=3650)
    limit: int = Field(25, ge=1, le=500)


@tool(title="Search Archive", family=Family.LOCAL_DATA, effect=Effect.READS_FILES)
async def search_archive(args: SearchArchive, data: LocalData) -> results.ArchiveMatches:
    saved, now = await data.archive(), time.time()
    archive = saved.content
    since = None if args.since_days is None else now - args.since_days * DAY
    found = await asyncio.to_thread(archive.search, Words.of(args.query), args.reason, since)
    try:
        titles = {space.id: space.title for space in (await data.sidebar()).content.spaces}
        on_titles = ""
    except ArcDataError:
        titles, on_titles = {}, "Spaces are given by id, because the sidebar file cannot be read."
    truncated = len(found) > args.limit
    return results.ArchiveMatches(
        as_of=iso(saved.as_of),
        note=note(
            saved.as_of,
            now,
            on_blocked(archive.blocked),
            on_damaged(archive.damaged),
            on_titles,
            "For the rest, raise limit or add words to query." if truncated else "",
        ),
        truncated=truncated,
        blocked_count=archive.blocked or None,
        archive_size=len(archive.tabs),
        match_count=len(found),
        results=[_archive_row(entry, titles) for entry in found[: args.limit]],
    )


def _archive_row(entry: ArchivedTab, titles: dict[str, str | None]) -> results.ArchiveRow:
    return results.ArchiveRow(
        title=entry.tab.title,
        url=entry.tab.url,
        archived_at=iso(entry.archived_at),
        last_active_at=iso(entry.tab.last_active_at),
        reason=entry.reason,
        source=entry.source,
        space=titles.get(entry.space_id or "") or entry.space_id,
    )


class SearchHistory(Arguments):
    """Search the pages visited in Arc from since_days ago to until_days ago, newest first. Every
    word of `query` must be in the title or URL. Off unless ARC_MCP_ALLOW_HISTORY=1."""

    query: Text = ""
    since_days: float = Field(30, ge=0, le=3650)
    until_days: float = Field(0, ge=0, le=3650)
    limit: int = Field(25, ge=1, le=500)
    profile: str = Field("Default", pattern=r"^(?!\.+$)[A-Za-z0-9 _.-]+$")

    @model_validator(mode="after")
    def _window_runs_forwards(self) -> Self:
        if self.until_days > self.since_days:
            raise ValueError("until_days must not be above since_days: both count back from now")
        return self


@tool(title="Search History", family=Family.LOCAL_DATA, effect=Effect.READS_FILES)
async def search_history(args: SearchHistory, data: LocalData) -> results.HistoryMatches:
    now = time.time()
    since = now - args.since_days * DAY
    # No end at all, so that a visit stamped by a clock that ran fast is still found.
    until = now - args.until_days * DAY if args.until_days else None
    query = HistoryQuery(args.profile, Words.of(args.query), since, until, args.limit)
    found = await data.history(query)
    others = ", ".join(map(str, found.other_profiles))
    return results.HistoryMatches(
        as_of=iso(found.as_of),
        note=note(
            found.as_of,
            now,
            on_blocked(found.blocked),
            "For older pages, raise limit or until_days." if found.truncated else "",
            f"Other profiles: {others}." if others else "",
        ),
        truncated=found.truncated,
        blocked_count=found.blocked or None,
        window=results.HistoryWindow(since_days=args.since_days, until_days=args.until_days),
        results=[
            results.HistoryRow(
                url=page.url,
                title=page.title,
                visit_count=page.visit_count,
                visits_in_window=page.visits_in_window,
                last_visited_at=iso(page.last_visited_at),
            )
            for page in found.pages
        ],
    )
