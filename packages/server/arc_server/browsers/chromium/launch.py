"""The `launch` back end: a browser of the server's own, which ends when the server does."""

import asyncio
import os
import shutil
import tempfile
from pathlib import Path

from arc_core.errors import ToolError
from arc_core.urls import BLANK
from arc_server.browsers.base import Browser
from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.chromium.browser import ChromiumBrowser
from arc_server.browsers.chromium.targets import TargetLink
from arc_server.browsers.programs import LaunchFailed, end_group, find_program, written_to
from arc_server.browsers.wire import LARGEST_MESSAGE, PipeWire
from arc_server.clock import Clock
from arc_server.config import ChromiumSettings, Config
from arc_server.guardrails.output_folder import OutputFolder

_START_SECONDS = 45.0
_STOP_SECONDS = 5.0

_FLAGS = (
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--window-size=1280,900",
    # Every tab here is the agent's, so none should be slowed for being out of sight.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    # These draw parts of the address bar, and double the work of starting.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
)
# The browser wants its pipe on descriptors 3 and 4, and quits when that closes. So it goes, and
# its temporary profile with it, even if the server is killed. If a signal ended the browser, its
# helpers still write there. They are ended first, by a group that holds only what it started.
_SUPERVISOR = """temporary=$1; shift
"$@" 3<&0 4>&1 </dev/null >/dev/null
status=$?
[ -n "$temporary" ] || exit 0
[ $status -le 128 ] || { trap "" TERM; kill -s TERM 0; }
rm -rf -- "$temporary" || { sleep 1; rm -rf -- "$temporary"; }"""


class LaunchSource:
    """A pipe and not a port, so that no other program can reach the browser."""

    name = "launch"
    window_mode = "own-browser"

    def __init__(self, settings: ChromiumSettings) -> None:
        self._settings = settings
        self._process: asyncio.subprocess.Process | None = None
        self._temporary_profile = ""

    async def connect(self) -> Connection:
        await self.aclose()
        program = find_program(self._settings.executable)
        kept = self._settings.profile_dir
        self._temporary_profile = "" if kept else tempfile.mkdtemp(prefix="arc-control-profile-")
        with tempfile.TemporaryFile() as stderr:
            process = self._process = await asyncio.create_subprocess_exec(
                *("/bin/sh", "-c", _SUPERVISOR, "sh", self._temporary_profile),
                *(program, *self._flags(kept or Path(self._temporary_profile)), BLANK),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=stderr,
                limit=LARGEST_MESSAGE,
                start_new_session=True,
            )
            assert process.stdin and process.stdout
            connection = Connection(PipeWire(process.stdout, process.stdin))
            try:
                await connection.browser.send("Browser.getVersion", timeout=_START_SECONDS)
            except BaseException as error:
                await connection.aclose()
                if not isinstance(error, ToolError):
                    raise
                raise self._failure(program, written_to(stderr)) from None
        return connection

    async def aclose(self) -> None:
        """The pipe is closed by now, and the browser on its way out."""
        if process := self._process:
            await end_group(process, _STOP_SECONDS)
            self._process = None
        if self._temporary_profile:
            shutil.rmtree(self._temporary_profile, ignore_errors=True)

    def _flags(self, profile: Path) -> list[str]:
        flags = [*_FLAGS, f"--user-data-dir={profile}"]
        if self._settings.headless:
            flags.append("--headless")
        if not self._settings.profile_dir:
            # Nothing is kept, so there is no reason to ask for the user's keychain.
            flags += ["--password-store=basic", "--use-mock-keychain"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium does not start as root without it.
        return flags

    def _failure(self, program: str, stderr: str) -> LaunchFailed:
        remedy = None
        if self._settings.profile_dir and "singleton" in stderr.lower():
            remedy = (
                "Another browser has that profile open: close it, or unset ARC_MCP_PROFILE_DIR."
            )
        elif not self._settings.headless:
            remedy = "With no display, add --headless. A profile can be open in one browser only."
        return LaunchFailed(f"{program} did not start. {stderr[-400:]}".rstrip(), remedy=remedy)


def launched_browser(config: Config, clock: Clock) -> Browser:
    link = TargetLink(LaunchSource(config), folder=OutputFolder(config.output_dir))
    return ChromiumBrowser(link, clock, config, headless=config.headless)
