"""One round of the healer: look, and restart the browser only if that costs the user nothing."""

import socket
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arc_core.healing import Circumstances, elapsed_seconds, reason_to_wait
from arc_server.apple_events.application import Application
from arc_server.apple_events.errors import NotResponding, NotRunning, WorkerDied
from arc_server.apple_events.pool import WorkerPool
from arc_server.clock import Clock
from arc_server.desktop.idle import IdleUnreadable, idle_by_ioreg
from arc_server.devtools.discovery import HOST
from arc_server.healer.programs import HealerFailed, require_program, run_program
from arc_server.scripted_app import Launch
from arc_server.state.files import read_json, write_json

QUITS_SECONDS = 20.0

_OPENS_SECONDS = 20.0


@dataclass(frozen=True)
class Healer:
    launch: Launch
    port: int
    state_dir: Path
    clock: Clock

    async def reason_to_wait(self) -> str | None:
        if not (pid := self._pid()):
            return "it is not running"
        # Whatever listens there, a restart would not help. Asked twice: the port opens late.
        taken = f"port {self.port} is open"
        if self._port_is_open():
            return taken
        idle = None
        with suppress(IdleUnreadable):
            idle = await idle_by_ioreg()
        age = elapsed_seconds(run_program("ps", "-o", "etime=", "-p", pid).stdout)
        last = (read_json(self._record) or {}).get("lastAttempt")
        since = time.time() - last if isinstance(last, int | float) else None
        reason = reason_to_wait(Circumstances(age, idle, since))
        return reason or (taken if self._port_is_open() else None)

    async def restart(self) -> None:
        """Asks the browser to quit, and never kills it."""
        name = self.launch.process
        # First, so that no failure can lead to a restart every half minute.
        write_json(self._record, {"version": 1, "lastAttempt": time.time()})
        await self._ask_to_quit()
        async for _ in self.clock.polls(QUITS_SECONDS):
            if not self._pid():
                break
        else:
            raise HealerFailed(f"{name} did not quit in {QUITS_SECONDS:.0f} s, and was left alone.")
        require_program(*self.launch.command(self.port))
        async for _ in self.clock.polls(_OPENS_SECONDS):
            if self._port_is_open():
                return
        raise HealerFailed(f"{name} was reopened with the flag, but port {self.port} stays silent.")

    @property
    def _record(self) -> Path:
        # In a folder of its own: a file at the top could be some label's.
        return self.state_dir / "healer" / "attempt.json"

    async def _ask_to_quit(self) -> None:
        app = Application(self.launch.app, WorkerPool(self.clock))
        try:
            # An application may go before it answers, or stop to ask the user.
            with suppress(NotRunning, NotResponding, WorkerDied):
                await app.tell("quit")
        finally:
            await app.aclose()

    def _pid(self) -> str:
        return run_program("pgrep", "-x", "-o", self.launch.process).stdout.strip()

    def _port_is_open(self) -> bool:
        try:
            socket.create_connection((HOST, self.port), timeout=2).close()
        except ConnectionRefusedError:
            return False
        except OSError:
            pass
        return True
