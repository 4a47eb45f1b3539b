"""The tab that a call works on."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from arc_core.errors import ToolError
from arc_core.tabs import Tab
from arc_server.browser import Browser, Fault, PageCall, PageReply
from arc_server.clock import Clock
from arc_server.page.targets import MatchesKeepChanging, Target

Vetting = Callable[[Tab], str]
"""Gives the origin on which this tab may be used, or raises the refusal."""

T = TypeVar("T")

_MOST_ORIGIN_CHANGES = 3
_MOST_CHOICES = 5


class PageFault(ToolError):
    """A `lib.Fault` of page_js. Its code and remedy are defined where it is thrown."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message, **fault.details)
        self.code = fault.code


class Page:
    """One tab, for the length of one call. Its last known state becomes the reply's `tab`."""

    def __init__(
        self,
        tab_id: str,
        browser: Browser,
        clock: Clock,
        memory: dict[type, Any],
        vetting: Vetting | None = None,
    ) -> None:
        self.id = tab_id
        self.browser = browser
        self.clock = clock
        self.tab: Tab | None = None
        self.last: PageReply | None = None
        self._memory = memory
        self._vetting = vetting
        self._origin: str | None = None

    def remembered(self, kind: type[T]) -> T:
        """This tab's one instance of `kind`, kept from call to call and across its documents."""
        if kind not in self._memory:
            self._memory[kind] = kind()
        kept: T = self._memory[kind]
        return kept

    async def refresh(self) -> Tab:
        """Ask the browser for the tab's title and URL. Works on a tab that cannot run scripts."""
        self.tab = await self.browser.tab(self.id)
        return self.tab

    async def vet(self) -> None:
        """Hold the tab's present address against the guardrails. Free when there are none."""
        if self._vetting:
            self._origin = self._vetting(await self.refresh())

    async def read(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        """The value of an operation that changes nothing."""
        return (await self.send(PageCall(op, args or {}))).value

    async def change(self, op: str, args: Mapping[str, object] | None = None) -> Any:
        """The value of an operation that must not run twice."""
        return (await self.send(PageCall(op, args or {}, acts=True))).value

    async def act(self, op: str, target: Target, args: Mapping[str, object] | None = None) -> Any:
        """`change`, for an operation that begins with `lib.targets.pick(args.target)`."""
        return await self._on_target(PageCall(op, args or {}, acts=True), target)

    async def inspect(
        self, op: str, target: Target, args: Mapping[str, object] | None = None
    ) -> Any:
        """`read`, for an operation that begins with `lib.targets.pick(args.target)`."""
        return await self._on_target(PageCall(op, args or {}), target)

    async def _on_target(self, call: PageCall, target: Target) -> Any:
        wanted = target.for_page()
        for _ in range(_MOST_CHOICES):
            try:
                return (await self.send(replace(call, args={**call.args, "target": wanted}))).value
            except PageFault as fault:
                if fault.code != "several_matches":
                    raise
                # The operation stopped before it did anything.
                assert self.last
                wanted = target.choose(str(fault.details["offer"]))
                wanted["chosen"]["document"] = self.last.document
        raise MatchesKeepChanging(f"The matches of {target.selector[:200]} keep changing.")

    async def send(self, call: PageCall) -> PageReply:
        for _ in range(_MOST_ORIGIN_CHANGES):
            reply = await self.browser.run(self.id, replace(call, origin=self._origin))
            self.tab, self.last = reply.tab, reply
            if not (self._vetting and reply.fault and reply.fault.code == "origin_changed"):
                break
            # The page moved after it was vetted, and ran nothing.
            self._origin = self._vetting(reply.tab)
        if reply.fault:
            raise PageFault(reply.fault)
        return reply
