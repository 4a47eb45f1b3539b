"""From the element of a frame to a world inside it, in whichever process that runs."""

from collections.abc import Iterator
from dataclasses import dataclass

from arc_server.devtools.session import CLOSED, Json, Session
from arc_server.devtools.tab import TabSession
from arc_server.devtools.world import World

_AUTO_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": False,
    "flatten": True,
    "filter": [{"type": "iframe"}],
}
_MOST_WORLDS = 100


@dataclass(frozen=True)
class Door:
    """A frame as DevTools has it. Nothing has run in it yet."""

    world: World
    session: Session
    url: str


class Doors:
    """One tab's. Nothing is sent until a frame is asked for."""

    def __init__(self, tab: TabSession, world: World) -> None:
        self.top = Door(world, tab, "")
        self._tab = tab
        self._watched: set[Session] = set()
        self._sessions: dict[str, Session] = {}
        self._worlds: dict[tuple[Session, str], World] = {}

    async def inside(self, parent: Door, key: str, timeout: float) -> Door | None:
        """The frame that `lib.frames.key` named in `parent`. None if it has gone."""
        await self._watch(parent.session, timeout)
        frame_id = await parent.world.frame_id_of(key, timeout)
        if frame_id is None:
            return None
        # A frame in another process is a target of its own, whose id is the frame's.
        session = self._sessions.get(frame_id, parent.session)
        tree = await self._tab.ask("Page.getFrameTree", timeout=timeout, of=session)
        frame = next((each for each in _frames(tree["frameTree"]) if each["id"] == frame_id), None)
        return Door(self._world(session, frame_id), session, frame["url"]) if frame else None

    async def _watch(self, session: Session, timeout: float) -> None:
        if session not in self._watched:
            self._watched.add(session)
            session.on("Target.attachedToTarget", lambda event: self._attached(session, event))
            session.on(CLOSED, lambda _: self._watched.discard(session))
        # The browser announces the frames that are there before it answers.
        await self._tab.ask("Target.setAutoAttach", _AUTO_ATTACH, timeout=timeout, of=session)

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

    def _world(self, session: Session, frame_id: str) -> World:
        world = self._worlds.pop((session, frame_id), None) or World(self._tab, frame_id, session)
        self._worlds[session, frame_id] = world
        if len(self._worlds) > _MOST_WORLDS:
            self._worlds.pop(next(iter(self._worlds))).abandon()
        return world


def _frames(tree: Json) -> Iterator[Json]:
    yield tree["frame"]
    for child in tree.get("childFrames", ()):
        yield from _frames(child)
