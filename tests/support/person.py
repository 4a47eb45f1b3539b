"""The person at the browser, whose clicks are the browser's own and come by no server."""

from contextlib import asynccontextmanager, suppress

from arc_core.errors import ToolError
from arc_simulator.page import PageError
from tests.support.agent import eventually


def _texts(node, closed=False):
    """Each text inside a closed shadow tree, with the element that holds it."""
    for child in node.get("children", ()):
        if closed and child["nodeType"] == 3:
            yield child["nodeValue"], node
        yield from _texts(child, closed)
    for root in node.get("shadowRoots", ()):
        yield from _texts(root, closed or root["shadowRootType"] == "closed")


class Person:
    """At one tab. `send` takes a DevTools method, and its parameters by name."""

    def __init__(self, send):
        self.send = send

    async def evaluate(self, expression):
        answer = await self.send("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def arrives_at(self, url):
        async def there():
            with suppress(ToolError, PageError):
                return await self.evaluate("location.href") == url

        await eventually(there)

    async def banner(self):
        """Its texts, each with its element."""
        with suppress(ToolError, PageError):
            return dict(_texts((await self.send("DOM.getDocument", depth=-1, pierce=True))["root"]))
        return {}

    async def sees(self, text):
        async def shown():
            return (await self.banner()).get(text)

        return await eventually(shown)

    async def point_of(self, text):
        element = await self.sees(text)
        found = await self.send("DOM.getContentQuads", backendNodeId=element["backendNodeId"])
        quad = found["quads"][0]
        return {"x": (quad[0] + quad[4]) / 2, "y": (quad[1] + quad[5]) / 2}

    async def press(self, text):
        at = await self.point_of(text)
        for kind in ("mousePressed", "mouseReleased"):
            await self.send(
                "Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **at
            )


@asynccontextmanager
async def in_simulator(simulator, tab):
    yield Person(simulator.browser.tabs[tab.id].page.send)


@asynccontextmanager
async def in_chromium(chromium, tab):
    (page,) = (one for one in await chromium.pages() if one["url"] == tab.opened["tab"]["url"])
    async with chromium.attached(page["targetId"]) as session:
        yield Person(lambda method, **params: session.send(method, params, timeout=60))
