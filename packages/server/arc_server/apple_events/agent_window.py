"""The one window that holds the tabs of every agent."""

from datetime import UTC, datetime

from arc_core.errors import ToolError
from arc_server.apple_events.application import Application
from arc_server.clock import Clock
from arc_server.results import Result
from arc_server.settings import ServerSettings
from arc_server.state.files import file_lock, read_json, write_json

_SHOWS_UP_SECONDS = 4.0


class WindowNotMade(ToolError):
    code = "window_not_made"
    remedy = "Try again; if it keeps failing, look for a dialog in the browser."


class AgentWindowStatus(Result):
    mode: str
    state_file: str
    window_id: str | None


class AgentWindow:
    def __init__(self, app: Application, settings: ServerSettings, clock: Clock) -> None:
        self._app = app
        self._label = settings.label
        self._clock = clock
        self._file = settings.state_dir / "agent-window.json"

    def recorded_id(self) -> str | None:
        window_id = (read_json(self._file) or {}).get("windowId")
        return window_id if window_id and isinstance(window_id, str) else None

    def status(self) -> AgentWindowStatus:
        return AgentWindowStatus(
            mode="dedicated", state_file=str(self._file), window_id=self.recorded_id()
        )

    async def find_or_make(self) -> tuple[str, bool]:
        """The window's id, and whether it is new."""
        lock = self._file.with_suffix(".lock")
        async with file_lock(lock, self._clock, stale_after=30, retry=0.05):
            recorded = self.recorded_id()
            shown = await self._app.ask("windows", agentWindowId=None)
            if recorded and any(window["id"] == recorded for window in shown):
                return recorded, False
            window_id = await self._make()
            made_at = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            record = {"windowId": window_id, "createdAt": made_at, "createdBy": self._label}
            write_json(self._file, {"version": 1, **record, "placed": False})
            return window_id, True

    async def _make(self) -> str:
        before = set(await self._app.ask("windowIds"))
        await self._app.tell("makeWindow")
        async for _ in self._clock.polls(_SHOWS_UP_SECONDS):
            for window_id in await self._app.ask("windowIds"):
                if window_id not in before:
                    return str(window_id)
        raise WindowNotMade(f"{self._app.name} was asked for a window, and none appeared.")
