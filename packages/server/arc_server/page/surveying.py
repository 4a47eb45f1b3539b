"""Runs a reading once the driver, if there is one, has told the page what scripts cannot see."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from arc_core.errors import ToolError
from arc_server.browsers.base import drivers_of
from arc_server.browsers.errors import CommandFailed, CommandTimedOut, Disconnected, Refused
from arc_server.page import ops
from arc_server.page.frames import Frame
from arc_server.page.ops import Omitted, Operation
from arc_server.page.page import Page
from arc_server.page.targets import Target

T = TypeVar("T")

_SECONDS = 5.0
_DEEPEST = 4
"""Closed roots within closed roots, each of which takes a round."""
_FAILURES = (CommandFailed, CommandTimedOut, Disconnected, Refused)
_NO_LISTENERS = "Not all of the page's listeners could be listed, so a control may show as text."
_NOT_ENTERED = "{} of its elements may hold a closed shadow root, which only DevTools can enter."


@dataclass
class _Surveys:
    has_driver: bool = False
    channel: str = field(default_factory=lambda: secrets.token_hex(12))


async def read_surveyed(
    page: Page, op: Operation[T], target: Target | None = None, *, controls: bool = True
) -> T:
    """For an operation whose result has `omitted`. `controls`: whether it lists them."""
    surveys = page.remembered(_Surveys)
    if not drivers_of(page.browser).uses_port:
        top = await page.top_frame()
        done = top and await survey(top, page=page, controls=controls)
        return await page.run(op.with_args(surveyed=bool(done)), target)
    if not surveys.has_driver:
        # Finding a tab on the port costs Apple Events, so it waits for a page that needs it.
        facts = await page.run(op, target)
        omitted = facts and cast("Any", facts)["omitted"]
        wanting = omitted and (omitted["unentered"] or (controls and omitted["scripted"]))
        if not (wanting and await page.driver_if_any()):
            return facts
    driver, done = await page.driver_if_any(), False
    surveys.has_driver = driver is not None
    if driver and not driver.state.loading.uncommitted:
        # The reading itself meets whatever stops this, and reports it as it always does.
        with suppress(ToolError):
            top = Frame(driver.main_frame, page.guard, page.refs)
            done = await survey(top, surveys.channel, controls=controls)
    return await page.run(op.with_args(surveyed=done, surveyedOn=surveys.channel), target)


async def survey(
    frame: Frame, channel: str = "", page: Page | None = None, *, controls: bool = True
) -> bool:
    """Whether the page now knows it all. `page` shares the frame's world, and waits for loads."""
    op = ops.survey(channel=channel)
    for _ in range(_DEEPEST):
        wanted = await (page.run(op) if page else frame.run(replace(op, timeout=_SECONDS)))
        listeners, hosts = controls and wanted["scripted"], wanted["hosts"] > 0
        if not (listeners or hosts):
            break
        try:
            found = await frame.driver.survey(listeners=listeners, hosts=hosts, timeout=_SECONDS)
        except _FAILURES:
            return False
        if found != "new roots":
            return found == "done" and not (listeners and wanted["tooMany"])
    return True


def unseen_note(omitted: Omitted, *, controls: bool = False) -> str | None:
    return joined(
        _NO_LISTENERS if controls and omitted["scripted"] else None,
        _NOT_ENTERED.format(omitted["unentered"]) if omitted["unentered"] else None,
    )


def joined(*notes: str | None) -> str | None:
    return " ".join(filter(None, notes)) or None
