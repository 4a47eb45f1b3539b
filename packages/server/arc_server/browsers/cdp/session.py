"""One target's end of the DevTools protocol, and the ways in which a command fails."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from arc_server.browsers.driver import COMMAND_SECONDS

Json = dict[str, Any]
Params = Mapping[str, object] | None
EventListener = Callable[[Json], object]


CLOSED = "closed"
"""The last event of every session: it was detached, or its connection ended."""


class Session(Protocol):
    @property
    def closed(self) -> bool: ...

    async def send(
        self, method: str, params: Params = None, *, timeout: float = COMMAND_SECONDS
    ) -> Json:
        """Raises `CommandFailed`, `CommandTimedOut` or `Disconnected`. Never sends twice."""

    def begin(self, method: str, params: Params = None) -> asyncio.Future[Json]:
        """Send a command whose answer may never come, or may be ignored. Order is kept."""

    def on(self, event: str, listener: EventListener) -> Callable[[], None]:
        """Call `listener` with each such event's parameters, until the result is called."""

    def child(self, session_id: str) -> "Session":
        """A session that this one announced, in `Target.attachedToTarget` or in an answer."""
