"""`launch`, for Firefox and Zen: a browser of the server's own, which ends when the server does."""

import asyncio
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from arc_core.urls import BLANK
from arc_server.browsers.base import Browser
from arc_server.browsers.firefox.browser import FirefoxBrowser
from arc_server.browsers.firefox.connection import NEW_SESSION, Bidi, Json
from arc_server.browsers.firefox.profiles import (
    FLAG,
    NEEDED,
    SERVER_FILE,
    Value,
    address_in,
    as_script,
)
from arc_server.browsers.programs import LaunchFailed, end_group, find_program, written_to
from arc_server.browsers.wire import open_socket
from arc_server.clock import PROMPTLY, Clock
from arc_server.config import Config

_START_SECONDS = 45.0
_STOP_SECONDS = 10.0

QUIET: dict[str, Value] = {
    "browser.aboutwelcome.enabled": False,
    "browser.preonboarding.enabled": False,
    "browser.shell.checkDefaultBrowser": False,
    "browser.startup.homepage_override.mstone": "ignore",
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "zen.welcome-screen.seen": True,
}
# Every tab here is the agent's, so none should be slowed for being out of sight.
_FULL_SPEED: dict[str, Value] = {
    "dom.min_background_timeout_value": 4,
    "dom.min_background_timeout_value_without_budget_throttling": 4,
    "dom.timeout.enable_budget_timer_throttling": False,
    "layout.throttled_frame_rate": 60,
}
# The pipe on stdin closes when the server ends, even by a kill. The browser then goes, and its
# temporary profile with it.
_SUPERVISOR = """temporary=$1; shift
exec 3<&0
"$@" </dev/null >/dev/null 3<&- &
browser=$!
{ read -r _ <&3; kill $browser; } &
wait $browser
trap "" TERM; kill -s TERM 0
[ -z "$temporary" ] || rm -rf -- "$temporary" || { sleep 1; rm -rf -- "$temporary"; }"""


class LaunchedFirefox:
    """Its port has no password, but the server holds the only session that Firefox gives."""

    name = "launch"

    def __init__(self, config: Config, clock: Clock) -> None:
        self._config = config
        self._clock = clock
        self._process: asyncio.subprocess.Process | None = None
        self._bidi: Bidi | None = None
        self._temporary_profile = ""

    async def connect(self) -> tuple[Bidi, Json]:
        await self.aclose()
        program, kept = find_program(self._config.executable), self._config.profile_dir
        self._temporary_profile = "" if kept else tempfile.mkdtemp(prefix="arc-control-profile-")
        profile = kept or Path(self._temporary_profile)
        with tempfile.TemporaryFile() as stderr:
            try:
                await self._vacate(profile)
                self._process = await self._start(program, profile, stderr.fileno())
                async for _ in self._clock.polls(_START_SECONDS, PROMPTLY):
                    if address := address_in(profile):
                        self._bidi = bidi = Bidi(await open_socket(address, _START_SECONDS))
                        return bidi, await bidi.send("session.new", NEW_SESSION, _START_SECONDS)
                    if self._process.returncode is not None:
                        break
                said = written_to(stderr)[-400:]
            except OSError as error:
                said = str(error)
        await self.aclose()
        raise LaunchFailed(
            f"{program} did not start. {said}".rstrip(),
            remedy="With no display, add --headless. A profile can be open in one browser only.",
        )

    async def aclose(self) -> None:
        if bidi := self._bidi:
            self._bidi = None
            # A kept profile is written out whole only if the browser quits by itself.
            if self._process and not (self._temporary_profile or bidi.closed):
                bidi.begin("browser.close", {})
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._process.wait(), _STOP_SECONDS)
            await bidi.aclose()
        if process := self._process:
            assert process.stdin
            process.stdin.close()
            await end_group(process, _STOP_SECONDS)
            self._process = None
        if self._temporary_profile:
            shutil.rmtree(self._temporary_profile, ignore_errors=True)

    async def _vacate(self, profile: Path) -> None:
        """A killed browser leaves its address behind. A running one must keep it."""
        profile.mkdir(parents=True, exist_ok=True)
        if address := address_in(profile):
            with suppress(OSError):
                await (await open_socket(address, _STOP_SECONDS)).close()
                raise LaunchFailed(
                    f"Another browser has the profile {profile} open.",
                    remedy="Close it, or unset ARC_MCP_PROFILE_DIR.",
                )
        (profile / SERVER_FILE).unlink(missing_ok=True)

    def _downloading(self) -> dict[str, Value]:
        """Firefox would fall back on the user's own folder if this one were not there."""
        folder = self._config.output_dir.absolute()
        folder.mkdir(0o700, parents=True, exist_ok=True)
        return {"browser.download.folderList": 2, "browser.download.dir": str(folder)}

    async def _start(self, program: str, profile: Path, stderr: int) -> asyncio.subprocess.Process:
        needed = {name: value for name, (value, _) in NEEDED.items()}
        # Given as defaults, which Firefox never writes into a profile.
        defaults = as_script(needed | QUIET | _FULL_SPEED | self._downloading(), "pref")
        return await asyncio.create_subprocess_exec(
            *("/bin/sh", "-c", _SUPERVISOR, "sh", self._temporary_profile),
            *(program, "--no-remote", "--profile", str(profile), *FLAG.split()),
            *(["--headless"] if self._config.headless else []),
            BLANK,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.DEVNULL,
            stderr=stderr,
            env=os.environ | {"MOZ_DEFAULT_PREFS": defaults},
            start_new_session=True,
        )


def launched_firefox(config: Config, clock: Clock) -> Browser:
    return FirefoxBrowser(LaunchedFirefox(config, clock), config, clock, None, own_browser=True)
