"""The one minimized window that holds every agent's tabs in the user's Firefox."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from arc_server.browsers.firefox.connection import Bidi, BidiError, Json
from arc_server.clock import Clock, uninterrupted
from arc_server.sharing.files import read_json, write_json
from arc_server.sharing.idle_gate import IdleGate
from arc_server.sharing.locks import file_lock

_PLACEHOLDER = "data:text/html," + quote(
    "<title>Agent window</title><p>Agents work in this window. Their tabs open behind this one, "
    "so that they never take your focus. Look at any of them, or minimize the window again."
)


class FirefoxAgentWindow:
    """It is the window of a placeholder tab that we made. A tab's id is random and ends with the
    session, so a window that Firefox has restored is never taken for ours."""

    def __init__(self, state_dir: Path, clock: Clock) -> None:
        self._record = state_dir / "firefox" / "agent-window.json"
        self._clock = clock

    def placeholder_among(self, tabs: Sequence[Json]) -> Json | None:
        ours = (read_json(self._record) or {}).get("placeholders", ())
        # One that the user has sent to a page is the user's, and so is its window.
        return next((t for t in tabs if t["context"] in ours and t["url"] == _PLACEHOLDER), None)

    async def ensure(self, bidi: Bidi, gate: IdleGate) -> tuple[Json, bool]:
        """The placeholder, and whether it is new. A new window has the focus for a moment."""
        if found := self.placeholder_among(await top_contexts(bidi)):
            return found, False
        lock = self._record.with_suffix(".lock")
        async with gate.holding(lambda: file_lock(lock, self._clock, stale_after=10, retry=0.05)):
            if found := self.placeholder_among(await top_contexts(bidi)):
                return found, False
            # Half made, it would stay in front of the user, and nobody would know it for ours.
            return await uninterrupted(self._make(bidi)), True

    async def _make(self, bidi: Bidi) -> Json:
        made = await bidi.send("browsingContext.create", {"type": "window", "background": True})
        tab = {"context": made["context"]}
        # Agents of another profile may share the state folder.
        others = (read_json(self._record) or {}).get("placeholders", [])[-7:]
        write_json(self._record, {"version": 1, "placeholders": [*others, made["context"]]})
        shown = {"url": _PLACEHOLDER, "wait": "complete"}
        await bidi.send("browsingContext.navigate", tab | shown)
        (found,) = await top_contexts(bidi, made["context"])
        await set_window_state(bidi, found["clientWindow"], "minimized")
        return found

    async def close_if_empty(self, bidi: Bidi) -> None:
        tabs = await top_contexts(bidi)
        if placeholder := self.placeholder_among(tabs):
            beside = [tab for tab in tabs if tab["clientWindow"] == placeholder["clientWindow"]]
            if len(beside) == 1 < len(tabs):
                await bidi.send("browsingContext.close", {"context": placeholder["context"]})


async def top_contexts(bidi: Bidi, root: str | None = None) -> list[Json]:
    return await bidi.tree(root, maxDepth=0)


async def set_window_state(bidi: Bidi, window_id: str, state: str) -> None:
    # Without a window manager there is no such thing.
    with suppress(BidiError):
        await bidi.send("browser.setClientWindowState", {"clientWindow": window_id, "state": state})
