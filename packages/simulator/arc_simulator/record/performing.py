"""Runs a scenario with a server of its own, whatever stands behind that server."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Callable, Mapping
from pathlib import Path

from aiohttp import web

from arc_simulator.host import end
from arc_simulator.loopback import serve
from arc_simulator.record.agent import Agent, ScenarioFailed, connected, server_command
from arc_simulator.record.scenarios import Scenario
from arc_simulator.replay.replayer import Replayer
from arc_simulator.transcript.file import Transcript

_PAGES = Path(__file__).parent / "pages"
_TYPES = {".html": "text/html", ".json": "application/json"}


def unconfigured(environ: Mapping[str, str]) -> dict[str, str]:
    """The user's settings would change what the server sends, and their state is theirs."""
    return {
        name: value
        for name, value in environ.items()
        if not name.startswith("ARC_MCP_") or name == "ARC_MCP_APP"
    }


async def perform(
    scenario: Scenario, environ: Mapping[str, str], on_call: Callable[[str], None]
) -> str | None:
    """Gives what went wrong, if anything did."""
    if isinstance(scenario.job, Path):
        return await _run_example(scenario.job, environ)
    async with serve([web.get("/{name}", _page)]) as port:
        site = f"http://127.0.0.1:{port}"
        async with connected({**environ, "ARC_MCP_BODY_ORIGINS": site}) as client:
            try:
                folder = Path(environ["ARC_MCP_ARC_DATA_DIR"])
                await scenario.job(Agent(client, site, folder, on_call))
            except ScenarioFailed as failure:
                return str(failure)
    return None


async def perform_again(
    scenario: Scenario,
    transcript: Transcript,
    environ: Mapping[str, str],
    on_call: Callable[[str], None] = lambda _: None,
) -> tuple[Replayer, str | None]:
    """With the transcript for a browser. A mismatch explains more than the call that it fails."""
    replayer = Replayer(transcript)
    async with replayer.serving(unconfigured(environ)) as replayed:
        failure = await perform(scenario, replayed, on_call)
    return replayer, "\n".join(filter(None, [replayer.player.failure, failure])) or None


async def _page(request: web.Request) -> web.Response:
    for page in _PAGES.iterdir():
        if page.name == request.match_info["name"]:
            # A page from the back-forward cache can replace another before that has answered.
            fresh = {"Cache-Control": "no-store"}
            kind = _TYPES[page.suffix]
            return web.Response(body=page.read_bytes(), content_type=kind, headers=fresh)
    return web.Response(status=404)


async def _run_example(example: Path, environ: Mapping[str, str]) -> str | None:
    process = await asyncio.create_subprocess_exec(
        sys.executable, example, server_command(), stdout=DEVNULL, stderr=PIPE, env=environ
    )
    try:
        _, said = await process.communicate()
    finally:
        await end(process)
    return f"{example.name} failed: {said.decode().strip()[-500:]}" if process.returncode else None
