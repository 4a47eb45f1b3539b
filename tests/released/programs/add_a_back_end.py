"""Written against 0.1.0, and never to be updated: a browser that is only a list of blank pages."""

import asyncio
import json
from contextlib import nullcontext
from dataclasses import replace

from arc_server.backends import BACKENDS
from arc_server.browser import BrowserStatus, Fault, Opened, PageReply, TabNotFound, Unsupported
from arc_server.desktop.gate import IdleGate
from arc_server.desktop.settings import DesktopSettings
from arc_server.results import Result

from arc_core.tabs import Tab, Window
from arc_server.app import application


class Placed(Result):
    opened_in: str


class AgentWindow(Result):
    mode: str


class Notebook:
    """It has the members of the release's `Browser`, and no other."""

    name = "notebook"
    capabilities = frozenset()
    window_mode = "dedicated"

    def __init__(self, settings, clock):
        self.gate = IdleGate(None, DesktopSettings.load(), clock)
        self._tabs = {}

    async def status(self):
        return BrowserStatus(name=self.name, running=True, version="1", frontmost=False)

    async def agent_window_status(self):
        return AgentWindow(mode=self.window_mode)

    async def windows(self):
        return [Window("only", tuple(self._tabs.values()), None, is_agents=True)]

    async def tab(self, tab_id):
        if tab_id not in self._tabs:
            raise TabNotFound(tab_id)
        return self._tabs[tab_id]

    async def tab_ids_beside(self, tab_id):
        return list(self._tabs)

    async def active_tab(self):
        return None

    async def open_tab(self, request):
        tab = Tab(f"page-{len(self._tabs) + 1}", "Blank", request.url, "unpinned")
        self._tabs[tab.id] = tab
        return Opened(tab, Placed(opened_in="the notebook"))

    async def close_tab(self, tab_id):
        del self._tabs[(await self.tab(tab_id)).id]

    async def select_tab(self, tab_id, *, activate):
        await self.tab(tab_id)

    def glimpse(self, tab_id, report):
        return nullcontext()

    def note_own(self, tab_id):
        pass

    async def focus_space(self, space):
        raise Unsupported("A notebook has no spaces.")

    async def navigate(self, tab_id, url):
        self._tabs[tab_id] = replace(await self.tab(tab_id), url=url)

    async def reload(self, tab_id):
        await self.tab(tab_id)

    async def stop(self, tab_id):
        await self.tab(tab_id)

    async def is_loading(self, tab_id):
        return False

    async def run(self, tab_id, call):
        fault = Fault("no_match", "The page is blank.", {}) if call.acts else None
        return PageReply(await self.tab(tab_id), tab_id, "complete", False, None, fault)

    async def aclose(self):
        pass


async def main():
    BACKENDS["notebook"] = Notebook
    async with application() as pipeline:

        async def call(name, **arguments):
            return (await pipeline.call(pipeline.tool(name), arguments)).body

        said = {"opened": await call("open_url", url="https://example.test/")}
        tab_id = said["opened"]["tab"]["id"]
        said["listed"] = await call("list_tabs")
        said["status"] = await call("arc_status")
        said["clicked"] = await call("click", selector="button", settle_ms=0)
        said["pictured"] = await call("screenshot")
        said["closed"] = await call("close_tab", tab_id=tab_id)
        said["closed again"] = await call("close_tab", tab_id=tab_id)
        said["left open"] = (await call("list_tabs"))["tabs"]
    print(json.dumps(said))


asyncio.run(main())
