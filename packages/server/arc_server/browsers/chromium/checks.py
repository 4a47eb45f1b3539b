"""What `devtools` and `launch` need. Nothing here connects: the browser would ask its user."""

import asyncio
import os
import subprocess
import sys
from collections.abc import AsyncIterator

from arc_server.browsers.base import Browser, Check, Verdict
from arc_server.browsers.cdp.discovery import (
    BY_THE_SWITCH,
    HOST,
    endpoint_on,
)
from arc_server.browsers.chromium.port import NoDebuggingPort, recorded_endpoints, why_not
from arc_server.browsers.programs import LaunchFailed, find_program
from arc_server.config import Config

_VERSION_SECONDS = 30
_APPROVAL = Check(
    "Approval",
    Verdict.LIMITED,
    "The browser shows a dialog each time that a server connects, and the agent waits for it.",
    "Press Allow when it appears. With --browser extension there is no such dialog.",
)


async def devtools_checks(browser: Browser, settings: Config) -> AsyncIterator[Check]:
    chosen = settings.chosen_port
    recorded, unreadable = ({}, None) if chosen else recorded_endpoints(settings)
    problems = []
    for port in [chosen] if chosen else [each.port for each in recorded.values()]:
        try:
            endpoint = await endpoint_on(port)
        except OSError as error:
            problems.append(f"Port {port}: {why_not(error)}.")
        else:
            yield Check("DevTools port", Verdict.MET, f"{HOST}:{port} answers")
            if endpoint.path == BY_THE_SWITCH:
                yield _APPROVAL
            return
    cause = " ".join(problems) or "No running browser has remote debugging on."
    yield Check.failed("DevTools port", unreadable or NoDebuggingPort(cause))


async def launch_checks(browser: Browser, settings: Config) -> AsyncIterator[Check]:
    try:
        program = find_program(settings.executable)
        version = await asyncio.to_thread(_version, program)
    except LaunchFailed as error:
        yield Check.failed("Browser", error)
    else:
        yield Check("Browser", Verdict.MET, f"{version}, at {program}")
    if not settings.headless and sys.platform == "linux":
        if display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            yield Check("Display", Verdict.MET, display)
        else:
            yield Check("Display", Verdict.LACKING, "There is none.", "Add --headless.")
    if settings.profile_dir and (settings.profile_dir / "SingletonLock").is_symlink():
        found = f"{settings.profile_dir} is open in a browser, or was when one crashed."
        fix = "Close that browser, or unset ARC_MCP_PROFILE_DIR."
        yield Check("Profile", Verdict.LIMITED, found, fix)


def _version(program: str) -> str:
    """Opens no window and no profile, yet fails as a start would if a library is missing."""
    try:
        done = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=_VERSION_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LaunchFailed(f"{program} does not run: {error}.") from None
    if done.returncode or not done.stdout.strip():
        raise LaunchFailed(f"{program} gives no version. {done.stderr[-400:]}".strip())
    return done.stdout.strip().splitlines()[0]
