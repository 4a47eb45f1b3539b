"""What is done to a run while its calls are under way, and how an agent would carry on."""

import asyncio
import resource

import psutil

from tests.soak.mix import SAVED
from tests.support.agent import eventually
from tests.support.downloads import cut_off
from tests.support.rigs import InFirefox, Launched, OverDevTools
from tests.support.secrets import redirected_as_it_is_filled


class Faults:
    CONTAINED = ("download", "secret")
    """These strike a tab of their own, and excuse no failure in any other."""
    NAMES = ("worker", "restart", "close", "navigate", "socket", "disk", "hand_over", *CONTAINED)

    def __init__(self, run, rig, server):
        self._run, self._rig, self._server = run, rig, server

    def possible(self, name):
        if name == "socket":
            return hasattr(self._rig, "drop_socket")
        return name != "disk" or hasattr(psutil.Process, "rlimit")

    async def strike(self, name):
        run = self._run
        if name in self.CONTAINED:
            check = cut_off if name == "download" else redirected_as_it_is_filled
            await check(run.agent, run.agent.site)
            await run.agent.close_opened()
            return
        async with run.disturbed(name):
            await getattr(self, f"_{name}")(run.chance.choice(run.busy or run.slots))
            await run.probe(run.chance.choice(run.slots))

    async def _worker(self, slot):
        await self._rig.kill_worker(self._server)
        await asyncio.sleep(0.5)
        if isinstance(self._rig, Launched | OverDevTools):
            for each in self._run.slots:
                reply = await self._run.call("reload_tab", tab_id=each.tab_id, timeout_ms=30000)
                if not reply.ok:
                    self._run.find(f"reload_tab did not mend a crashed tab: {reply}")
        elif isinstance(self._rig, InFirefox):
            # Firefox unloads a hidden tab that has crashed, and lists it no more.
            for each in tuple(self._run.slots):
                await self._replace(each)

    async def _restart(self, slot):
        await self._rig.restart(self._server)
        for each in tuple(self._run.slots):
            await self._replace(each)

    async def _close(self, slot):
        await self._rig.close_tab(slot.tab_id, self._run.shop.url(slot.name))
        await asyncio.sleep(0.2)
        await self._replace(slot)

    async def _navigate(self, slot):
        if await self._run.shop.navigate(slot.name):
            await self._run.probe(slot)

    async def _socket(self, slot):
        await self._rig.drop_socket()
        await asyncio.sleep(0.2)

    async def _disk(self, slot):
        """No file of the server's can grow, as on a full disk. The disk itself is untouched."""
        before = self._server.rlimit(resource.RLIMIT_FSIZE)
        self._server.rlimit(resource.RLIMIT_FSIZE, (0, before[1]))
        try:
            await self._run.call("switch_to_tab", tab_id=slot.tab_id)
            await self._run.call("claim_tab", tab_id=slot.tab_id, exclusive=True)
            await self._run.probe(slot)
            saving = {"tab_id": slot.tab_id, "save_as": f"{SAVED}/no-room"}
            if (reply := await self._run.call("read_page", **saving)).ok:
                self._run.find(f"a file was saved where there is no room: {reply}")
            await asyncio.sleep(0.5)
        finally:
            # A worker that started meanwhile has inherited the limit.
            for process in [self._server, *self._server.children()]:
                process.rlimit(resource.RLIMIT_FSIZE, before)

    async def _hand_over(self, slot):
        """The user closes the tab that they were handed."""
        run = self._run
        asked = {"tab_id": slot.tab_id, "reason": "Sign in"}
        handing = asyncio.create_task(run.call("hand_over", **asked))

        async def is_the_users():
            return handing.done() or not (await run.call("get_links", tab_id=slot.tab_id)).ok

        await eventually(is_the_users, 60)
        await self._rig.close_tab(slot.tab_id, run.shop.url(slot.name))
        if (reply := await handing).get("code") != "tab_not_found":
            run.find(f"a hand-over whose tab was closed gave {reply}")
        # Not sooner: Dia shows each new tab, which is refused while a hand-over lasts.
        await self._replace(slot)

    async def _replace(self, slot):
        slots = self._run.slots
        slots[slots.index(slot)] = await self._run.open()
        await self._run.call("close_tab", tab_id=slot.tab_id)
