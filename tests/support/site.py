"""Test pages, served on loopback."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web

TESTS = Path(__file__).parents[1]


class Site:
    """Serves tests/pages, tests/cases and whatever a test adds. `/hang` never answers."""

    def __init__(self):
        self.port = None
        self.folders = [TESTS / "pages", TESTS / "cases"]
        self.handlers = {}
        self.closing = asyncio.Event()

    def url(self, path, host="127.0.0.1"):
        """With the host `localhost`, the same page is another site."""
        return f"http://{host}:{self.port}/{path}"

    def page(self, html, headers=None, host="127.0.0.1"):
        """Serve this markup and return its URL."""

        async def handler(request):
            return web.Response(
                text="<!doctype html>" + html, content_type="text/html", headers=headers
            )

        return self.route(handler, host)

    def route(self, handler, host="127.0.0.1"):
        """Serve an aiohttp handler and return its URL."""
        path = f"made/{len(self.handlers)}"
        self.handlers[path] = handler
        return self.url(path, host)

    async def answer(self, request):
        path = request.match_info["path"]
        if path in self.handlers:
            return await self.handlers[path](request)
        if path == "hang":
            await self.closing.wait()
        for folder in self.folders:
            if (folder / path).is_file():
                return web.FileResponse(folder / path)
        return web.Response(status=404, text="Not found")


@asynccontextmanager
async def serve_site():
    site = Site()
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", site.answer)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.5)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    site.port = runner.addresses[0][1]
    try:
        yield site
    finally:
        site.closing.set()
        await runner.cleanup()
