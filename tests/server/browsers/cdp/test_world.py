"""Calls that share a world, with the browser's answers in the order that a test chooses."""

import asyncio

from arc_server.browsers.cdp.world import FRAME_OWNER, World
from arc_server.browsers.errors import CommandFailed
from arc_server.browsers.page_script import PageCall


class HeldTab:
    """Answers at once, but for the next use of a method that `hold` has named."""

    main_frame = "main"

    def __init__(self):
        self.held = {}
        self.handles = 0
        self.committed = None

    def on(self, event, listener):
        self.committed = lambda: listener({"frame": {"id": self.main_frame}})

    def begin(self, method, params):
        pass

    async def hold(self, method, running):
        """Start a call and stop it there. Gives its task, and the future that lets it go on."""
        reached, release = asyncio.Event(), asyncio.get_running_loop().create_future()
        self.held[method] = reached, release
        task = asyncio.create_task(running)
        await reached.wait()
        return task, release

    async def ask(self, method, params, timeout, of):
        if method in self.held:
            reached, release = self.held.pop(method)
            reached.set()
            await release
        if method == "Page.createIsolatedWorld":
            return {"executionContextId": 1}
        if method == "Runtime.evaluate":
            self.handles += 1
            return {"result": {"objectId": f"global {self.handles}"}}
        if method == "DOM.describeNode":
            return {"node": {"frameId": "inner"}}
        if params["functionDeclaration"] == FRAME_OWNER:
            return {"result": {"subtype": "node", "objectId": "owner"}}
        return {"result": {"value": "envelope"}}


async def test_a_call_that_enters_late_does_not_lose_an_earlier_ones_frame():
    world = World(tab := HeldTab())
    late, enter = await tab.hold("Runtime.evaluate", world.run(PageCall("placeFrame")))
    await world.run(PageCall("placeFrame"))
    asking, ask = await tab.hold("Runtime.callFunctionOn", _after(enter, late))

    assert await world.frame_id_of("key", 1) == "inner"
    ask.set_result(None)
    assert await asking == "envelope"


async def test_a_late_failure_in_the_last_document_does_not_lose_a_frame_of_this_one():
    world = World(tab := HeldTab())
    late, fail = await tab.hold("Runtime.callFunctionOn", world.run(PageCall("ping")))
    tab.committed()
    await world.run(PageCall("placeFrame"))

    fail.set_exception(CommandFailed("Runtime.callFunctionOn", "Cannot find context"))

    assert await late == "envelope"
    assert (tab.handles, await world.frame_id_of("key", 1)) == (2, "inner")


async def _after(release, task):
    release.set_result(None)
    return await task
