"""A tab's frames, in whichever process each one runs."""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arc_server.browsers.cdp.choosers import CdpChooser
from arc_server.browsers.cdp.session import CLOSED, Json, Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.cdp.world import GLOBAL, World, start_scripts
from arc_server.browsers.driver import Chooser, Surveyed
from arc_server.browsers.page_script import PageCall, PageReply, StartScript, read_envelope

_AUTO_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": False,
    "flatten": True,
    "filter": [{"type": "iframe"}],
}
_MOST_WORLDS = 100


@dataclass(frozen=True)
class CdpFrame:
    """A `FrameDriver`."""

    tree: "FrameTree"
    world: World
    session: Session
    url: str

    async def run(self, call: PageCall, document: str | None = None) -> PageReply:
        return read_envelope(await self.world.run(call, document), "", "")

    async def child(self, key: str, timeout: float) -> "CdpFrame | None":
        return await self.tree.inside(self, key, timeout)

    async def survey(self, *, listeners: bool, hosts: bool, timeout: float) -> Surveyed:
        return await self.world.survey(timeout, listeners=listeners, hosts=hosts)

    async def set_files(self, mark: str, paths: Sequence[Path]) -> bool:
        ask = partial(self.tree.tab.ask, of=self.session)
        try:
            # The search enters shadow roots and frames, and needs no script of ours in the page.
            await ask("DOM.getDocument", {"depth": 0})
            search = await ask("DOM.performSearch", {"query": mark})
            if search["resultCount"] != 1:
                return False
            first = {"searchId": search["searchId"], "fromIndex": 0, "toIndex": 1}
            (node,) = (await ask("DOM.getSearchResults", first))["nodeIds"]
            self.session.begin("DOM.removeAttribute", {"nodeId": node, "name": mark})
            await ask("DOM.setFileInputFiles", {"nodeId": node, "files": list(map(str, paths))})
        finally:
            self.session.begin("DOM.disable")
        return True

    @asynccontextmanager
    async def choosing(self, opened: Callable[[Chooser], None]) -> AsyncIterator[None]:
        tab, switch = self.tree.tab, "Page.setInterceptFileChooserDialog"

        def intercepted(event: Json) -> None:
            # A picker of the File System Access API has no input.
            if node := event.get("backendNodeId"):
                several = event["mode"] == "selectMultiple"
                opened(CdpChooser(tab, self.session, self.world, node, several))

        stop_listening = self.session.on("Page.fileChooserOpened", intercepted)
        try:
            await tab.ask(switch, {"enabled": True}, of=self.session)
            gesture = {"expression": GLOBAL, "contextId": await self.world.context()}
            await tab.ask("Runtime.evaluate", gesture | {"userGesture": True}, of=self.session)
            yield
        finally:
            stop_listening()
            self.session.begin(switch, {"enabled": False})


class FrameTree:
    """Nothing is sent until a frame is asked for, or the start scripts are to run."""

    def __init__(self, tab: TabSession) -> None:
        self.top = CdpFrame(self, World(tab), tab, "")
        self.tab = tab
        self._watched: set[Session] = set()
        self._sessions: dict[str, Session] = {}
        self._worlds: dict[tuple[Session, str], World] = {}
        self._runs_start_scripts = False
        self._more_scripts: tuple[StartScript, ...] = ()

    def run_start_scripts(self, *more: StartScript) -> None:
        """From now on, in every document of the tab. Send this before it is navigated."""
        if not self._runs_start_scripts:
            self._runs_start_scripts, self._more_scripts = True, more
            for session in (self.tab, *self._sessions.values()):
                self._run_start_scripts_in(session)

    def _run_start_scripts_in(self, session: Session) -> None:
        for script in start_scripts(*self._more_scripts):
            session.begin("Page.addScriptToEvaluateOnNewDocument", script)
        # A frame in another process is not held for this: were we slow, it would stay blank.
        self._listen(session)
        session.begin("Target.setAutoAttach", _AUTO_ATTACH)

    async def inside(self, parent: CdpFrame, key: str, timeout: float) -> CdpFrame | None:
        await self._watch(parent.session, timeout)
        frame_id = await parent.world.frame_id_of(key, timeout)
        if frame_id is None:
            return None
        # A frame in another process is a target of its own, whose id is the frame's.
        session = self._sessions.get(frame_id, parent.session)
        tree = await self.tab.ask("Page.getFrameTree", timeout=timeout, of=session)
        frame = next((each for each in _frames(tree["frameTree"]) if each["id"] == frame_id), None)
        if frame is None:
            return None
        return CdpFrame(self, self._world(session, frame_id), session, frame["url"])

    def _listen(self, session: Session) -> None:
        if session not in self._watched:
            self._watched.add(session)
            session.on("Target.attachedToTarget", lambda event: self._attached(session, event))
            session.on(CLOSED, lambda _: self._watched.discard(session))

    async def _watch(self, session: Session, timeout: float) -> None:
        self._listen(session)
        # The browser announces the frames that are there before it answers.
        await self.tab.ask("Target.setAutoAttach", _AUTO_ATTACH, timeout=timeout, of=session)

    def _attached(self, parent: Session, event: Json) -> None:
        frame_id, session = event["targetInfo"]["targetId"], parent.child(event["sessionId"])
        if self._sessions.get(frame_id) is session:
            return

        def detached(_: Json) -> None:
            if self._sessions.get(frame_id) is session:
                del self._sessions[frame_id]

        self._sessions[frame_id] = session
        session.on(CLOSED, detached)
        session.begin("Page.enable")
        if self._runs_start_scripts:
            self._run_start_scripts_in(session)

    def _world(self, session: Session, frame_id: str) -> World:
        world = self._worlds.pop((session, frame_id), None) or World(self.tab, frame_id, session)
        self._worlds[session, frame_id] = world
        if len(self._worlds) > _MOST_WORLDS:
            self._worlds.pop(next(iter(self._worlds))).abandon()
        return world


def _frames(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _frames(child)
