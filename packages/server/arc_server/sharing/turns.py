"""Changes to one tab run one at a time, whichever server makes them.

Real input goes to wherever the focus or the pointer is, so two servers' calls that overlapped
would type into each other's fields.
"""

import asyncio
import hashlib
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.clock import Clock
from arc_server.sharing.locks import file_lock

_LONGEST_WAIT_SECONDS = 30.0
_STALE_SECONDS = 10.0
_RETRY_SECONDS = 0.003


class TabBusy(ToolError):
    code = "tab_busy"
    remedy = "Nothing was done. Try again, or open a tab of your own."


@asynccontextmanager
async def turn_among_servers(state_dir: Path, tab_id: str, clock: Clock) -> AsyncIterator[None]:
    """With no state folder to write to, servers do not take turns."""
    name = hashlib.sha256(tab_id.encode(errors="replace")).hexdigest()[:32]
    path = state_dir / "turns" / f"{name}.lock"
    async with AsyncExitStack() as held:
        try:
            async with asyncio.timeout(_LONGEST_WAIT_SECONDS):
                lock = file_lock(path, clock, stale_after=_STALE_SECONDS, retry=_RETRY_SECONDS)
                await held.enter_async_context(lock)
        except TimeoutError:
            raise TabBusy("Another agent is in the middle of a change to this tab.") from None
        except OSError:
            pass
        yield
