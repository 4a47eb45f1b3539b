"""What is done to a run while its calls are under way, and how an agent would carry on."""

import asyncio
import resource

import psutil

from tests.support.rigs import Launched, OverDevTools


class Faults:
    NAMES = ("worker", "restart", "close", "navigate", "socket", "disk")

    def __init__(self, run, rig, server):
        self._run, self._rig, self._server = run, rig, server

    def possible(self, name):
        if name == "socket":
            return hasattr(self._rig, "drop_socket")
        return name != "disk" or hasattr(psutil.Process, "rlimit")

    async def strike(self, name):
        run = self._run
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
            await asyncio.sleep(0.5)
        finally:
            # A worker that started meanwhile has inherited the limit.
            for process in [self._server, *self._server.children()]:
                process.rlimit(resource.RLIMIT_FSIZE, before)

    async def _replace(self, slot):
        slots = self._run.slots
        slots[slots.index(slot)] = await self._run.open()
        await self._run.call("close_tab", tab_id=slot.tab_id)
