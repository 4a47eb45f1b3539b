"""The simulated Mac, as the stand-in commands meet it."""

import asyncio
import json
import logging
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arc_simulator import system_events
from arc_simulator.browser import Browser
from arc_simulator.commands import Commands
from arc_simulator.dictionary import ArcDictionary
from arc_simulator.events import Event, EventError, Failure, NotOnRecord
from arc_simulator.switchboard import Request
from arc_simulator.tasks import until
from arc_simulator.witness import Witness

log = logging.getLogger(__name__)


@dataclass
class Stats:
    """`spawns` counts every stand-in command that was started, not only osascript."""

    file: Path | None = None
    spawns: int = 0
    apple_events: int = 0

    def save(self) -> None:
        """A reader finds whole JSON at any moment."""
        if not self.file:
            return
        text = json.dumps({"spawns": self.spawns, "apple_events": self.apple_events}).encode()
        # Replacing the file takes longer than the event did, and mostly only digits change.
        with suppress(FileNotFoundError), self.file.open("r+b", buffering=0) as file:
            if os.fstat(file.fileno()).st_size == len(text):
                file.write(text)
                return
        draft = self.file.with_name(f".{self.file.name}.new")
        draft.write_bytes(text)
        draft.replace(self.file)


class Mac:
    def __init__(self, dictionary: ArcDictionary, stats: Stats, event_ms: float) -> None:
        self.browser: Browser = dictionary.browser
        self.commands = Commands(self.browser)
        self.witness = Witness(self.browser)
        self.event_ms = event_ms
        self._system_events = system_events.SystemEvents(self.browser)
        self.refusals: list[str] = []
        self._dictionary = dictionary
        self._stats = stats
        self._quirks = self.browser.quirks

    async def answer(self, request: Request) -> dict[str, Any]:
        self.witness.follow_quirks()
        try:
            return {"value": await self._perform(request)}
        except EventError as error:
            return {"error": str(error), "number": error.number}
        except NotOnRecord as error:
            # A script can catch the error, so the refusal is also logged and kept.
            refusal = f"simulator: {error} is not on record as working on a Mac"
            log.error("%s", refusal)
            self.refusals.append(refusal)
            return {"error": refusal, "number": -2700}
        finally:
            if request["op"] in ("event", "command"):
                self.witness.notice()

    async def _perform(self, request: Request) -> Any:
        match request["op"]:
            case "spawn":
                self._stats.spawns += 1
                self._stats.save()
                return sorted(self._quirks)
            case "application":
                if request["app"] not in system_events.NAMES:
                    self._find(request["app"])
                return self.browser.launches
            case "running":
                return request["app"] in system_events.NAMES or self.browser.running
            case "desktop":
                return self._describe_desktop()
            case "event":
                return await self._deliver(Event.from_request(request), request["launch"])
            case "command":
                return self.commands.run(request["name"], request["args"])
        raise NotOnRecord(request["form"])

    def _describe_desktop(self) -> dict[str, object]:
        desktop = self.browser.desktop
        running = {process.name: process for process in self._system_events.processes}
        front = running.get(desktop.front_app, running["Finder"])
        covered = "browser-window-on-top" in self._quirks
        return {
            "screens": desktop.screens(),
            "screensFollow": "screens-never-freeze" in self._quirks,
            "front": asdict(front),
            "top": asdict(running.get(self.browser.identity.name, front) if covered else front),
            "idle": desktop.idle_seconds,
            "trusted": self._system_events.trusted,
        }

    def _find(self, app: str) -> None:
        if "not-installed" in self._quirks or not self.browser.identity.answers_to(app):
            raise EventError(Failure.NO_SUCH_APPLICATION)

    async def _deliver(self, event: Event, launch: int) -> Any:
        self._stats.apple_events += 1
        self._stats.save()
        if self.event_ms:
            await asyncio.sleep(self.event_ms / 1000)
        await until(lambda: "consent-dialog" not in self._quirks)
        try:
            if event.app in system_events.NAMES:
                return self._system_events.handle(event)
            return await self._to_browser(event, launch)
        except NotOnRecord:
            raise NotOnRecord(event) from None

    async def _to_browser(self, event: Event, launch: int) -> Any:
        browser = self.browser
        self._find(event.app)
        opening = event.path in (("launch",), ("activate",))
        if not browser.running:
            if event.path == ("quit",):
                return None
            if event.path == ("launch",) and "launch-fails" in self._quirks:
                raise EventError(Failure.NOT_RUNNING)
            browser.launch()
        elif "stale-after-relaunch" in self._quirks and launch != browser.launches:
            raise EventError(Failure.NOT_RUNNING)
        if "automation-refused" in self._quirks:
            raise EventError(Failure.NOT_AUTHORIZED)
        starting = time.monotonic() - browser.launched_at < 1
        if "slow-start" in self._quirks and starting and not opening:
            raise EventError(Failure.HANDLER_FAILED)
        return await self._dictionary.handle(event)
