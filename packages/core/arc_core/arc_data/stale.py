"""Tabs that nobody has looked at for a while."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from arc_core.arc_data.sidebar import PlacedTab, Sidebar, Space
from arc_core.arc_data.times import DAY


@dataclass(frozen=True, slots=True)
class Staleness:
    stale: Sequence[PlacedTab]
    """Oldest first."""
    total_tabs: int
    unknown_activity: int
    blocked: int


def find_stale(sidebar: Sidebar, space: Space | None, days: float, now: float) -> Staleness:
    """The tabs idle for at least `days`. One with no recorded activity is unknown, not stale."""
    known: Sequence[PlacedTab] = sidebar.by_last_activity
    if space is not None:
        known = [placed for placed in known if placed.space is space]
    end = bisect_right(known, now - days * DAY, key=lambda placed: placed.tab.last_active_at or 0)
    sections = sidebar.sections(space)
    total = sum(section.tabs for section in sections)
    return Staleness(
        stale=known[:end],
        total_tabs=total,
        unknown_activity=total - len(known),
        blocked=sum(section.blocked for section in sections),
    )


def idle_days(placed: PlacedTab, now: float) -> float:
    return round((now - (placed.tab.last_active_at or now)) / DAY, 1)
