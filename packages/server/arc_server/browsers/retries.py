"""When something may be sent again, after the connection to the browser has dropped."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from arc_server.browsers.errors import Disconnected

T = TypeVar("T")


async def again_if_disconnected(attempt: Callable[[], Awaitable[T]], *, acts: bool = False) -> T:
    """`attempt` connects if it must. One that `acts` is repeated only if it was never sent."""
    try:
        return await attempt()
    except Disconnected as lost:
        if lost.sent and acts:
            raise
    return await attempt()
