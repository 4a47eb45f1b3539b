"""Makes a tab and finds out which one it is, while the user and other servers make theirs."""

from collections.abc import Mapping

from arc_core.errors import ToolError
from arc_server.browsers.apple.display_changes import DisplayChanges

_SHOWS_UP_SECONDS = 6.0
# By then our tab is listed, so one that fits by elimination cannot be an earlier one of the user's.
_SURELY_LISTED_SECONDS = 1.2


class TabNotOpened(ToolError):
    code = "tab_not_opened"
    remedy = "Call list_tabs to see whether it is there before you try again."


async def push_tab(
    display: DisplayChanges,
    url: str,
    window_id: str,
    space_id: str | None = None,
    *,
    window_is_ours: bool,
) -> str:
    """The new tab's id. A wrong one would make the user's tab ours to close, so it may raise."""
    app = display.app
    pushed = await app.tell("pushTab", windowId=window_id, spaceId=space_id, url=url)
    before = set(pushed["before"])
    if pushed["pushedId"] and pushed["pushedId"] not in before:
        return str(pushed["pushedId"])
    shown: set[str] = set()
    unattended = True
    async for waited in display.clock.polls(_SHOWS_UP_SECONDS):
        now = await app.ask("tabsBesides", windowId=window_id, known=pushed["before"])
        new: Mapping[str, str | None] = now["urls"]
        if window_is_ours:
            shown |= {now["activeTabId"]} & new.keys()
        same_url = {tab_id for tab_id, address in new.items() if address == url}
        # The browser selects a new tab, and a redirect may have changed its address already.
        clues = [same_url & shown]
        if not window_is_ours:
            clues.append(same_url)
        if waited >= _SURELY_LISTED_SECONDS:
            clues += [same_url, shown & new.keys()]
            # The only new tab may still be the user's, if they have touched the Mac meanwhile.
            if unattended := unattended and await display.gate.is_clear():
                clues.append(set(new))
        for candidates in clues:
            if len(candidates) == 1:
                return candidates.pop()
    raise TabNotOpened(f"{app.name} was asked for a tab, and it could not be told which it is.")
