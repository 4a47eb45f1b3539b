"""The agent's own tabs draw while they are in use, so a call waits for the frame that is due."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from arc_core.errors import ToolError
from arc_server.browsers.driver import DRAWING_SECONDS
from arc_server.calls.outcome import Consequences
from arc_server.page import ops
from arc_server.page.page import Page

NOT_DRAWN = Consequences(
    warning="The page is waiting to draw, which this hidden tab does not, so some of it may be "
    "missing. switch_to_tab shows it. With DevTools (see cdp_status), tabs that you open draw."
)

_PAUSE_SECONDS = 0.003
_FRAME_SECONDS = 0.5
_ANSWERS_SECONDS = 2.0


@dataclass
class _Use:
    latest: float = math.inf


async def await_frame(page: Page) -> None:
    """Returns at once in a tab that does not draw, or cannot answer."""
    with suppress(ToolError):
        if not (page.mine and await page.driver_at_hand()):
            return
        afresh = True
        async for _ in page.clock.polls(_FRAME_SECONDS, _PAUSE_SECONDS):
            look = replace(ops.drawn(afresh=afresh), patience=0, timeout=_ANSWERS_SECONDS)
            if await page.run(look):
                return
            afresh = False


async def wake(page: Page) -> None:
    """What reached a tab while it rested may not have been drawn."""
    use, now = page.remembered(_Use), page.clock.now()
    rested, use.latest = now - use.latest > DRAWING_SECONDS, now
    if rested:
        await await_frame(page)
