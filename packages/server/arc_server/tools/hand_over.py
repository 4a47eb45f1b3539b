"""Handing a tab to the user, for what only a person may do."""

import asyncio
from contextlib import suppress
from typing import Annotated, Literal

from pydantic import Field, field_validator

from arc_core.errors import ToolError
from arc_server.browsers.errors import DialogOpen, TabAsleep, TabLoading
from arc_server.browsers.page_script import PING
from arc_server.calls.arguments import OnTab, Text
from arc_server.calls.call import Call
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, tool
from arc_server.page.hand_over import Errand, HandOver, LatestHandOver
from arc_server.page.page import Page
from arc_server.page.presence import awaitable, selector_presence
from arc_server.page.targets import Target
from arc_server.sharing.idle_gate import UserActive

_AGAIN = "Call hand_over again to go on waiting."
_CONDITION_KEPT = "This wait_for was not used: it cannot change once the user has the tab. "


class HandOverTab(OnTab):
    """Show the tab to the user for a sign-in, CAPTCHA or payment, until they press Done or
    wait_for shows. While status is waiting, call it again."""

    reason: Text = Field(max_length=300, description="What the user should do.")
    wait_for: Text | None = None
    timeout_ms: Annotated[float, Field(ge=0, le=45000)] = 45000

    @field_validator("reason")
    @classmethod
    def _says_something(cls, reason: str) -> str:
        if not reason.strip():
            raise ValueError("say what the user should do")
        return " ".join(reason.split())


class HandOverStatus(Result):
    status: Literal["done", "met", "waiting"]
    note: str | None = None
    user_active: bool | None = None


class Declined(ToolError):
    code = "declined"
    remedy = "Ask them how to go on."


@tool("Hand Over", Family.TABS, Effect.CHANGES_BROWSER, queued=False, during_hand_over=True)
async def hand_over(args: HandOverTab, page: Page, call: Call) -> HandOverStatus:
    ends = page.clock.now() + args.timeout_ms / 1000
    until = None if args.wait_for is None else awaitable(args.wait_for)
    errand = Errand(args.reason, page.locate(until) if until else None)
    latest = page.remembered(LatestHandOver)
    if (abandoned := latest.hand_over) and abandoned.given_up:
        await asyncio.wait([abandoned.ending])
        latest.forget(abandoned)
    current = latest.hand_over
    # An answer to one request is no answer to another.
    if current is None or (current.ending.done() and current.errand.reason != errand.reason):
        if instead := await _prepare(page, until, call, args.timeout_ms):
            return instead
        current = latest.hand_over = HandOver(page, errand)
    ignored = "" if current.renew(errand) else _CONDITION_KEPT
    try:
        async for _ in call.polls((ends - page.clock.now()) * 1000):
            if current.ending.done():
                break
        else:
            cause = current.obstacle and f"No Done button shows now. {current.obstacle.cause} "
            return HandOverStatus(status="waiting", note=f"{cause or ''}{ignored}{_AGAIN}")
    except asyncio.CancelledError:
        current.given_up = True
        raise
    latest.forget(current)
    for report in current.reports:
        call.report(report)
    if current.ending.cancelled():
        raise Declined("The hand-over was ended by closing its tab.", remedy="")
    ending = current.ending.result()
    await page.refresh()
    if ending == "cancelled":
        raise Declined("The user answered: not now.")
    return HandOverStatus(status=ending, note=ignored.strip() or None)


async def _prepare(
    page: Page, until: Target | None, call: Call, timeout_ms: float
) -> HandOverStatus | None:
    """None if the tab may be shown now. Otherwise, the reply."""
    page.permit((await page.refresh()).url)
    # What blocks the page may be just what the user is needed for.
    with suppress(TabLoading, TabAsleep, DialogOpen):
        await page.send(PING)
        if until and (seen := await selector_presence(page, until)) and seen.visible:
            note = "wait_for shows already, so the user was not asked."
            return HandOverStatus(status="met", note=note)
    handed_over = page.guard.rules.handed_over
    with suppress(UserActive):
        async for _ in call.polls(timeout_ms):
            if handed_over.tab is None:
                await page.browser.gate.wait()
                if handed_over.tab is None:
                    return None
    note = f"The user is busy, and has not been shown the tab yet. {_AGAIN}"
    return HandOverStatus(status="waiting", note=note, user_active=True)
