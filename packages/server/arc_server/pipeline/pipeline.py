"""Applies a tool's traits around its handler, so that no handler repeats them."""

import asyncio
import logging
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.selectors import is_plain_words
from arc_server.browsers.base import Browser, Capability, asker_of, display_of, focus_of, news_of
from arc_server.browsers.errors import TabNotFound
from arc_server.browsers.page_script import Runner
from arc_server.calls.arguments import Arguments, OnTab, selectors_in
from arc_server.calls.call import Call
from arc_server.calls.outcome import Outcome, updated
from arc_server.calls.results import NamedTab, Result, TabSummary
from arc_server.calls.tool import Effect, Family, Tool
from arc_server.clock import LONGEST_PAUSE, Clock, Rest
from arc_server.config import Config
from arc_server.formats.json import Reply
from arc_server.guardrails.consent import Asker
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.refusals import NotListed
from arc_server.page import drawing
from arc_server.page.downloads import Downloads, DownloadWatch
from arc_server.page.guard import Approval, PageGuard
from arc_server.page.hand_over import LatestHandOver
from arc_server.page.input.clipboard import Clipboard
from arc_server.page.input.hands import InputChoice
from arc_server.page.logs import resume_capture
from arc_server.page.page import Page, Visited
from arc_server.page.refs import TabRefs
from arc_server.pipeline.asking import user_allows
from arc_server.pipeline.audit import entry_for, link_entry
from arc_server.pipeline.limits import limited
from arc_server.pipeline.narration import Narrator
from arc_server.pipeline.saving import PendingFile
from arc_server.pipeline.screening import refused_if_moved, screened
from arc_server.pipeline.targeting import Targeting
from arc_server.pipeline.vetting import vetted
from arc_server.sharing.handed_over import InUsersHands
from arc_server.sharing.leases import TabLeased
from arc_server.sharing.ownership import Ownership

Progress = Callable[[float, float], Awaitable[None]]

CALL_SECONDS = 54.0
"""Clients give up at 60."""

_SEES_THE_PAGE = (Family.CONTENT, Family.SNAPSHOTS, Family.INTERACTION)
_PROGRESS_EVERY_MS = 1000
_FOUND_NOTHING = ("no_match", "invalid_selector", "timed_out", "fields_failed")
_WRAP_UP_SECONDS = 1.0
_ALLOWED_LATE = "The user has now allowed it. Look at the page, and do what is still to be done."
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


class Unaudited(Result):
    audit_warning: str = _UNAUDITED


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
    """How pages are reached: the browser's `run`."""
    doors: object = None
    """Unused. It is accepted so that a call written for the first release still works."""

    @cached_property
    def input_services(self) -> Mapping[type, object]:
        """Made here, since a program written for the first release does not list them."""
        return {Clipboard: Clipboard(), InputChoice: InputChoice(self.ownership)}

    @property
    def config(self) -> Config:
        config = self.services.get(Config)
        return config if isinstance(config, Config) else Config.model_construct()

    @cached_property
    def downloads(self) -> Downloads:
        return Downloads(self.browser, self.ownership, self.guardrails, self.clock)

    @cached_property
    def narrator(self) -> Narrator:
        return Narrator()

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
        asker: Asker | None = None,
        patience: float = 0,
    ) -> Reply:
        """Never raises: a failure is a reply too. A selector has `patience` seconds to match."""
        asker = asker or asker_of(self.browser)
        running = _Running(self, tool, progress, self.clock.now() + seconds, asker, patience)
        changes = not (tool.traits.read_only or tool.traits.runs_steps)
        with self.guardrails.consent.during_call(changes=changes):
            return await running.finish(sent)


