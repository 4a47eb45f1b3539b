"""Tabs, windows and spaces as values, and the one list that is made of them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from arc_core.errors import ToolError


class SpaceNotFound(ToolError):
    code = "space_not_found"


@dataclass(frozen=True)
class Tab:
    id: str
    title: str
    url: str
    location: str
    """`topApp`, `pinned` or `unpinned`."""


@dataclass(frozen=True)
class GuessedTab(Tab):
    """Taken for the user's, by a browser that cannot tell which of their windows is in front."""


@dataclass(frozen=True)
class Space:
    id: str
    title: str
    tab_ids: tuple[str, ...]
    is_active: bool


@dataclass(frozen=True)
class Window:
    id: str
    tabs: tuple[Tab, ...]
    active_tab_id: str | None
    is_agents: bool
    spaces: tuple[Space, ...] = ()


@dataclass(frozen=True)
class ListedTab:
    tab: Tab
    space: str | None
    window_id: str
    window_index: int
    tab_index: int
    is_active: bool
    in_agent_window: bool


def tab_ids(windows: Sequence[Window]) -> list[str]:
    return list(dict.fromkeys(tab.id for window in windows for tab in window.tabs))


def list_once(windows: Sequence[Window], owned: Collection[str]) -> list[ListedTab]:
    """Every tab once: the user's windows first, front to back, and the agent's last.

    In Arc every window lists every tab. So a tab goes under the first window that lists it, and
    one of `owned` under the agent window.
    """
    ordered = sorted(windows, key=lambda window: window.is_agents)
    with_agent = {tab.id for w in ordered if w.is_agents for tab in w.tabs if tab.id in owned}
    active = next((w.active_tab_id for w in ordered if not w.is_agents), None)
    spaces: Mapping[str, str] = {
        tab_id: space.title for w in ordered for space in w.spaces for tab_id in space.tab_ids
    }
    listed: dict[str, ListedTab] = {}
    for window_index, window in enumerate(ordered, 1):
        for tab_index, tab in enumerate(window.tabs, 1):
            if tab.id in listed or (tab.id in with_agent and not window.is_agents):
                continue
            listed[tab.id] = ListedTab(
                tab=tab,
                space=spaces.get(tab.id),
                window_id=window.id,
                window_index=window_index,
                tab_index=tab_index,
                is_active=tab.id == active and not window.is_agents,
                in_agent_window=window.is_agents,
            )
    return list(listed.values())


def users_front(windows: Sequence[Window]) -> Window | None:
    """The user's front window, or the agent's if there is no other."""
    return min(windows, key=lambda window: window.is_agents, default=None)


def space_titled(spaces: Sequence[Space], title: str) -> Space | None:
    return next((space for space in spaces if space.title == title), None)


def find_space(spaces: Sequence[Space], wanted: str) -> Space:
    """By id, or else by its exact title."""
    by_id = next((space for space in spaces if space.id == wanted), None)
    if found := by_id or space_titled(spaces, wanted):
        return found
    titles = ", ".join(f'"{space.title}"' for space in spaces) or "none"
    raise SpaceNotFound(
        f'No space has the id or title "{wanted[:80]}".',
        remedy=f"Letter case counts, and only the user can make a space. There are: {titles}.",
    )
