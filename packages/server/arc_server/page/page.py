"""The tab that a call works on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final, TypeVar

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browsers.base import Browser, drivers_of, focus_of
from arc_server.browsers.downloads import Download
from arc_server.browsers.driver import TabDriver
from arc_server.browsers.page_script import PageCall, PageFault, PageReply, Runner
from arc_server.clock import Clock
from arc_server.page import ops
from arc_server.page.frames import Frame, FrameGone, FrameUnreachable, may_be_sent_on
from arc_server.page.guard import PageGuard
from arc_server.page.ops import Located, Operation
from arc_server.page.refs import TabRefs, without_frames
from arc_server.page.targets import MatchesKeepChanging, Target

T = TypeVar("T")

_MOST_ORIGIN_CHANGES = 3
_MOST_CHOICES = 5
_MATCH_PAUSE_SECONDS = 0.1


class KeepsMoving(ToolError):
    code = "origin_changed"
    remedy = "Call wait_for_load, then try again."


@dataclass
class _Answered:
    """Where the page last answered from. None while it is being asked, or after no answer."""

    url: str | None = None


@dataclass
class Visited:
    """Where a call has been, for screening and the audit log."""

    first_url: str | None = None
    frames_acted_in: list[str] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
    """Those that it has started so far."""
    link_tab: str | None = None
    """The tab that the server opened for a link that was clicked."""


class Page:
    """One tab, for the length of one call. Its last known state becomes the reply's `tab`."""

    def __init__(
        self,
        tab_id: str,
        browser: Browser,
        clock: Clock,
        memory: dict[type, Any],
        guard: PageGuard,
        run: Runner,
        refs: TabRefs,
        *,
        dense: bool = False,
        mine: bool = False,
        patience: float = 0,
    ) -> None:
        """`patience`: the seconds, in all, for which the call waits for selectors to match."""
        self.dense: Final = dense
        """Whether readings are for compact mode."""
        self.id: Final = tab_id
        self.browser: Final = browser
        self.clock: Final = clock
        self.guard: Final = guard
        self.refs: Final = refs
        self.mine: Final = mine
        """Whether the tab is one of this agent's own."""
        self.visited: Final = Visited()
        self._run = run
        self._patience = patience
        self._action_seconds = math.inf
        self._memory = memory
        self._answered = self.remembered(_Answered)
        self._tab: Tab | None = None
        self._last: PageReply | None = None
        self._frame: Frame | None = None
        self._prelude: Operation[Any] | None = None

    @property
    def tab(self) -> Tab | None:
        return self._tab

    @property
    def last(self) -> PageReply | None:
        """The top document's latest answer."""
        return self._last

    @property
    def frame(self) -> Frame | None:
        """The frame of another origin in which the latest target was, if it was in one."""
        return self._frame

    @property
    def first_url(self) -> str | None:
        """Where the tab was when this call first saw it."""
        return self.visited.first_url

    @property
    def last_answered_from(self) -> str | None:
        """Its address, if the latest thing to happen to the tab, in any call, was an answer."""
        return self._answered.url

    def remembered(self, kind: type[T]) -> T:
        """This tab's one instance of `kind`, kept from call to call and across its documents."""
        if kind not in self._memory:
            self._memory[kind] = kind()
        kept: T = self._memory[kind]
        return kept

    async def refresh(self) -> Tab:
        """Ask the browser for the tab's title and URL. Works on a tab that cannot run scripts."""
        return self._saw(await self.browser.tab(self.id))

    def describe_as(self, tab: Tab) -> None:
        """What the reply is to say of the tab, unless the page answers later."""
        self._tab = tab

    def return_to(self, frame: Frame | None) -> None:
        """Go on in an earlier target's frame, or with None in the top document."""
        self._frame = frame

    def run_first_in_frames(self, prelude: Operation[Any] | None) -> None:
        """To run in a frame of another origin ahead of any call that is sent on to it."""
        self._prelude = prelude

    def limit_actions(self, seconds: float) -> None:
        """Give up on an action of this call that has not answered by then."""
        self._action_seconds = seconds

    async def vet(self) -> None:
        """Hold the tab's present address against the guardrails. Free when there are none."""
        if not self.guard.origin_rule:
            return
        url = (await self.refresh()).url
        # A loading tab may have no address yet. The page is then vetted when it first answers.
        stand_in = urls.is_blank(url) or urls.is_internal(url)
        if url and not (stand_in and await self.browser.is_loading(self.id)):
            self.permit(url)

    def permit(self, url: str) -> None:
        """Raises `Blocked` unless this call may work on the tab while it shows this URL."""
        self.guard.permit(url)

    def permit_frame(self, url: str) -> str:
        """The same for a frame of another origin. Gives the address to hold it to."""
        return self.guard.approve(url)

    async def permit_input(self, *, at: tuple[float, float] | None = None, text: bool) -> None:
        """Ask just before real input goes to a point of the viewport, or else to the focus.

        `text` says whether it would change a field's text. Free while no guardrail applies.
        """
        if self.guard.origin_rule or (text and self.guard.rules.protects_secrets):
            await self.run(ops.guard_input(at=at, text=text, follow=at is None))

    async def driver(self) -> TabDriver:
        """Raises `DevToolsUnavailable`."""
        return await drivers_of(self.browser).require(self.id, self.send)

    async def driver_if_any(self) -> TabDriver | None:
        return await drivers_of(self.browser).find(self.id, self.send)

    async def driver_at_hand(self) -> TabDriver | None:
        """`driver_if_any`, for what every call does: it tries no port that nobody has asked for."""
        return await drivers_of(self.browser).at_hand(self.id, self.send)

    async def top_frame(self, *, acts: bool = False) -> Frame | None:
        """The tab's own document as its driver reaches it, if it has one."""
        if not (driver := await self.driver_if_any()):
            return None
        # Reading does not emulate focus, so the page still sees itself as hidden.
        if acts and driver.emulate_focus():
            await driver.catch_up()
        return Frame(driver.main_frame, self.guard, self.refs)

    def locate(self, target: Target) -> Located:
        """A target as page_js takes it. Raises `InvalidSelector`."""
        wanted = target.for_page()
        if wanted["form"] == "ref":
            wanted["numbering"] = self.refs.of(wanted["value"])
        return wanted

    async def run(
        self, op: Operation[T], target: Target | None = None, via: Runner | None = None
    ) -> T:
        """The result of an operation of `ops`, on the element that `target` picks if given."""
        reply = await (self._send_once_there(target, op, via) if target else self.send(op, via))
        return op.parse(reply.value)

    async def run_in_frame(self, op: Operation[T]) -> T:
        """`run`, in the latest target's frame."""
        return await (self._frame or self).run(op)

    # The same, for an operation that `ops` does not declare.

    async def read(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        return await self.run(Operation[Any](op, args or {}))

    async def change(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        return await self.run_in_frame(Operation[Any](op, args or {}, acts=True))

    async def act(self, op: str, target: Target, args: Mapping[str, object] | None = None) -> Any:
        return await self.run(Operation[Any](op, args or {}, acts=True), target)

    async def inspect(
        self,
        op: str,
        target: Target,
        args: Mapping[str, object] | None = None,
        via: Runner | None = None,
    ) -> Any:
        return await self.run(Operation[Any](op, args or {}), target, via)

    async def send(self, call: PageCall, via: Runner | None = None) -> PageReply:
        """The whole reply, by the back end unless `via` names another way. Raises its fault."""
        if self.dense:
            call = replace(call, args={**call.args, "dense": True})
        if call.acts and call.timeout > self._action_seconds:
            call = replace(call, timeout=self._action_seconds)
        if call.acts and not (self.mine or call.script) and focus_of(self.browser).keeps_caret:
            call = replace(call, args={**call.args, "usersTab": True})
        for _ in range(_MOST_ORIGIN_CHANGES):
            self._answered.url = None
            reply = await (via or self._run)(self.id, self.guard.bind(self.refs.sending(call)))
            reply = self._last = await self.refs.received(reply)
            self._answered.url = None if reply.leaving else reply.tab.url
            self._saw(reply.tab)
            self.guard.heard(reply)
            if not (reply.fault and reply.fault.code == "origin_changed"):
                break
            # The page is not where it was vetted, and ran nothing.
            if urls.is_error_page(reply.tab.url):
                # Only the browser knows which site's it is.
                await self.vet()
            self.permit(reply.fault.details["address"])
        else:
            raise KeepsMoving("The tab keeps changing site, so nothing ran.")
        if reply.fault and reply.fault.code == "unfinished":
            # The browser read the result before the page's microtasks had run.
            return await self.send(ops.outcome(id=reply.fault.details["id"]), via)
        if reply.fault and reply.fault.code == "in_frame":
            return await self._in_frame(call, reply, reply.fault.details, via)
        if reply.fault:
            raise PageFault(reply.fault)
        return reply

    async def _send_once_there(
        self, target: Target, op: Operation[T], via: Runner | None
    ) -> PageReply:
        while True:
            try:
                return await self._send_to(target, op, via)
            except PageFault as fault:
                if fault.code != "no_match" or self._patience <= 0:
                    raise
            self._patience -= _MATCH_PAUSE_SECONDS
            await self.clock.sleep(_MATCH_PAUSE_SECONDS)

    async def _send_to(self, target: Target, op: Operation[T], via: Runner | None) -> PageReply:
        wanted, self._frame = self.locate(target), None
        self.refs.act_on(wanted)
        for _ in range(_MOST_CHOICES):
            try:
                return await self.send(op.with_args(target=wanted), via)
            except PageFault as fault:
                if fault.code != "several_matches":
                    raise
                # The operation stopped before it did anything.
                assert self.last
                wanted = target.choose(str(fault.details["offer"]))
                wanted["chosen"]["document"] = self.last.document
        raise MatchesKeepChanging(f"The matches of {target.selector[:200]} keep changing.")

    async def _in_frame(
        self, call: PageCall, top: PageReply, way: Mapping[str, Any], via: Runner | None
    ) -> PageReply:
        """The top document did nothing. The reply keeps its title and address."""
        if not may_be_sent_on(call, way):
            raise FrameUnreachable(
                f"Ref {way['ref']} is in a frame of another origin, and cannot be used here.",
                remedy="Give it to a tool as its selector.",
            )
        if (frame := await self.top_frame(acts=call.acts)) is None:
            raise FrameUnreachable(
                "That is in a frame of another origin, which only DevTools can enter.",
                remedy="cdp_status says how to set it up. Or give the frame's address to open_url.",
            )
        try:
            self._frame, reply = await frame.follow(way, call, self._prelude)
        except FrameGone:
            if "ref" not in way:
                raise
            # The ref is stale from now on, and the operation treats it as it does any such.
            return await self.send(without_frames(call), via)
        if call.acts:
            self.visited.frames_acted_in.append(self._frame.driver.url)
        if reply.fault:
            raise PageFault(reply.fault)
        return replace(top, value=reply.value, fault=None)

    def _saw(self, tab: Tab) -> Tab:
        self._tab = tab
        if self.visited.first_url is None:
            self.visited.first_url = tab.url
        return tab
