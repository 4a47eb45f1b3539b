"""What the Apple Events back ends need. Only reads are sent, and those launch nothing."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from arc_core.errors import ToolError
from arc_server.browsers.apple.accessibility import Accessibility, DesktopFailed
from arc_server.browsers.apple.arc import ArcBrowser
from arc_server.browsers.apple.errors import (
    JavaScriptOff,
    NotInstalled,
    NotRunning,
    OsascriptMissing,
)
from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.apple.port import DebugPort, PortSilent
from arc_server.browsers.base import Browser, Check, Verdict
from arc_server.browsers.cdp.discovery import HOST
from arc_server.browsers.page_script import PING
from arc_server.config import Config, warnings_of
from arc_server.guardrails.policy import Guardrails
from arc_server.sharing.idle_gate import IdleGate

_SCRIPTS = "JavaScript from Apple Events"


async def apple_event_checks(browser: ArcBrowser, config: Config) -> AsyncIterator[Check]:
    status = await browser.status()
    # Each can be tested only if those before it are met.
    steps = ["osascript", f"{status.name} installed", f"{status.name} running", "Automation"]
    codes = [OsascriptMissing.code, NotInstalled.code, NotRunning.code, status.code]
    met = codes.index(status.code) if status.code else len(steps)
    for step in steps[:met]:
        yield Check(step, Verdict.MET, (status.version or "") if step == steps[2] else "")
    if status.error:
        cause, _, remedy = status.error.partition(". ")
        yield Check(steps[met], Verdict.LACKING, f"{cause}.", remedy)
        for step in (*steps[met + 1 :], _SCRIPTS):
            yield Check(step, Verdict.UNTESTED)
        return
    yield await _scripts(browser, Guardrails(config, config.state_dir))
    async for check in desktop_checks(browser.accessibility, browser.gate, config):
        yield check
    if launch := Launch.configured(config):
        yield await port_check(launch, config)


async def _scripts(browser: Browser, guardrails: Guardrails) -> Check:
    """Tried on the tab that the user has selected: any other might have to be woken."""
    fix = "Select a tab that shows a web page, and run doctor again."
    try:
        tab = await browser.active_tab()
        if tab is None or not guardrails.may_read(tab.url):
            return Check(_SCRIPTS, Verdict.UNTESTED, "No tab that may be read is selected.", fix)
        await browser.run(tab.id, PING)
    except JavaScriptOff as error:
        return Check.failed(_SCRIPTS, error)
    except ToolError as error:
        return Check(_SCRIPTS, Verdict.UNTESTED, error.cause, fix)
    return Check(_SCRIPTS, Verdict.MET)


async def desktop_checks(
    accessibility: Accessibility, gate: IdleGate, settings: Config
) -> AsyncIterator[Check]:
    """The server works without each of these, and gets in the user's way more."""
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

    of_window = warnings_of(settings.mode(), settings.placement())
    for warning in (*(of_window or ()), *(activity.config_warnings or ())):
        yield Check("Settings", Verdict.LIMITED, warning, "Correct or unset that variable.")


_PORT = "DevTools port (for screenshots and trusted input)"


async def port_check(launch: Launch, settings: Config) -> Check:
    if settings.turned_off:
        return Check(_PORT, Verdict.MET, "turned off by ARC_MCP_CDP")
    if settings.port is None:
        found = "ARC_MCP_CDP_PORT is not a port number."
        return Check(_PORT, Verdict.LIMITED, found, "Correct or unset that variable.")
    async with aclosing(DebugPort(settings.port, launch)) as port:
        try:
            await port.browser(quietly=True)
        except PortSilent as error:
            return Check(_PORT, Verdict.LIMITED, error.cause, error.setup)
    return Check(_PORT, Verdict.MET, f"{HOST}:{settings.port} answers")
