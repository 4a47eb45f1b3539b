"""What a reader must know so as not to take an answer for more than it is."""

from arc_core.arc_data.sidebar import Sidebar
from arc_core.arc_data.sidebar_file import MAX_DEPTH
from arc_core.arc_data.times import DAY


def note(as_of: float, now: float, *remarks: str) -> str:
    """How far behind the file may be, and then each remark that is not empty."""
    days = int((now - as_of) // DAY)
    lag = (
        f"Arc last saved this file {days} days ago, and nothing since is in it."
        if days > 1
        else "From Arc's last save (asOf): the latest changes may be missing."
    )
    return " ".join(filter(None, (lag, *remarks)))


def on_blocked(count: int) -> str:
    return f"Left out for their origin (ARC_MCP_BLOCK_READS): {count}." if count else ""


def on_damaged(count: int) -> str:
    return f"Items missing or damaged in the file: {count}." if count else ""


def on_tabs_elsewhere(sidebar: Sidebar) -> str:
    count = sidebar.tabs_elsewhere
    return f"Tabs in no space (Little Arc, unused profiles), not shown: {count}." if count else ""


def on_depth(sidebar: Sidebar) -> str:
    return f"Below level {MAX_DEPTH}, items follow their folder." if sidebar.lifted else ""
