"""What the Apple Events back ends need. Only reads are sent, and those launch nothing."""

from collections.abc import AsyncIterator

from arc_core.errors import ToolError
from arc_server.apple_events.arc import ArcBrowser
from arc_server.apple_events.desktop_checks import desktop_checks
from arc_server.apple_events.errors import JavaScriptOff, NotInstalled, NotRunning, OsascriptMissing
from arc_server.browser import Browser
from arc_server.check import Check, Verdict
from arc_server.engine.checks import port_check
from arc_server.guardrails.policy import Guardrails
from arc_server.page_script import PING
from arc_server.scripted_app import Launch
from arc_server.settings import ServerSettings

_SCRIPTS = "JavaScript from Apple Events"


async def apple_event_checks(browser: ArcBrowser) -> AsyncIterator[Check]:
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
    yield await _scripts(browser)
    async for check in desktop_checks(browser.accessibility, browser.gate):
        yield check
    if launch := Launch.configured(ServerSettings.load()):
        yield await port_check(launch)


async def _scripts(browser: Browser) -> Check:
    """Tried on the tab that the user has selected: any other might have to be woken."""
    fix = "Select a tab that shows a web page, and run doctor again."
    try:
        tab = await browser.active_tab()
        if tab is None or not Guardrails().may_read(tab.url):
            return Check(_SCRIPTS, Verdict.UNTESTED, "No tab that may be read is selected.", fix)
        await browser.run(tab.id, PING)
    except JavaScriptOff as error:
        return Check.failed(_SCRIPTS, error)
    except ToolError as error:
        return Check(_SCRIPTS, Verdict.UNTESTED, error.cause, fix)
    return Check(_SCRIPTS, Verdict.MET)
