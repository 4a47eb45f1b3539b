"""The replies of the local data tools."""

from typing import Annotated, Any, Self

from pydantic import Field

from arc_core.arc_data.sidebar import PlacedTab, Sidebar
from arc_server.calls.results import HOLDS_ADDRESSES, Address, Result

# Thousands of nodes in a reply would cost more as models than reading the file does.
Nodes = Annotated[list[Any], HOLDS_ADDRESSES]


class FromFile(Result):
    as_of: str | None
    note: str
    truncated: bool
    blocked_count: int | None = None


class SpaceTree(Result):
    id: str
    title: Address | None
    pinned: Nodes
    unpinned: Nodes


class Liveness(Result):
    open_tabs_not_in_sidebar_file: int | None = None
    live_error: str | None = None


class SidebarShown(Liveness, FromFile):
    total_tabs: int
    returned_tabs: int
    folder_count: int
    spaces: list[SpaceTree]
    top_apps: Nodes


class SidebarTab(Result):
    id: str
    title: Address | None
    space: str | None
    space_id: str | None = None
    """Only where the title does not say which space it is."""
    location: str

    @classmethod
    def of(cls, placed: PlacedTab, sidebar: Sidebar, **further: Any) -> Self:
        space = placed.space
        return cls(
            id=placed.tab.id,
            title=placed.tab.title,
            space=space.title if space else None,
            space_id=space.id if space and not sidebar.title_identifies(space) else None,
            location=placed.location,
            **further,
        )


class StaleTab(SidebarTab):
    url: str | None
    folder: str | None = None
    last_active_at: str | None
    idle_days: float
    is_duplicate: bool | None = None


class Duplicate(Result):
    url: str
    count: int
    tabs: list[SidebarTab]


class StaleTabs(FromFile):
    days: float
    total_tabs: int
    unknown_activity: int
    stale_count: int
    stale: list[StaleTab]
    duplicate_url_count: int | None = None
    duplicates: list[Duplicate] | None = None


class ArchiveRow(Result):
    title: Address | None
    url: str | None
    archived_at: str | None
    last_active_at: str | None
    reason: str | None
    source: str | None = Field(serialization_alias="from")
    space: str | None = None


class ArchiveMatches(FromFile):
    archive_size: int
    match_count: int
    results: list[ArchiveRow]


class HistoryWindow(Result):
    since_days: float
    until_days: float


class HistoryRow(Result):
    url: str
    title: Address | None
    visit_count: int
    visits_in_window: int
    last_visited_at: str | None


class HistoryMatches(FromFile):
    window: HistoryWindow
    results: list[HistoryRow]
