"""The `firefox` and `zen` back ends: the user's own browser, through the relay."""

import asyncio
import hashlib
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from pathlib import Path

from arc_core.errors import ToolError
from arc_server.browsers.base import Browser
from arc_server.browsers.errors import BrowserUnavailable
from arc_server.browsers.firefox import relay
from arc_server.browsers.firefox.agent_window import FirefoxAgentWindow
from arc_server.browsers.firefox.browser import FirefoxBrowser
from arc_server.browsers.firefox.connection import Bidi, Json
from arc_server.browsers.firefox.profiles import FLAG, address_in, profiles_of
from arc_server.browsers.wire import LARGEST_MESSAGE, PipeWire, open_socket
from arc_server.clock import Clock, uninterrupted
from arc_server.config import Config, WindowMode
from arc_server.installation import typed
from arc_server.sharing.files import read_json
from arc_server.sharing.locks import file_lock

_ANSWER_SECONDS = 10.0


class NotListening(BrowserUnavailable):
    code = "no_debugging_port"

    def __init__(self, name: str) -> None:
        super().__init__(
            f"No running {name.title()} takes remote control.",
            remedy=f"The user must run `{typed(f'setup --browser {name}')}` once, and then "
            f"start {name.title()} by the command that it prints, which has {FLAG}. "
            "ARC_MCP_PROFILE_DIR names a profile elsewhere.",
        )


class SessionTaken(BrowserUnavailable):
    code = "session_taken"
    remedy = "Firefox has one session. End the program that holds it, or else restart the browser."


class RelayNotStarted(BrowserUnavailable):
    code = "state_unwritable"
    remedy = "Ask the user to make ARC_MCP_STATE_DIR writable."


class RunningFirefox:
    def __init__(self, config: Config, clock: Clock) -> None:
        self.name = config.backend
        self._config = config
        self._clock = clock

    async def listening(self) -> tuple[Path, str]:
        """The profile in use and its address. Takes no session."""
        chosen = self._config.profile_dir
        for profile in [chosen] if chosen else profiles_of(self.name):
            if address := address_in(profile):
                with suppress(OSError):
                    await (await open_socket(address, _ANSWER_SECONDS)).close()
                    return profile, address
        raise NotListening(self.name)

    async def connect(self) -> tuple[Bidi, Json]:
        profile, address = await self.listening()
        name = hashlib.sha256(bytes(profile.resolve())).hexdigest()[:12]
        record = self._config.state_dir / "firefox" / f"relay-{name}.json"
        try:
            return await self._join_or_start(address, record)
        except OSError as error:
            raise RelayNotStarted(f"The relay to the browser was not started: {error}.") from None

    async def _join_or_start(self, address: str, record: Path) -> tuple[Bidi, Json]:
        async with file_lock(record.with_suffix(".lock"), self._clock, stale_after=10, retry=0.05):
            if joined := await _join(record):
                return joined
            started = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", relay.__name__, address, record),
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=DEVNULL,
                cwd="/",
                start_new_session=True,
            )
            complaint, _ = await started.communicate()
            if joined := await _join(record):
                return joined
        raise SessionTaken(f"The browser gave no session. {complaint.decode(errors='replace')}")

    async def aclose(self) -> None:
        """The relay stays for the next agent."""


async def _join(record: Path) -> tuple[Bidi, Json] | None:
    match read_json(record):
        case {"version": 1, "port": int(port), "token": str(token)}:
            with suppress(OSError, OverflowError):
                streams = await asyncio.open_connection(relay.HOST, port, limit=LARGEST_MESSAGE)
                await (wire := PipeWire(*streams)).send(token)
                bidi = Bidi(wire)
                try:
                    return bidi, await bidi.send("session.new", {}, _ANSWER_SECONDS)
                except ToolError:
                    await bidi.aclose()
                except asyncio.CancelledError:
                    await uninterrupted(bidi.aclose())
                    raise
    return None


def running_firefox(config: Config, clock: Clock) -> Browser:
    # Zen opens no window for BiDi, and would show its tabs in every other.
    shares_window = config.backend == "zen" or config.mode().value is WindowMode.SPACE
    window = None if shares_window else FirefoxAgentWindow(config.state_dir, clock)
    return FirefoxBrowser(RunningFirefox(config, clock), config, clock, window)
