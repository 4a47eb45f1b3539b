"""What a handler may ask of the call that it is part of."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, Any, Protocol

from arc_core.errors import ToolError
from arc_server.calls.results import Result
from arc_server.calls.tool import Tool

if TYPE_CHECKING:
    from arc_server.formats.json import Reply
    from arc_server.page.page import Page


class WaitTimedOut(ToolError):
    code = "timed_out"

    def __init__(self, cause: str, remedy: str, waited_ms: int, **last_seen: object) -> None:
        note = f"{cause} {remedy}"
        super().__init__(
            cause, remedy=remedy, timed_out=True, waited_ms=waited_ms, note=note, **last_seen
        )


class Call(Protocol):
    @property
    def seconds_left(self) -> float:
        """How long until the pipeline ends this call."""

    def page(self, tab_id: str | None) -> AbstractAsyncContextManager["Page"]:
        """The target tab, for a tool that only sometimes has one. Others take a `Page`."""

    async def adopt(self, tab_id: str) -> None:
        """Make a tab the agent's own, and leave its current tab as it is."""

    async def forget(self, tab_ids: Collection[str]) -> None:
        """Drop all that is kept about tabs that have closed."""

    def following_link(self, url: str) -> AbstractAsyncContextManager[None]:
        """For a load that no argument names. It meets the guardrails, and is audited by itself."""

    def polls(
        self,
        timeout_ms: float,
        longest_pause: float = ...,
        rest: Callable[[float], Awaitable[bool]] | None = None,
    ) -> AsyncIterator[int]:
        """Yield the milliseconds waited until time is up, and send the client progress."""

    async def progress(self, done: float, total: float) -> None: ...

    def report(self, keys: Result) -> None:
        """Add a part to the outcome, whether the call goes on to succeed or to fail."""

    def tool(self, name: str) -> Tool:
        """Raises `UnknownTool`."""

    async def step(self, name: str, arguments: dict[str, Any], patience: float = 0) -> "Reply":
        """Run another tool through the whole pipeline, within this call's deadline.

        It waits `patience` seconds for a selector to match.
        """
