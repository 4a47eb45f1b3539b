"""Applies a tool's traits around its handler, so that no handler repeats them."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Any

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.arguments import Arguments, OnTab
from arc_server.browser import Browser, TabNotFound
from arc_server.call import Call
from arc_server.clock import LONGEST_PAUSE, Clock
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.vetting import Vetting
from arc_server.page.page import Doorkeeper, Page, Runner
from arc_server.pipeline.auditing import entry_for
from arc_server.pipeline.entering import vetted
from arc_server.pipeline.limits import limited
from arc_server.pipeline.screening import hide_passwords, screened, veil_tabs
from arc_server.pipeline.targeting import Targeting
from arc_server.reply import Reply
from arc_server.results import Result, TabSummary
from arc_server.state.leases import TabLeased
from arc_server.state.ownership import Ownership
from arc_server.tool import Tool

Progress = Callable[[float, float], Awaitable[None]]

CALL_SECONDS = 54.0
"""Clients give up at 60."""

_PROGRESS_EVERY_MS = 1000
_WRAP_UP_SECONDS = 1.0
_UNAUDITED = "This call is not in the audit log yet. Changes are refused until it can be written."

log = logging.getLogger(__name__)


class UnknownTool(ToolError):
    code = "unknown_tool"


class Cancelled(ToolError):
    """For the audit log only: a cancelled call has no reply."""

    code = "cancelled"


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
    guardrails: Guardrails
    run: Runner
    """How pages are reached."""
    doors: Doorkeeper

    @property
    def offered(self) -> dict[str, Tool]:
        """The tools to list. The guardrails refuse a call to any other."""
        return {name: tool for name, tool in self.tools.items() if self.guardrails.offers(tool)}

    def tool(self, name: str) -> Tool:
        if name not in self.tools:
            raise UnknownTool(
                f"No tool is named {name[:80]}.", remedy=f"The tools: {', '.join(self.offered)}."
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
        self._done = 0.0
        self._deadline = deadline
        self._page: Page | None = None
        self._destination: str | None = None
        self._reported: dict[str, Any] = {}

    async def finish(self, sent: object) -> Reply:
        try:
            reply = self._screen(await self._outcome(sent))
        except asyncio.CancelledError:
            self._audit(sent, Reply.of_error(Cancelled("The client cancelled the call.")))
            raise
        if not self._audit(sent, reply):
            reply.body["auditWarning"] = _UNAUDITED
        return reply

    async def _outcome(self, sent: object) -> Reply:
        tool, traits = self._tool, self._tool.traits
        # A batch outlives a pause, to tell which of its steps ran.
        cut_short = not (traits.answers_paused or traits.runs_steps)
        pause = self._pipeline.guardrails.pause if cut_short else None
        try:
            args = self._admit(sent)
            async with limited(tool.name, self.seconds_left, pause):
                with self._pipeline.browser.gate.during_call(self.report, self.seconds_left):
                    result = await self._handle(args)
            return Reply.of_result(result, says_ok=traits.says_ok)
        except ToolError as error:
            return Reply.of_error(error)
        except Exception as error:
            # The exception's own text stays out of the log: it may quote a typed value.
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error("%s failed with %s\n%s", tool.name, type(error).__name__, where)
            return Reply.of_error(InternalError(f"{tool.name} failed: {type(error).__name__}."))

    def _admit(self, sent: object) -> Arguments:
        """All that can be refused without the browser."""
        tool, traits, guardrails = self._tool, self._tool.traits, self._pipeline.guardrails
        guardrails.require_tool(tool)
        if not traits.answers_paused:
            guardrails.require_unpaused()
        args = tool.arguments.parse(tool.name, sent)
        self._tool = tool = tool.called_with(args)
        traits = tool.traits
        guardrails.require_tool(tool)
        if traits.loads:
            self._destination = urls.absolute(traits.loads(args))
            guardrails.require_destination(self._destination)
        if guardrails.audit and not traits.read_only:
            guardrails.audit.require_writable()
        return args

    async def _handle(self, args: Arguments) -> Result:
        tool, pipeline = self._tool, self._pipeline
        tab_id = None
        if Page in tool.needs.values():
            assert isinstance(args, OnTab)
            tab_id = await pipeline.targeting.choose(args.tab_id, tool.traits)
        if tool.traits.gated(args):
            if tab_id:
                self._require_unleased(tab_id)
            await pipeline.browser.gate.wait()
        async with AsyncExitStack() as stack:
            offered: dict[type, object] = {**pipeline.services, Call: self}
            if tab_id:
                offered[Page] = await stack.enter_async_context(self.page(tab_id))
            needs = {name: offered[kind] for name, kind in tool.needs.items()}
            return await tool.handler(args, **needs)

    def _screen(self, reply: Reply) -> Reply:
        page, guardrails = self._page, self._pipeline.guardrails
        tab = page.tab if page else None
        if not (tab and reply.body.get("blocked") and not guardrails.may_read(tab.url)):
            for key, value in self._reported.items():
                reply.body.setdefault(key, value)
        if page and tab:
            # A result with an `id` is the tab itself.
            if "id" not in reply.body:
                summary = TabSummary.of(tab, self._pipeline.ownership.owned)
                reply.body.setdefault("tab", summary.model_dump())
            reply = screened(reply, guardrails, self._tool.traits, tab, page.first_url)
        if guardrails.restricts(changes=False):
            veil_tabs(reply.body, guardrails)
        hide_passwords(reply.body)
        return reply

    def _audit(self, sent: object, reply: Reply) -> bool:
        """False if a line is owed to the log."""
        page, audit = self._page, self._pipeline.guardrails.audit
        if audit is None:
            return True
        # An id that names no tab is only something that the agent typed.
        leased = reply.body.get("code") == TabLeased.code
        tab_id = page.id if page and (page.tab or leased) else None
        url = self._destination or (page.first_url if page else None)
        entry = entry_for(self._tool, sent, reply, tab_id, url, page.acted_in if page else ())
        return entry is None or audit.record(entry)

    @property
    def seconds_left(self) -> float:
        return self._deadline - self._pipeline.clock.now()

    @asynccontextmanager
    async def page(self, tab_id: str | None) -> AsyncIterator[Page]:
        pipeline, traits = self._pipeline, self._tool.traits
        chosen = await pipeline.targeting.choose(tab_id, traits)
        if chosen in pipeline.ownership.owned:
            pipeline.browser.note_own(chosen)
        vetting = Vetting(pipeline.guardrails, chosen, changes=not traits.read_only)
        memory = pipeline.targeting.memory(chosen)
        page = Page(
            chosen, pipeline.browser, pipeline.clock, memory, vetting, pipeline.run, pipeline.doors
        )
        # The reply is about the first: a click may go on to look at a tab that it opened.
        # That of a batch is about its steps' tabs.
        self._page = None if traits.runs_steps else self._page or page
        self._require_unleased(chosen)
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(
                pipeline.ownership.leases.using(chosen, self.seconds_left)
            )
            if traits.queued:
                await stack.enter_async_context(pipeline.targeting.turn(chosen))
                self._require_unleased(chosen)
            try:
                async with vetted(page, vetting, traits, self._destination):
                    yield page
            except TabNotFound:
                await pipeline.ownership.forget([chosen])
                raise

    def _require_unleased(self, tab_id: str) -> None:
        if not self._tool.traits.read_only:
            self._pipeline.ownership.leases.require_free(tab_id)

    async def polls(
        self, timeout_ms: float, longest_pause: float = LONGEST_PAUSE
    ) -> AsyncIterator[int]:
        seconds = min(timeout_ms / 1000, self.seconds_left - _WRAP_UP_SECONDS)
        told = 0
        async for elapsed in self._pipeline.clock.polls(seconds, longest_pause):
            waited = round(elapsed * 1000)
            if waited - told >= _PROGRESS_EVERY_MS:
                told = waited
                await self.progress(min(waited, timeout_ms), timeout_ms)
            yield waited

    async def progress(self, done: float, total: float) -> None:
        # Progress may only go up, and one call may wait twice.
        if done > self._done:
            self._done = done
            await self._progress(done, total)

    def report(self, keys: Result) -> None:
        self._reported |= keys.model_dump()

    def tool(self, name: str) -> Tool:
        return self._pipeline.tool(name)

    async def step(self, name: str, arguments: dict[str, Any]) -> Reply:
        # A step's own progress would run backwards against that of the whole.
        seconds = self.seconds_left - _WRAP_UP_SECONDS
        return await self._pipeline.call(self.tool(name), arguments, seconds=seconds)
