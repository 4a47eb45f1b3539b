"""Applies a tool's traits around its handler, so that no handler repeats them."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from arc_core.errors import ToolError
from arc_server.arguments import Arguments, OnTab
from arc_server.browser import Browser, TabNotFound
from arc_server.call import Call
from arc_server.clock import Clock
from arc_server.page.page import Page
from arc_server.pipeline.reply import Reply
from arc_server.pipeline.targeting import Targeting
from arc_server.results import Result, TabSummary
from arc_server.state.ownership import Ownership
from arc_server.tool import Tool

Progress = Callable[[float, float], Awaitable[None]]

CALL_SECONDS = 54.0
"""Clients give up at 60."""

_PROGRESS_EVERY_MS = 1000
_WRAP_UP_SECONDS = 1.0

log = logging.getLogger(__name__)


class UnknownTool(ToolError):
    code = "unknown_tool"


class DeadlinePassed(ToolError):
    code = "deadline"
    remedy = "Whatever it had begun may have run: look at the page before you try again."


class InternalError(ToolError):
    code = "internal_error"
    remedy = "This is a fault in arc-control-server. Please report it with the tool's name."


async def _no_progress(done: float, total: float) -> None:
    pass


@dataclass(frozen=True)
class Pipeline:
    tools: Mapping[str, Tool]
    services: Mapping[type, object]
    """What handlers may ask for, by type."""
    browser: Browser
    ownership: Ownership
    targeting: Targeting
    clock: Clock

    def tool(self, name: str) -> Tool:
        if name not in self.tools:
            raise UnknownTool(
                f"No tool is named {name[:80]}.", remedy=f"The tools: {', '.join(self.tools)}."
            )
        return self.tools[name]

    async def call(
        self,
        tool: Tool,
        sent: object,
        progress: Progress = _no_progress,
        seconds: float = CALL_SECONDS,
    ) -> Reply:
        """Never raises: a failure is a reply too."""
        return await _Running(self, tool, progress, self.clock.now() + seconds).finish(sent)


class _Running:
    """One call on its way. Handlers know it as `Call`."""

    def __init__(self, pipeline: Pipeline, tool: Tool, progress: Progress, deadline: float) -> None:
        self._pipeline = pipeline
        self._tool = tool
        self._progress = progress
        self._deadline = deadline
        self._page: Page | None = None
        self._reported: dict[str, Any] = {}

    async def finish(self, sent: object) -> Reply:
        tool = self._tool
        try:
            result = await self._in_time(tool.arguments.parse(tool.name, sent))
            reply = Reply.of_result(result, says_ok=tool.traits.says_ok)
        except ToolError as error:
            reply = Reply.of_error(error)
        except Exception as error:
            # The exception's own text stays out of the log: it may quote a typed value.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s failed with %s\n%s", tool.name, type(error).__name__, where)
            reply = Reply.of_error(InternalError(f"{tool.name} failed: {type(error).__name__}."))
        for key, value in self._reported.items():
            reply.body.setdefault(key, value)
        # A result with an `id` is the tab itself.
        if self._page and self._page.tab and "id" not in reply.body:
            summary = TabSummary.of(self._page.tab, self._pipeline.ownership.owned)
            reply.body.setdefault("tab", summary.model_dump())
        return reply

    async def _in_time(self, args: Arguments) -> Result:
        try:
            async with asyncio.timeout(self.seconds_left) as limit:
                return await self._handle(args)
        except TimeoutError:
            if not limit.expired():
                raise
            raise DeadlinePassed(f"{self._tool.name} ran out of time.", timed_out=True) from None

    async def _handle(self, args: Arguments) -> Result:
        async with AsyncExitStack() as stack:
            offered: dict[type, object] = {**self._pipeline.services, Call: self}
            if Page in self._tool.needs.values():
                assert isinstance(args, OnTab)
                offered[Page] = await stack.enter_async_context(self.page(args.tab_id))
            needs = {name: offered[kind] for name, kind in self._tool.needs.items()}
            return await self._tool.handler(args, **needs)

    @property
    def seconds_left(self) -> float:
        return self._deadline - self._pipeline.clock.now()

    @asynccontextmanager
    async def page(self, tab_id: str | None) -> AsyncIterator[Page]:
        pipeline, traits = self._pipeline, self._tool.traits
        chosen = await pipeline.targeting.choose(tab_id, traits)
        page = Page(chosen, pipeline.browser, pipeline.clock, pipeline.targeting.memory(chosen))
        self._page = page
        async with AsyncExitStack() as stack:
            if traits.queued:
                await stack.enter_async_context(pipeline.targeting.turn(chosen))
            try:
                await page.vet()
                yield page
            except TabNotFound:
                await pipeline.ownership.forget([chosen])
                raise

    async def polls(self, timeout_ms: float) -> AsyncIterator[int]:
        seconds = min(timeout_ms / 1000, self.seconds_left - _WRAP_UP_SECONDS)
        told = 0
        async for elapsed in self._pipeline.clock.polls(seconds):
            waited = round(elapsed * 1000)
            if waited - told >= _PROGRESS_EVERY_MS:
                told = waited
                await self.progress(min(waited, timeout_ms), timeout_ms)
            yield waited

    async def progress(self, done: float, total: float) -> None:
        await self._progress(done, total)

    def report(self, keys: Result) -> None:
        self._reported |= keys.model_dump()

    def tool(self, name: str) -> Tool:
        return self._pipeline.tool(name)

    async def step(self, name: str, arguments: dict[str, Any]) -> Reply:
        # A step's own progress would run backwards against that of the whole.
        seconds = self.seconds_left - _WRAP_UP_SECONDS
        return await self._pipeline.call(self.tool(name), arguments, seconds=seconds)
