"""The default command: serve MCP until stdin closes."""

import asyncio
import gc
import logging

log = logging.getLogger(__name__)


def main(argv: list[str]) -> int:
    if argv:
        log.warning("ignoring %s and starting the server; see --help", " ".join(argv))
    asyncio.run(_serve())
    return 0


async def _serve() -> None:
    # What start-up makes is kept for good, so to look for garbage in it only costs time.
    gc.disable()
    from arc_server.app import application
    from arc_server.frontends.mcp import mcp_server, serve_stdio
    from arc_server.installation import installed_version

    async with application() as pipeline:
        gc.freeze()
        # A large snapshot makes 100,000 objects and no cycles. At the default of 700, collecting
        # takes longer than rendering.
        gc.set_threshold(50_000)
        gc.enable()
        await serve_stdio(mcp_server(pipeline, installed_version()))
