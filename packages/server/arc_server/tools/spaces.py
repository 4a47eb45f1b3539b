"""Spaces: the groups of tabs between which a window turns."""

from pydantic import Field

from arc_core.tabs import Window, find_space, space_titled, users_front
from arc_server.browsers.base import Browser, Capability
from arc_server.browsers.errors import Unsupported
from arc_server.calls.arguments import Arguments, Text
from arc_server.calls.results import Result, SpaceName
from arc_server.calls.tool import Effect, Family, tool
from arc_server.config import DesktopSettings


async def _front_window(browser: Browser) -> Window:
    if Capability.SPACES not in browser.capabilities:
        raise Unsupported("This browser has no spaces.", remedy="Use list_tabs and switch_to_tab.")
    window = users_front(await browser.windows())
    assert window, "a browser with spaces raises when it has no window"
    return window


class ListSpaces(Arguments):
    """List the spaces, with their tab counts and which one the user is in."""


class SpaceRow(SpaceName):
    tab_count: int
    is_active: bool
    is_agent_space: bool


class SpaceList(Result):
    window_id: str
    agent_space_name: str
    total_tabs: int
    tabs_in_spaces: int
    top_app_count: int
    spaces: list[SpaceRow]


@tool("List Spaces", Family.SPACES, Effect.READS_BROWSER, says_ok=False)
async def list_spaces(args: ListSpaces, browser: Browser, desktop: DesktopSettings) -> SpaceList:
    window = await _front_window(browser)
    agents = space_titled(window.spaces, desktop.space)
    listed = {tab.id for tab in window.tabs}
    rows = [
        SpaceRow(
            id=space.id,
            title=space.title,
            tab_count=len(listed.intersection(space.tab_ids)),
            is_active=space.is_active,
            is_agent_space=space is agents,
        )
        for space in window.spaces
    ]
    in_spaces = sum(row.tab_count for row in rows)
    return SpaceList(
        window_id=window.id,
        agent_space_name=desktop.space,
        total_tabs=len(listed),
        tabs_in_spaces=in_spaces,
        top_app_count=len(listed) - in_spaces,
        spaces=rows,
    )


class FocusSpace(Arguments):
    """Turn the user's window to a space. Rarely needed: tabs of other spaces work as they are."""

    space: Text = Field(description="Its id or title.")


class SpaceFocused(Result):
    action: str = "focused space"
    space: SpaceName


@tool(
    "Focus Space", Family.SPACES, Effect.CHANGES_BROWSER, idempotent=True, gated=lambda args: True
)
async def focus_space(args: FocusSpace, browser: Browser) -> SpaceFocused:
    space = find_space((await _front_window(browser)).spaces, args.space)
    await browser.focus_space(space)
    return SpaceFocused(space=SpaceName.of(space))
