"""The Mac on which `record` and `check` run, which is a real one or the live simulator."""

import os
import platform
import shutil
import signal
from asyncio.subprocess import Process
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

_USUAL_PORT = "9222"
OFF = ("0", "false", "off", "no")


class Refused(Exception):
    """A command cannot do what it was asked. The message gives the cause and the remedy."""


@dataclass(frozen=True)
class Host:
    environ: Mapping[str, str]
    osascript: str
    app: str
    port: int | None
    """Where DevTools would be, or None if it is turned off."""

    @classmethod
    def of(cls, environ: Mapping[str, str]) -> Self:
        """Reads the server's own variables, so that both mean the same browser."""
        osascript = shutil.which("osascript", path=environ.get("PATH"))
        if osascript is None:
            raise Refused(
                "There is no osascript here. Run this on a Mac, or after "
                "`simulator live --devtools --`."
            )
        if (browser := environ.get("ARC_MCP_BROWSER", "").strip().lower()) not in ("", "arc"):
            raise Refused(f"This command is for Arc, and ARC_MCP_BROWSER is {browser}. Unset it.")
        app = environ.get("ARC_MCP_APP", "").strip() or "Arc"
        if environ.get("ARC_MCP_CDP", "").strip().lower() in OFF:
            return cls(environ, osascript, app, None)
        port = environ.get("ARC_MCP_CDP_PORT", "").strip() or _USUAL_PORT
        if not (port.isdecimal() and 0 < int(port) < 2**16):
            raise Refused("ARC_MCP_CDP_PORT is not a port number from 1 to 65535. Correct it.")
        return cls(environ, osascript, app, int(port))

    @property
    def simulated(self) -> bool:
        with Path(self.osascript).open("rb") as program:
            return b"arc_simulator" in program.read(8192)

    @property
    def name(self) -> str:
        return "simulator" if self.simulated else f"macOS {platform.mac_ver()[0]}".strip()


async def end(process: Process) -> None:
    """The only dependable limit on an Apple Event."""
    if process.returncode is None:
        # Process.kill polls first, and so may reap the child behind asyncio's back.
        with suppress(ProcessLookupError):
            os.kill(process.pid, signal.SIGKILL)
    if process.stdin:
        process.stdin.close()
    await process.wait()
