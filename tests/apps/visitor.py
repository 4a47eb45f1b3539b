"""An agent that goes by its readings alone: it acts on refs, with no CSS and no script."""

import asyncio
import re
import time

_PATIENCE_SECONDS = 60


class Stuck(AssertionError):
    """A job cannot go on. `reason` is what the server said of it, if it said anything."""

    def __init__(self, what, reason):
        super().__init__(what)
        self.reason = reason


class Visitor:
    def __init__(self, agent):
        self.agent = agent
        self.tab = None
        self.replies = []
        """Each tool's name with its reply, in order."""

    async def open(self, url):
        self.tab = await self.agent.open(url)
        self.replies.append(("open_url", self.tab.opened))

    async def call(self, tool, *, on_tab=True, **arguments):
        reply = await (self.tab if on_tab else self.agent).attempt(tool, **arguments)
        self.replies.append((tool, reply))
        if not reply.ok:
            raise Stuck(f"{tool} failed: {reply}", reply["error"])
        return reply

    async def line(self, pattern):
        """The first line of a snapshot that matches, once there is one."""
        ends = time.monotonic() + _PATIENCE_SECONDS
        while True:
            reply = await self.tab.attempt("snapshot")
            self.replies.append(("snapshot", reply))
            assert reply.ok or reply["code"] == "tab_loading", reply
            seen = reply.get("snapshot", "")
            if found := re.search(rf"^.*{pattern}.*$", seen, re.MULTILINE):
                return found[0]
            if time.monotonic() > ends:
                # A note stands on nearly every reading, so it explains nothing.
                raise Stuck(f"no {pattern} in:\n{seen or reply}", reply.get("warning"))
            await asyncio.sleep(0.5)

    async def ref(self, role, name):
        """Of the first element whose role and whole name or hint match. None is any name."""
        said = "" if name is None else f'( \\S+ hint=| )"(?:{name})"'
        line = await self.line(rf"- (?:{role})(?=.*ref=){said} ")
        return "ref=" + re.search(r"\[ref=(\w+)\]", line)[1]

    async def act(self, tool, role, name, **arguments):
        return await self.call(tool, selector=await self.ref(role, name), **arguments)
