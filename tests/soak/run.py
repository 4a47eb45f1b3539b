"""One soak run: the calls, and what is checked of each."""

import asyncio
import itertools
import json
import logging
import re
import time
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from mcp.shared.exceptions import MCPError

from tests.soak.mix import SAVED, Planned, plan
from tests.soak.shop import DOWNLOAD
from tests.support.agent import Reply

TABS = 20
AT_ONCE = 8
CLIENT_SECONDS = 60

_NAME = re.compile(r"shop-(\d+)-")

log = logging.getLogger("soak")


@dataclass
class Slot:
    name: str
    tab_id: str
    turns: int = 0


class Run:
    def __init__(self, agent, shop, chance, folder):
        self.agent, self.shop, self.chance = agent, shop, chance
        self._folder = folder
        self._saved = set()
        self.slots = []
        self.busy = []
        """The slots that have a call under way."""
        self.finds = []
        self.made = 0
        self.slowest = 0.0
        self.excused = Counter()
        """The codes of the calls that failed during a fault."""
        self._names = map(str, itertools.count(1000))
        self._sent, self._confirmed = Counter(), Counter()
        self._calm = asyncio.Event()
        self._calm.set()
        self._faults = 0
        self.fault = None

    async def call(self, tool, **arguments):
        began = time.monotonic()
        try:
            async with asyncio.timeout(CLIENT_SECONDS):
                result = await self.agent.client.call_tool(tool, arguments)
        except (TimeoutError, MCPError) as error:
            self.find(f"{tool} was lost: {error!r}")
            return Reply(ok=False, code="lost")
        self.slowest = max(self.slowest, time.monotonic() - began)
        reply = Reply(json.loads(result.content[0].text))
        if '"internal_error"' in result.content[0].text:
            self.find(f"{tool}: {reply}")
        return reply

    def find(self, what):
        self.finds.append(f"call {self.made}, last fault {self.fault}: {what}"[:700])
        log.info("%s", self.finds[-1])

    async def open(self):
        name = next(self._names)
        reply = await self.call("open_url", url=self.shop.url(name), timeout_ms=30000)
        assert reply.ok, f"after {self.fault}, open_url gave {reply}"
        return Slot(name, reply["tab"]["id"])

    async def until(self, total, deadline):
        async def lane():
            while self.made < total and time.monotonic() < deadline:
                self.made += 1
                slot = self.chance.choice(self.slots)
                slot.turns += 1
                planned = plan(self.chance, self.made, slot, self._folder)
                for path in planned.arguments.get("paths", ()):
                    Path(path).write_text("An upload")
                if not await self.make(slot, planned):
                    await self._calm.wait()

        await asyncio.gather(*(lane() for _ in range(AT_ONCE)))

    async def make(self, slot, planned, *, must_work=False):
        """A call may fail only if a fault was under way at some time during it."""
        calm, faults = self._calm.is_set(), self._faults
        action = (slot.name, planned.action)
        self._sent[action] += 1
        self.busy.append(slot)
        reply = await self.call(planned.tool, tab_id=slot.tab_id, **planned.arguments)
        self.busy.remove(slot)
        undisturbed = calm and faults == self._faults
        if not reply.ok:
            if undisturbed or must_work:
                self.find(f"{planned.tool} failed with no fault under way: {reply}")
            else:
                self.excused[reply["code"]] += 1
            return False
        self._confirmed[action] += undisturbed
        answer = json.dumps({key: value for key, value in reply.items() if key != "tab"})
        named = set(_NAME.findall(json.dumps(reply)))
        if named - {slot.name} or reply.get("tab", {}).get("id", slot.tab_id) != slot.tab_id:
            self.find(f"{planned.tool} on {slot} was answered from another tab: {reply}")
        elif planned.names_page and undisturbed and not _NAME.search(answer):
            self.find(f"{planned.tool} on {slot} did not read its page: {reply}")
        if planned.saves:
            self._saved.add(path := Path(reply["path"]))
            data = path.read_bytes()
            if len(data) != reply["bytes"] or (undisturbed and planned.saves not in data):
                self.find(f"{planned.tool} on {slot} did not save its page whole: {reply}")
        for row in reply.get("downloads", ()):
            if row["state"] == "complete":
                read = await self.call("read_download", path=row["path"])
                if read.get("text") != f"shop-{slot.name}-":
                    self.find(f"{slot} downloaded {row}, which reads as {read}")
        return True

    async def probe(self, slot):
        """The next call, which must work."""
        await self.make(slot, Planned("get_page_content", {}), must_work=True)

    @asynccontextmanager
    async def disturbed(self, fault):
        self.fault = fault
        self._faults += 1
        self._calm.clear()
        try:
            # What the pages have said so far reaches the site before they are harmed.
            await self.reports_in(5)
            yield
        finally:
            self._calm.set()

    async def reports_in(self, seconds):
        end = time.monotonic() + seconds
        while self._unreported() and time.monotonic() < end:
            await asyncio.sleep(0.02)

    def _unreported(self):
        return [action for action in self._confirmed - self.shop.arrived if action[1]]

    async def count_actions(self):
        await self.reports_in(10)
        for action, times in (self.shop.arrived - self._sent).items():
            self.finds.append(f"{action} ran {times} more times than it was sent to that tab")
        for action in self._unreported():
            self.finds.append(f"{action} was answered with ok, and never ran")
        return self.shop.arrived.total()

    async def count_files(self, output):
        """Each file was named in a reply, and each download is listed once."""
        for path in set((output / SAVED).resolve().glob("*")) ^ self._saved:
            self.finds.append(f"{path.name} is either on disk or in a reply, but not in both")
        listed = await self.call("list_downloads")
        rows = [row for row in listed["downloads"] if not row["name"].startswith("cut-")]
        least, most = (
            sum(times for (_, action), times in counted.items() if action == DOWNLOAD)
            for counted in (self._confirmed, self._sent)
        )
        if not least <= len(rows) + listed.get("older", 0) or len(rows) > most:
            self.finds.append(f"{len(rows)} downloads are listed, of {least} to {most} begun")
        states = Counter(row["state"] for row in rows)
        if states["in_progress"] or (not self._faults and set(states) - {"complete"}):
            self.finds.append(f"not every download has ended as it should: {dict(states)}")
        return f"{len(self._saved)} files saved, downloads {dict(states)}"
