"""A tab of the user's that has gone to a prerendered page, as the address bar often makes one."""

import asyncio
import json

from aiohttp import web

from tests.support.agent import eventually


async def open_prerendered(chromium, site, html):
    """The page's address. Its main frame's id is not that of its target, unlike any other's."""
    prerendered = asyncio.Event()

    async def tell(request):
        prerendered.set()
        return web.Response()

    async def wait(request):
        await prerendered.wait()
        return web.Response()

    url = site.page(f"{html}<script>fetch('{site.route(tell)}')</script>")
    rules = json.dumps({"prerender": [{"urls": [url]}]})
    # In front, and with no debugger: otherwise the browser prerenders nothing.
    target_id = await chromium.open(
        site.page(
            f"""<title>Before</title><script type=speculationrules>{rules}</script>
            <script>onload = async () => {{
              if (history.length > 1) return;
              await fetch('{site.route(wait)}');
              location = '{url}';
            }}</script>"""
        )
    )

    async def arrived():
        return (target_id, url) in [(p["targetId"], p["url"]) for p in await chromium.pages()]

    await eventually(arrived)
    async with chromium.attached(target_id) as session:
        assert (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"] != target_id
    return url
