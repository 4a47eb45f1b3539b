"""The tab that a call works on."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browser import Browser, PageCall, PageReply
from arc_server.clock import Clock
from arc_server.devtools.frames import Doors
from arc_server.guardrails.refusals import Blocked, Paused
from arc_server.guardrails.vetting import ANY_SITE, Vetting
from arc_server.page.frames import Frame, FrameGone, FrameUnreachable, Guard, may_be_sent_on
from arc_server.page.refs import RefCounter
from arc_server.page.targets import MatchesKeepChanging, Target
from arc_server.page_script import PING
from arc_server.page_script import PageFault as PageFault

T = TypeVar("T")
Runner = Callable[[str, PageCall], Awaitable[PageReply]]
"""`Browser.run`, or something that stands in for it."""
Doorkeeper = Callable[["Page", bool], Awaitable[Doors | None]]
"""Gives the way into a tab's frames, if there is DevTools. Is told whether the call acts."""

_MOST_ORIGIN_CHANGES = 3
_MOST_CHOICES = 5
_NO_SITE = "unvetted:"


class KeepsMoving(ToolError):
    code = "origin_changed"
    remedy = "Call wait_for_load, then try again."


@dataclass
class _Approved:
    """Kept between calls, so that only the first on a file costs a second trip."""

    address: str = ANY_SITE


@dataclass
class _Answered:
    """Where the page last answered from. None while it is being asked, or after no answer."""

    url: str | None = None


