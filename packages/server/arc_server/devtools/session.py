"""One target's end of the DevTools protocol, and the ways in which a command fails."""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from arc_core.errors import ToolError
from arc_server.browser import NoAnswer

Json = dict[str, Any]
Params = Mapping[str, object] | None
Listener = Callable[[Json], object]

COMMAND_SECONDS = 15.0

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

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's parameters, until the result is called."""

    def child(self, session_id: str) -> "Session":
        """A session that this one announced, in `Target.attachedToTarget` or in an answer."""


class CommandFailed(ToolError):
    """The browser answered, with an error."""

    code = "devtools_error"

    def __init__(self, method: str, reason: str) -> None:
        super().__init__(f"The browser refused {method}: {reason[:300].rstrip('.')}.")
        self.reason = reason


class Refused(ToolError):
    """The extension answered in the browser's place. It supplies the code and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class CommandTimedOut(NoAnswer):
    def __init__(self, method: str, seconds: float) -> None:
        super().__init__(
            f"The browser did not answer {method} within {seconds:.3g} s. It may still run.",
            timed_out=True,
        )


class Disconnected(NoAnswer):
    """The session ended. Unless `sent`, that was before the command left."""

    code = "devtools_disconnected"
    remedy = "The next call reconnects. Look at the page before you repeat an action."

    def __init__(self, why: str, *, sent: bool) -> None:
        super().__init__(f"{why} {'The command may have run.' if sent else 'Nothing was sent.'}")
        self.sent = sent
