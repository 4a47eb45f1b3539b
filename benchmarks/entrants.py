"""Who takes part, and how each is started on the one browser."""

import os
import subprocess
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arc_simulator.live import Simulator
from benchmarks.client import SERVER, CallFailed
from benchmarks.contenders import ChromeDevtools, Contender, Ours, Playwright
from tests.support.chromium import Chromium

PEERS = {"@playwright/mcp": "0.0.86", "chrome-devtools-mcp": "1.13.0"}
EVENT_MS = 17
NAMES = {
    "ours": "Ours",
    "arc": "Ours, simulated Arc",
    "playwright": "Playwright MCP",
    "chrome-devtools": "chrome-devtools-mcp",
    "bare": "Bare",
}
PEER_NAMES = ("playwright", "chrome-devtools")

_QUIET = {
    "CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS": "1",
    "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS": "1",
    "CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY": "1",
}


@dataclass(frozen=True)
class Entrant:
    kind: type[Contender]
    environ: Mapping[str, str]
    hide: Callable[[Contender], Awaitable[None]]
    command: Sequence[str] = (SERVER, "--compact")
    without_waits: Sequence[str] = ()
    """Further arguments."""
    folder: Path | None = None


def install_peers() -> Path:
    """Into node_modules/.cache, which git ignores. No install script is run."""
    folder = Path(__file__).parents[1] / "node_modules/.cache/peers"
    folder.mkdir(parents=True, exist_ok=True)
    options = ("--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline")
    pinned = (f"{name}@{version}" for name, version in PEERS.items())
    subprocess.run(["npm", "install", *options, "--prefix", str(folder), *pinned], check=True)
    return folder / "node_modules"


async def hide_tab(chromium: Chromium, url: str) -> None:
    """Make sure that the tab with this URL is behind the user's, or in a minimized window."""

    async def shows(tab: Mapping[str, Any]) -> bool:
        window = await chromium.cdp.send(
            "Browser.getWindowForTarget", {"targetId": tab["targetId"]}
        )
        return tab["embedderData"]["tabActive"] and window["bounds"]["windowState"] != "minimized"

    for activate in (False, True):
        if activate:
            await chromium.cdp.send("Target.activateTarget", {"targetId": chromium.users_tab})
        tabs = [tab for tab in await chromium.targets("tab") if tab["url"] == url]
        if tabs and not any([await shows(tab) for tab in tabs]):
            return
    raise CallFailed("The tab could not be put in the background.")


@asynccontextmanager
async def enter(name: str, chromium: Chromium, hidden_url: str) -> AsyncIterator[Entrant]:
    async def hide(who: Contender) -> None:
        await hide_tab(chromium, hidden_url)

    if name == "ours":
        yield Entrant(Ours, chromium.environ(), hide)
    elif name == "arc":
        async with Simulator(devtools=True, event_ms=EVENT_MS) as simulator:

            async def hide_in_arc(who: Contender) -> None:
                assert isinstance(who, Ours)
                if (await who.client.call("get_current_tab")).text.split()[0] == who.tab_id:
                    await who.client.call("open_url", url="about:blank")

            yield Entrant(Ours, simulator.environ, hide_in_arc)
    else:
        modules, port = install_peers(), f"http://127.0.0.1:{chromium.port}"
        with tempfile.TemporaryDirectory() as home:
            environ = {"PATH": os.environ["PATH"], "HOME": home, **_QUIET}
            if name == "playwright":
                command = [str(modules / "@playwright/mcp/cli.js"), "--cdp-endpoint", port]
                # Or it would take a snapshot after each action, which the others do not.
                command += ["--snapshot-mode", "none", "--codegen", "none"]
                quick = ("--timeout-settle", "0")
                yield Entrant(Playwright, environ, hide, ["node", *command], quick, Path(home))
            else:
                command = [str(modules / ".bin/chrome-devtools-mcp"), "--browserUrl", port]
                command += ["--no-usage-statistics", "--no-performance-crux", "--no-source-maps"]
                yield Entrant(ChromeDevtools, environ, hide, ["node", *command], (), Path(home))
