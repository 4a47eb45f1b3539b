"""What the `extension` back end needs."""

from collections.abc import AsyncIterator

from arc_core.errors import ToolError
from arc_server.browser import Browser
from arc_server.check import Check, Verdict
from arc_server.extension.pairing import TokenFile
from arc_server.settings import ServerSettings


async def extension_checks(browser: Browser) -> AsyncIterator[Check]:
    token_file = TokenFile(ServerSettings.load().state_dir)
    try:
        token_file.read()
    except ToolError as error:
        yield Check.failed("Pairing token", error)
        yield Check("Extension", Verdict.UNTESTED)
        return
    yield Check("Pairing token", Verdict.MET, str(token_file.path))
    try:
        windows = await browser.windows()
    except ToolError as error:
        yield Check.failed("Extension", error)
    else:
        tabs = sum(len(window.tabs) for window in windows)
        yield Check("Extension", Verdict.MET, f"paired and up to date; tabs in sight: {tabs}")
