"""Giving up on work that a tab will not finish."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from arc_server.devtools.tab import TabSession

T = TypeVar("T")

_LONGER_THAN_ANY_CALL = 120.0


async def unless(
    session: TabSession, hopeless: Callable[[], bool], work: Coroutine[Any, Any, T]
) -> T | None:
    """The outcome of `work`, or None if the tab's state becomes `hopeless` first."""
    working = asyncio.create_task(work)
    watching = asyncio.create_task(session.until(hopeless, _LONGER_THAN_ANY_CALL))
    try:
        await asyncio.wait([working, watching], return_when=asyncio.FIRST_COMPLETED)
        return None if not working.done() and watching.result() else await working
    finally:
        working.cancel()
        watching.cancel()