class Page:
    """One tab, for the length of one call. Its last known state becomes the reply's `tab`."""

    def __init__(
        self,
        tab_id: str,
        browser: Browser,
        clock: Clock,
        memory: dict[type, Any],
        vetting: Vetting | None = None,
        run: Runner | None = None,
        doors: Doorkeeper | None = None,
    ) -> None:
        self.id = tab_id
        self.browser = browser
        self.clock = clock
        self.tab: Tab | None = None
        self.last: PageReply | None = None
        self.first_url: str | None = None
        """Where the tab was when this call first saw it."""
        self.frame: Frame | None = None
        """The frame of another origin in which the latest target was, if it was in one."""
        self.acted_in: list[str] = []
        """The URL of each such frame that was sent an action."""
        self.prelude: PageCall | None = None
        """To run in such a frame ahead of a call that is sent on to it."""
        self._doors = doors
        self._run = run or browser.run
        self._memory = memory
        self._vetting = vetting
        self._answered = self.remembered(_Answered)
        self.presumed: str | None = None
        """The address that was approved without asking the browser, if one was."""
        limited = vetting and vetting.origin_rule
        self._approved = _Approved(_NO_SITE) if limited else self.remembered(_Approved)

    def remembered(self, kind: type[T]) -> T:
        """This tab's one instance of `kind`, kept from call to call and across its documents."""
        if kind not in self._memory:
            self._memory[kind] = kind()
        kept: T = self._memory[kind]
        return kept

    async def refresh(self) -> Tab:
        """Ask the browser for the tab's title and URL. Works on a tab that cannot run scripts."""
        return self._saw(await self.browser.tab(self.id))

    @property
    def in_touch(self) -> bool:
        """Whether the latest thing to happen in this call was that the page answered."""
        return self.last is not None and self._answered.url == self.last.tab.url

    def presume(self) -> bool:
        """In place of `vet`, where all work is done by operations, which check where they run."""
        url, vetting = self._answered.url, self._vetting
        if url and vetting and vetting.origin_rule and not urls.is_error_page(url):
            with suppress(Blocked):
                self.permit(url)
                self.presumed = url
        return self.presumed is not None

    async def vet(self) -> None:
        """Hold the tab's present address against the guardrails. Free when there are none."""
        if not (self._vetting and self._vetting.origin_rule):
            return
        url = (await self.refresh()).url
        # A loading tab may have no address yet. The page is then vetted when it first answers.
        stand_in = urls.is_blank(url) or urls.is_internal(url)
        if url and not (stand_in and await self.browser.is_loading(self.id)):
            self.permit(url)

    def permit(self, url: str) -> None:
        """Raises `Blocked` unless this call may work on the tab while it shows this URL."""
        if self._vetting:
            self._approved.address = self._vetting.approve(url)

    def permit_frame(self, url: str) -> str:
        """The same for a frame of another origin. Gives the address to hold it to."""
        return self._vetting.approve(url) if self._vetting else ANY_SITE

    async def top_frame(self, *, acts: bool = False) -> Frame | None:
        """The tab's own document, as DevTools reaches it. None without DevTools."""
        if not (doors := self._doors and await self._doors(self, acts)):
            return None
        guard = Guard(self.permit_frame, self._guarded)
        return Frame(doors, doors.top, guard, self._approved.address)

    async def permit_input(self, *, at: tuple[float, float] | None = None, text: bool) -> None:
        """Ask just before trusted input goes to a point of the viewport, or else to the focus.

        `text` says whether it would change a field's text. Free while no guardrail applies.
        """
        vetting = self._vetting
        if vetting and (vetting.origin_rule or (text and vetting.guardrails.protects_secrets)):
            await self.read("guardInput", {"at": at, "text": text, "follow": at is None})

    async def read(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        """The value of an operation that changes nothing."""
        return (await self.send(PageCall(op, args or {}))).value

    async def change(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        """The value of an operation that must not run twice, in the latest target's frame."""
        call = PageCall(op, args or {}, acts=True)
        return await self.frame.value(call) if self.frame else (await self.send(call)).value

    async def act(self, op: str, target: Target, args: Mapping[str, object] | None = None) -> Any:
        """`change`, for an operation that begins with `lib.targets.pick(args.target)`."""
        return await self._on_target(PageCall(op, args or {}, acts=True), target)

    async def inspect(
        self,
        op: str,
        target: Target,
        args: Mapping[str, object] | None = None,
        via: Runner | None = None,
    ) -> Any:
        """`read`, for an operation that begins with `lib.targets.pick(args.target)`."""
        return await self._on_target(PageCall(op, args or {}), target, via)

    def locate(self, target: Target) -> dict[str, Any]:
        """A target as `lib.targets` takes it. Raises `InvalidSelector`."""
        wanted = target.for_page()
        if wanted["form"] == "ref":
            wanted["numbering"] = self.remembered(RefCounter).for_page()
        return wanted

    async def _on_target(self, call: PageCall, target: Target, via: Runner | None = None) -> Any:
        wanted, self.frame = self.locate(target), None
        for _ in range(_MOST_CHOICES):
            try:
                aimed = replace(call, args={**call.args, "target": wanted})
                return (await self.send(aimed, via)).value
            except PageFault as fault:
                if fault.code != "several_matches":
                    raise
                # The operation stopped before it did anything.
                assert self.last
                wanted = target.choose(str(fault.details["offer"]))
                wanted["chosen"]["document"] = self.last.document
        raise MatchesKeepChanging(f"The matches of {target.selector[:200]} keep changing.")

    async def send(self, call: PageCall, via: Runner | None = None) -> PageReply:
        for _ in range(_MOST_ORIGIN_CHANGES):
            self._answered.url = None
            reply = await (via or self._run)(self.id, self._guarded(call, self._approved.address))
            self.last = reply
            self._answered.url = None if reply.leaving else reply.tab.url
            self._saw(reply.tab)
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
            return await self.send(PageCall("outcome", reply.fault.details), via)
        if reply.fault and reply.fault.code == "in_frame":
            return await self._in_frame(call, reply, reply.fault.details, via)
        if reply.fault:
            raise PageFault(reply.fault)
        return reply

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
            self.frame, reply = await frame.follow(way, call, self.prelude)
        except FrameGone:
            if "ref" not in way:
                raise
            # The ref is stale from now on, and the operation treats it as it does any such.
            await self.read("forgetFrame", {"document": way["document"]})
            return await self.send(call, via)
        if call.acts:
            self.acted_in.append(self.frame.door.url)
        if reply.fault:
            raise PageFault(reply.fault)
        return replace(top, value=reply.value, fault=None)

    def _guarded(self, call: PageCall, address: str) -> PageCall:
        if self._vetting is None:
            return call
        guardrails = self._vetting.guardrails
        if guardrails.pause.on:
            raise Paused(under_way=True)
        if call.op == PING.op:
            return call
        return replace(
            call,
            origin=address,
            origin_rule=self._vetting.origin_rule,
            protect_secrets=guardrails.protects_secrets,
        )

    def _saw(self, tab: Tab) -> Tab:
        self.tab = tab
        if self.first_url is None:
            self.first_url = tab.url
        return tab
