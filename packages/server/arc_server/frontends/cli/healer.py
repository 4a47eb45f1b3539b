"""`healer install|uninstall|run`."""

import argparse
import asyncio
import sys
from datetime import UTC, datetime

from arc_core.errors import ToolError
from arc_core.healing import IDLE_SECONDS, RETRY_SECONDS, YOUNG_SECONDS
from arc_core.stamps import stamp
from arc_server.browsers.apple import healer as launch_agent
from arc_server.browsers.apple.healer import Healer, HealerFailed
from arc_server.browsers.apple.launch import Launch
from arc_server.clock import Clock
from arc_server.config import Config
from arc_server.guardrails.policy import Pause

_DESCRIPTION = (
    "An update restarts the browser without its DevTools flag. Every "
    f"{launch_agent.EVERY_SECONDS} s the healer looks, and if the port is silent, the browser is "
    f"under {YOUNG_SECONDS} s old, you have been idle for {IDLE_SECONDS} s and it has not tried "
    f"for {RETRY_SECONDS} s, it asks the browser to quit and reopens it with the flag."
)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="arc-control-server healer", description=_DESCRIPTION)
    parser.add_argument("action", choices=["install", "uninstall", "run"], help="run looks once")
    action = parser.parse_args(argv).action
    try:
        if action == "uninstall":
            print("Removed the healer." if launch_agent.uninstall() else "No healer is installed.")
        elif action == "install":
            _install(_healer())
        else:
            asyncio.run(_run(_healer()))
    except (HealerFailed, ToolError, OSError) as error:
        print(f"arc-control-server: {error}", file=sys.stderr)
        return 1
    return 0


def _healer() -> Healer:
    settings = Config.load()
    if (launch := Launch.configured(settings)) is None:
        raise HealerFailed("The healer is for Arc and Dia. Check ARC_MCP_BROWSER.")
    if (port := settings.port) is None:
        raise HealerFailed("There is no port to restore. Check ARC_MCP_CDP and ARC_MCP_CDP_PORT.")
    return Healer(launch, port, settings.state_dir, Clock())


def _install(healer: Healer) -> None:
    launch_agent.install(healer.state_dir)
    print(f"Installed {launch_agent.plist_path()}.\n{_DESCRIPTION}")
    print(f"Port {healer.port} will stay open to every program on this Mac, with no password.")
    print(f"Attempts are logged in {launch_agent.log_path(healer.state_dir)}.")
    if "archive-v" in sys.prefix:
        print("This copy is in uv's cache, which may be emptied. Use `uv tool install` instead.")


async def _run(healer: Healer) -> None:
    """launchd keeps stderr only, so that the log grows by attempts and not by rounds."""
    name = healer.launch.process
    paused = "the user has paused every agent" if Pause(healer.state_dir).on else None
    if reason := paused or await healer.reason_to_wait():
        print(f"{name} is left alone: {reason}.")
        return
    print(f"{stamp(datetime.now(UTC))} restarting {name}", file=sys.stderr, flush=True)
    await healer.restart()
    print(f"{name} was restarted, and port {healer.port} is open.")
