"""What sharing the desktop needs. The server works without each, and gets in the way more."""

from collections.abc import AsyncIterator

from arc_server.apple_events.accessibility import Accessibility, DesktopFailed
from arc_server.check import Check, Verdict
from arc_server.desktop.gate import IdleGate
from arc_server.desktop.settings import DesktopSettings, warnings_of


async def desktop_checks(accessibility: Accessibility, gate: IdleGate) -> AsyncIterator[Check]:
    try:
        await accessibility.windows()
    except DesktopFailed as error:
        yield Check.failed("Accessibility", error, Verdict.LIMITED)
    else:
        yield Check("Accessibility", Verdict.MET)

    activity = await gate.status()
    if activity.error:
        fix = "Put /usr/sbin, which holds ioreg, on the server's PATH."
        yield Check("Idle gate", Verdict.LIMITED, activity.error, fix)
    else:
        yield Check("Idle gate", Verdict.MET, activity.gate)

    settings = DesktopSettings.load()
    of_window = warnings_of(settings.mode(), settings.placement())
    for warning in (*(of_window or ()), *(activity.config_warnings or ())):
        yield Check("Settings", Verdict.LIMITED, warning, "Correct or unset that variable.")
