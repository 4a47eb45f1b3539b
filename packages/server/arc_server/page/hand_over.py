"""A tab in the user's hands. That outlasts a call, so a task of its own looks after it."""

import asyncio
import secrets
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from typing import Literal

from arc_core.errors import ToolError
from arc_server.browsers.errors import BrowserUnavailable, TabLoading, TabNotFound
from arc_server.browsers.page_script import PageFault
from arc_server.calls.results import Result
from arc_server.clock import LONGEST_PAUSE, uninterrupted
from arc_server.guardrails.refusals import Paused
from arc_server.page import ops
from arc_server.page.logs import HandOverTimes
from arc_server.page.ops import Located
from arc_server.page.page import Page
from arc_server.sharing.idle_gate import UserActive

Ending = Literal["done", "met", "cancelled"]

_LOOK_SECONDS = 5.0
_LAST_KEYS_SECONDS = 8.0


@dataclass(frozen=True)
class Errand:
    reason: str
    until: Located | None


class HandOver:
    """Begins at once. Of the page it learns only whether the errand is over."""

    def __init__(self, page: Page, errand: Errand) -> None:
        self.errand = errand
        self.reports: list[Result] = []
        self.obstacle: ToolError | None = None
        """Why the latest look at the page failed, if it did."""
        self._id = secrets.token_hex(8)
        self._tab_id = page.id
        self._browser = page.browser
        self._clock = page.clock
        self._rules = page.guard.rules
        self._times = page.remembered(HandOverTimes)
        self.given_up = False
        """Set to end it at the user's next pause."""
        # Here and not in the task, so that no other call can slip in before it starts.
        held = ExitStack()
        held.enter_context(self._rules.handed_over.holding(page.id))
        self.ending = asyncio.create_task(self._attend(held))
        self.ending.add_done_callback(lambda task: task.cancelled() or task.exception())

    def renew(self, errand: Errand) -> bool:
        """False if its condition is a new one, which is not taken up: an agent could try one
        after another, and learn from them what the user is typing."""
        self.errand = replace(self.errand, reason=errand.reason)
        return errand.until in (None, self.errand.until)

    async def _attend(self, held: ExitStack) -> Ending:
        began = time.time()
        with held:
            async with self._browser.glimpse(self._tab_id, self.reports.append):
                try:
                    ending = await self._watch()
                    if ending in (None, "met"):
                        await self._let_the_user_finish()
                finally:
                    self._times.spans.append((began, time.time()))
                    await uninterrupted(self._remove_banner())
        return ending or "cancelled"

    async def _watch(self) -> Ending | None:
        while not self.given_up:
            if self._rules.pause.on:
                raise Paused(under_way=True)
            try:
                if ending := await self._look():
                    return ending
                self.obstacle = None
            except (TabNotFound, BrowserUnavailable):
                raise
            except TabLoading:
                self.obstacle = None
            except ToolError as error:
                self.obstacle = error
            await self._clock.sleep(LONGEST_PAUSE)
        return None

    async def _look(self) -> Ending | None:
        """The banner reads nothing, so it follows a sign-in to any site. The condition does not."""
        shown = ops.show_banner(id=self._id, reason=self.errand.reason)
        reply = await self._browser.run(self._tab_id, replace(shown, timeout=_LOOK_SECONDS))
        if reply.fault:
            raise PageFault(reply.fault)
        if reply.value:
            return "done" if reply.value == "done" else "cancelled"
        url, until = reply.tab.url, self.errand.until
        if until is None or self._rules.refusal(url, changes=False):
            return None
        look = ops.selector_presence(target=until)
        rule = self._rules.origin_rule(changes=False)
        bound = replace(look, origin=url, origin_rule=rule, timeout=_LOOK_SECONDS)
        seen = look.parse((await self._browser.run(self._tab_id, bound)).value)
        return "met" if seen and seen.visible else None

    async def _let_the_user_finish(self) -> None:
        """They did not end it themselves, and their next keys would go to another window."""
        gate = self._browser.gate
        with suppress(UserActive), gate.during_call(lambda _: None, _LAST_KEYS_SECONDS):
            await gate.wait()

    async def _remove_banner(self) -> None:
        with suppress(ToolError):
            removal = replace(ops.remove_banner(), patience=0, timeout=_LOOK_SECONDS)
            await self._browser.run(self._tab_id, removal)


@dataclass
class LatestHandOver:
    """A tab's hand-over, kept until the agent has been told how it ended or has moved on."""

    hand_over: HandOver | None = None

    def forget(self, hand_over: HandOver) -> None:
        if self.hand_over is hand_over:
            self.hand_over = None

    async def end(self) -> None:
        """At once. Returns when the window has gone back."""
        hand_over, self.hand_over = self.hand_over, None
        if hand_over:
            # A task that is cancelled before its first step would not let go of the tab.
            await asyncio.sleep(0)
            hand_over.ending.cancel()
            await asyncio.wait([hand_over.ending])