class _Running:
    """One call on its way. Handlers know it as `Call`."""

    def __init__(
        self,
        pipeline: Pipeline,
        tool: Tool,
        progress: Progress,
        deadline: float,
        asker: Asker | None,
        patience: float,
    ) -> None:
        self._patience = patience
        self._asker = asker
        self._may_have_acted = False
        self._pipeline = pipeline
        self._tool = tool
        self._progress = progress
        self._done = 0.0
        self._deadline = deadline
        self._page: Page | None = None
        self._destination: str | None = None
        self._tab_of_refs: str | None = None
        self._file: PendingFile | None = None
        self._watch: DownloadWatch | None = None
        self._reports: dict[type, Result] = {}

    async def finish(self, sent: object) -> Reply:
        try:
            return await self._audited_reply(sent)
        finally:
            # These refer back to this call, and the cycle would keep the page's last answer.
            self._page = self._watch = None

    async def _audited_reply(self, sent: object) -> Reply:
        try:
            await self._pipeline.guardrails.secrets.learn_values()
            outcome = await self._with_consent(sent)
            if self._file:
                outcome = await self._file.written(outcome)
            reply = Reply.of(outcome)
        except asyncio.CancelledError:
            self._audit(sent, Outcome(error=Cancelled("The client cancelled the call.")))
            raise
        except Exception as error:
            reply = Reply.of(outcome := _internal_error(self._tool, error))
        audited = self._audit(sent, outcome)
        self._show_the_user(sent, outcome)
        await self._pipeline.guardrails.secret_addresses.save()
        if audited:
            return reply
        return Reply.of(replace(outcome, reports=(*outcome.reports, Unaudited())))

    async def _with_consent(self, sent: object) -> Outcome:
        """The screened outcome. A call that the user allows begins again, if it had not acted."""
        guardrails, asker = self._pipeline.guardrails, self._asker
        reached = await self._outcome(sent)
        while isinstance(refusal := (outcome := self._screen(reached)).error, NotListed):
            if not await user_allows(
                refusal, self._tool.name, asker, guardrails, self.seconds_left
            ):
                break
            if asker and asker.between_calls:
                self._deadline = self._pipeline.clock.now() + CALL_SECONDS
            if refusal is not reached.error:
                continue  # Only the place where it ended was refused.
            if self._may_have_acted:
                guardrails.consent.keep_for_next_change(refusal.origin)
                refusal.remedy = _ALLOWED_LATE
                break
            self._page, self._reports = None, {}
            reached = await self._outcome(sent)
        return outcome

    async def _outcome(self, sent: object) -> Outcome:
        tool, traits = self._tool, self._tool.traits
        # A batch outlives a pause, to tell which of its steps ran.
        cut_short = not (traits.answers_paused or traits.runs_steps)
        pause = self._pipeline.guardrails.pause if cut_short else None
        args = None
        try:
            args = self._admit(sent)
            async with limited(tool.name, self.seconds_left, pause):
                with self._pipeline.browser.gate.during_call(self.report, self.seconds_left):
                    result = await self._with_downloads(args)
            return Outcome(result, says_ok=traits.says_ok)
        except ToolError as error:
            return Outcome(error=_with_text_hint(error, args) if args else error)
        except Exception as error:
            return _internal_error(self._tool, error)

    def _admit(self, sent: object) -> Arguments:
        """All that can be refused without the browser."""
        tool, traits, guardrails = self._tool, self._tool.traits, self._pipeline.guardrails
        guardrails.require_tool(tool)
        if not traits.answers_paused:
            guardrails.require_unpaused()
        args = tool.arguments.parse(tool.name, sent)
        if tab_id := self._pipeline.targeting.long_id(getattr(args, "tab_id", None)):
            args = args.model_copy(update={"tab_id": tab_id})
        self._tool = tool = tool.called_with(args)
        traits = tool.traits
        guardrails.require_tool(tool)
        if traits.loads:
            self._destination = urls.absolute(traits.loads(args))
            guardrails.require_destination(self._destination)
        self._file = PendingFile.asked_for(traits, args, guardrails)
        if guardrails.audit and not traits.leaves_no_trace:
            guardrails.audit.require_writable()
        return args

    async def _with_downloads(self, args: Arguments) -> Result:
        downloads, traits = self._pipeline.downloads, self._tool.traits
        changes = traits.effect is Effect.CHANGES_PAGE and not traits.runs_steps
        if changes:
            await downloads.prepare()
        with downloads.watching(changes=changes, destination=self._destination) as self._watch:
            try:
                current = self._pipeline.ownership.current
                result = await self._handle(args)
                if self._tab_of_refs and not getattr(args, "tab_id", None):
                    await self._pipeline.targeting.follow(self._tab_of_refs, leaving=current)
                # A navigation has waited for its load already, for as long as it was asked to.
                hurried = "settle_ms" in args.model_fields_set or traits.family is Family.NAVIGATION
                await downloads.await_started(self._watch, self, awaits_load=not hurried)
                return result
            finally:
                downloads.report(self._watch, self)

    async def _handle(self, args: Arguments) -> Result:
        tool, pipeline = self._tool, self._pipeline
        tab_id = None
        args = await pipeline.targeting.with_users_tab(args, self.report)
        # The page that a tool loads has no refs yet, so none can say where to load it.
        if isinstance(args, OnTab) and not tool.traits.loads:
            self._tab_of_refs = await pipeline.targeting.tab_of_refs(args)
        if Page in tool.needs.values():
            assert isinstance(args, OnTab)
            named = args.tab_id or self._tab_of_refs
            tab_id = await pipeline.targeting.choose(named, tool.traits, self.report)
        if await self._would_show(args, tab_id):
            if tab_id:
                self._require_unleased(tab_id)
            self._require_screen_free(args)
            await pipeline.browser.gate.wait()
        async with AsyncExitStack() as stack:
            offered: dict[type, object] = {**pipeline.input_services, **pipeline.services}
            offered |= {Call: self, Downloads: pipeline.downloads}
            if tab_id:
                offered[Page] = await stack.enter_async_context(self.page(tab_id))
            self._may_have_acted |= bool(tool.traits.loads)
            needs = {name: offered[kind] for name, kind in tool.needs.items()}
            if self._file:
                return await self._file.whole(args, partial(tool.handler, **needs), self)
            return await tool.handler(args, **needs)

    async def _would_show(self, args: Arguments, tab_id: str | None) -> bool:
        traits, browser = self._tool.traits, self._pipeline.browser
        if not traits.gated(args):
            return False
        # During a hand-over the agent window is in front, whatever the browser says of it.
        selects_in_view = tab_id and self._pipeline.guardrails.handed_over.tab
        may_be_spared = browser.gate.is_on and traits.stays_behind(args) and not selects_in_view
        return not (may_be_spared and await focus_of(browser).is_unseen(tab_id))

    def _screen(self, outcome: Outcome) -> Outcome:
        page, pipeline = self._page, self._pipeline
        # Even a call about another tab: a page may open its popup after its own call has ended.
        for news in news_of(pipeline.browser):
            self.report(news)
        outcome = replace(outcome, reports=tuple(self._reports.values()))
        if page and (tab := page.tab):
            if not _names_its_tab(outcome):
                outcome = replace(outcome, tab=TabSummary.of(tab, pipeline.ownership.owned))
            first_url, traits = page.first_url, self._tool.traits
            outcome = refused_if_moved(outcome, pipeline.guardrails, traits, tab, first_url)
        return screened(outcome, pipeline.guardrails)

    def _show_the_user(self, sent: object, outcome: Outcome) -> None:
        pipeline = self._pipeline
        if show := display_of(pipeline.browser):
            tab_id = self._page.id if self._page else pipeline.ownership.current
            about = tab_id if self._page or (self._destination and not outcome.error) else None
            own = pipeline.ownership.owned
            show(pipeline.narrator.summary(self._tool, sent, outcome, about, own))

    def _audit(self, sent: object, outcome: Outcome) -> bool:
        """False if a line is owed to the log."""
        page, audit = self._page, self._pipeline.guardrails.audit
        if audit is None:
            return True
        # An id that names no tab is only something that the agent typed.
        leased = isinstance(outcome.error, TabLeased)
        tab_id = page.id if page and (page.tab or leased) else None
        visited = page.visited if page else Visited()
        url = self._destination or visited.first_url
        files = [each.url for each in visited.downloads]
        entry = entry_for(self._tool, sent, outcome, tab_id, url, visited.frames_acted_in, files)
        return entry is None or audit.record(entry)

    @property
    def seconds_left(self) -> float:
        return self._deadline - self._pipeline.clock.now()

    @asynccontextmanager
    async def page(self, tab_id: str | None) -> AsyncIterator[Page]:
        pipeline, traits = self._pipeline, self._tool.traits
        chosen = await pipeline.targeting.choose(tab_id or self._tab_of_refs, traits, self.report)
        if mine := chosen in pipeline.ownership.owned:
            pipeline.browser.note_own(chosen)
        memory = pipeline.targeting.memory(chosen)
        approval = memory.setdefault(Approval, Approval())
        guard = PageGuard(pipeline.guardrails, chosen, approval, changes=not traits.read_only)
        refs = TabRefs(pipeline.targeting.refs, chosen, self.report, acts=not traits.read_only)
        page = Page(
            chosen,
            pipeline.browser,
            pipeline.clock,
            memory,
            guard,
            pipeline.run,
            refs,
            dense=pipeline.config.compact,
            mine=mine,
            patience=self._patience,
        )
        # The reply is about the first page: a click may go on to look at a tab that it opened.
        # A batch's reply names no tab: each step reports its own.
        self._page = None if traits.runs_steps else self._page or page
        self._require_unleased(chosen)
        self._respect_hand_over(page)
        async with AsyncExitStack() as stack:
            await stack.enter_async_context(
                pipeline.ownership.leases.using(chosen, self.seconds_left)
            )
            if traits.queued:
                await stack.enter_async_context(pipeline.targeting.turn(chosen))
                if not traits.read_only:
                    await stack.enter_async_context(pipeline.ownership.turn(chosen))
                self._require_unleased(chosen)
            if self._watch and page is self._page:
                pipeline.downloads.enter(self._watch, page)
            try:
                async with vetted(page, traits, self._destination):
                    await resume_capture(page)
                    self._may_have_acted |= traits.effect is Effect.CHANGES_PAGE
                    if mine and traits.family in _SEES_THE_PAGE:
                        await drawing.wake(page)
                    yield page
                    reads = traits.read_only and traits.family in _SEES_THE_PAGE
                    if reads and page.last and page.last.awaits_frame:
                        self.report(drawing.NOT_DRAWN)
            except TabNotFound:
                await self.forget([chosen])
                raise

    def _respect_hand_over(self, page: Page) -> None:
        traits, handed_over = self._tool.traits, self._pipeline.guardrails.handed_over
        ours = traits.during_hand_over and handed_over.by_us == page.id
        if ours or traits.effect is Effect.READS_BROWSER:
            return
        handed_over.require_back(page.id)
        if not (traits.read_only or traits.during_hand_over):
            # The agent has moved on, and its next hand-over is a new one.
            page.remembered(LatestHandOver).hand_over = None

    def _require_screen_free(self, args: Arguments) -> None:
        pipeline = self._pipeline
        behind = Capability.BACKGROUND_TABS in pipeline.browser.capabilities
        unseen = behind and self._tool.traits.loads and not getattr(args, "activate", False)
        if pipeline.guardrails.handed_over.tab and not unseen:
            raise InUsersHands("nothing else is put on screen")

    def _require_unleased(self, tab_id: str) -> None:
        if not self._tool.traits.read_only:
            self._pipeline.ownership.leases.require_free(tab_id)

    async def adopt(self, tab_id: str) -> None:
        await self._pipeline.ownership.adopt_aside(tab_id)
        self._pipeline.browser.note_own(tab_id)

    async def forget(self, tab_ids: Collection[str]) -> None:
        self._pipeline.targeting.forget(tab_ids)
        await self._pipeline.ownership.forget(tab_ids)

    @asynccontextmanager
    async def following_link(self, url: str) -> AsyncIterator[None]:
        guardrails, failure = self._pipeline.guardrails, None
        try:
            try:
                guardrails.require_destination(url)
            except NotListed as refusal:
                # The call has acted and cannot begin again, so it waits for the answer.
                asker = self._asker and replace(self._asker, between_calls=False)
                name, seconds = self._tool.name, self.seconds_left
                if not await user_allows(refusal, name, asker, guardrails, seconds):
                    raise
            yield
        except BaseException as error:
            failure = error if isinstance(error, ToolError) else Cancelled("It was cut short.")
            raise
        finally:
            if guardrails.audit:
                tab_id = self._page.id if self._page else None
                guardrails.audit.record(link_entry(tab_id, url, failure))

    async def polls(
        self, timeout_ms: float, longest_pause: float = LONGEST_PAUSE, rest: Rest | None = None
    ) -> AsyncIterator[int]:
        seconds = min(timeout_ms / 1000, self.seconds_left - _WRAP_UP_SECONDS)
        told = 0
        async for elapsed in self._pipeline.clock.polls(seconds, longest_pause, rest):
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
        earlier = self._reports.get(type(keys))
        self._reports[type(keys)] = updated(earlier, keys) if earlier else keys

    def tool(self, name: str) -> Tool:
        return self._pipeline.tool(name)

    async def step(self, name: str, arguments: dict[str, Any], patience: float = 0) -> Reply:
        # A step's own progress would run backwards against that of the whole.
        seconds = self.seconds_left - _WRAP_UP_SECONDS
        asker = self._asker and replace(self._asker, between_calls=False)
        return await self._pipeline.call(
            self.tool(name), arguments, seconds=seconds, asker=asker, patience=patience
        )


def _with_text_hint(error: ToolError, args: Arguments) -> ToolError:
    if error.code in _FOUND_NOTHING and (
        words := next(filter(is_plain_words, selectors_in(args)), "")
    ):
        hint = f"Words alone are read as CSS. For what the page says, write text={words[:80]}"
        error.remedy = f"{error.remedy} {hint}".lstrip()
    return error


def _names_its_tab(outcome: Outcome) -> bool:
    if outcome.error:
        return "tab" in outcome.error.details
    return isinstance(outcome.result, NamedTab) or hasattr(outcome.result, "tab")


def _internal_error(tool: Tool, error: Exception) -> Outcome:
    # The exception's own text stays out of the log: it may quote a typed value.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("%s failed with %s\n%s", tool.name, type(error).__name__, where)
    doubt = "" if tool.traits.read_only else " It may have run."
    return Outcome(error=InternalError(f"{tool.name} failed: {type(error).__name__}.{doubt}"))
