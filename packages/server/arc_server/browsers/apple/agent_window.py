"""The one window that holds the tabs of every agent."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass

import anyio

from arc_core.errors import ToolError
from arc_core.placement import Placement, display_of
from arc_server.browsers.apple.accessibility import Accessibility, DesktopFailed, NotPermitted
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.placing import Placer, read_displays
from arc_server.browsers.apple.window_record import RecordedWindow, WindowRecord
from arc_server.calls.results import Result
from arc_server.clock import Clock
from arc_server.config import DesktopSettings, WindowMode, warnings_of

_SHOWS_UP_SECONDS = 8.0


class WindowNotMade(ToolError):
    code = "window_not_made"
    remedy = "Try again; if it keeps failing, look for a dialog in the browser."


class AccessibilityStatus(Result):
    available: bool
    unknown: bool | None = None
    note: str | None = None


class DisplayStatus(Result):
    index: int
    is_main: bool
    width: int
    height: int


class AgentWindowStatus(Result):
    mode: str
    placement_requested: str
    accessibility: AccessibilityStatus
    state_file: str
    config_warnings: list[str] | None = None
    window_id: str | None
    exists: bool
    placement: str | None = None
    created_by: str | None = None
    minimized: bool | None = None
    display: DisplayStatus | None = None
    error: str | None = None


@dataclass(frozen=True)
class FoundWindow:
    id: str
    created: bool = False
    minimized: bool = False
    placement: Placement = Placement.NONE
    note: str | None = None
    others_moved_back: int = 0


class AgentWindow:
    def __init__(
        self,
        app: Application,
        record: WindowRecord,
        accessibility: Accessibility,
        settings: DesktopSettings,
        clock: Clock,
    ) -> None:
        self._app = app
        self._record = record
        self._accessibility = accessibility
        self._clock = clock
        self._mode, self._requested = settings.mode(), settings.placement()
        self._placer = Placer(app, accessibility, clock)

    @property
    def dedicated(self) -> bool:
        return self._mode.value is WindowMode.DEDICATED

    def recorded_id(self) -> str | None:
        """None in space mode, where every window is the user's."""
        entry = self._record.read() if self.dedicated else None
        return entry.window_id if entry else None

    async def find_or_make(self) -> FoundWindow:
        """Hold the record's lock."""
        entry = self._record.read()
        exists, minimized = await self._presence(entry.window_id) if entry else (False, False)
        created, others = not exists, []
        if entry is None or created:
            with suppress(DesktopFailed):
                others = await self._accessibility.windows()
            entry = await self._make_on_record()
        elif not entry.placed and not self._accessibility.refusal:
            with suppress(DesktopFailed):
                others = await self._accessibility.windows()
        placement, note = entry.placement, None
        if not entry.placed and (
            done := await self._placer.place(entry.window_id, self._requested.value, new=created)
        ):
            placement, note = done.placement, done.note
            minimized = placement is Placement.MINIMIZED or minimized
            entry = self._record.note_placed(entry, placement)
        self._record.keep(entry)
        moved_back = await self._placer.move_back(others, but=entry.window_id)
        return FoundWindow(entry.window_id, created, minimized, placement, note, moved_back)

    async def _make_on_record(self) -> RecordedWindow:
        """Finishes even if the call is cancelled, or the next would make a second window."""

        async def both() -> RecordedWindow:
            window_id = await self._unrecorded() or await self.make()
            return self._record.begin(window_id, self._requested.value)

        making = asyncio.create_task(both())
        try:
            return await asyncio.shield(making)
        finally:
            with anyio.CancelScope(shield=True):
                await asyncio.wait([making])

    async def _unrecorded(self) -> str | None:
        """The window that an earlier attempt made, if it can be told from the user's."""
        if (attempt := self._record.attempt()) is None:
            return None
        now: set[str] = set()
        async for _ in self._clock.polls(max(0, _SHOWS_UP_SECONDS - attempt.age)):
            if (now := set(await self._app.ask("windowIds"))) - attempt.before:
                break
        # After a restart the user's own window may have a new id.
        if len(new := now - attempt.before) != 1 or now.isdisjoint(attempt.before):
            return None
        exists = (await self._presence(window_id := new.pop()))[0]
        unused = exists and not await self._app.ask("activeTabId", windowId=window_id)
        return window_id if unused else None

    async def make(self) -> str:
        """A window that a script made cannot be closed by one, so this is the last resort."""
        # Twice: a window that one listing missed would later pass for the new one.
        before = {*await self._app.ask("windowIds"), *await self._app.ask("windowIds")}
        if self.dedicated:
            self._record.note_attempt(before)
        await self._app.tell("makeWindow")
        async for _ in self._clock.polls(_SHOWS_UP_SECONDS):
            for window_id in await self._app.ask("windowIds"):
                if window_id not in before:
                    return str(window_id)
        raise WindowNotMade(f"{self._app.name} was asked for a window, and none appeared.")

    async def _presence(self, window_id: str) -> tuple[bool, bool]:
        """Whether it exists, and whether it is minimized. A closed one lingers, invisible too."""
        state = await self._app.ask("windowState", windowId=window_id)
        if state is None or state["visible"]:
            return state is not None, False
        try:
            listed = await self._accessibility.window(window_id)
        except DesktopFailed:
            return state["holdsTabs"], state["holdsTabs"]
        return listed is not None, bool(listed and listed.minimized)

    async def status(self) -> AgentWindowStatus:
        entry = self._record.read()
        status = AgentWindowStatus(
            mode=self._mode.value,
            placement_requested=self._requested.value,
            accessibility=await self._accessibility_status(),
            state_file=str(self._record.file),
            config_warnings=warnings_of(self._mode, self._requested),
            window_id=entry.window_id if entry else None,
            exists=False,
            placement=entry.placement if entry and entry.placed else None,
            created_by=entry.created_by if entry else None,
        )
        if entry is None:
            return status
        try:
            exists, minimized = await self._presence(entry.window_id)
        except ToolError as error:
            return status.model_copy(update={"error": str(error)})
        if not exists:
            return status
        display = await self._display(entry.window_id)
        return status.model_copy(
            update={"exists": True, "minimized": minimized, "display": display}
        )

    async def _accessibility_status(self) -> AccessibilityStatus:
        try:
            await self._accessibility.focused()
        except NotPermitted as refusal:
            return AccessibilityStatus(available=False, note=str(refusal))
        except ToolError as error:
            return AccessibilityStatus(available=False, unknown=True, note=error.cause)
        return AccessibilityStatus(available=True)

    async def _display(self, window_id: str) -> DisplayStatus | None:
        with suppress(ToolError):
            listed = await self._accessibility.window(window_id)
            if listed and (on := display_of(listed.frame, await read_displays(self._app))):
                width, height = round(on.frame.width), round(on.frame.height)
                return DisplayStatus(
                    index=on.index, is_main=on.index == 0, width=width, height=height
                )
        return None
