"""An opt-in LaunchAgent that gives the browser back the DevTools flag that updates drop."""

import os
import plistlib
import socket
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arc_core.healing import Circumstances, elapsed_seconds, reason_to_wait
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.errors import NotResponding, NotRunning, WorkerDied
from arc_server.browsers.apple.launch import Launch
from arc_server.browsers.apple.pool import WorkerPool
from arc_server.browsers.cdp.discovery import HOST
from arc_server.clock import Clock
from arc_server.sharing.files import read_json, write_json
from arc_server.sharing.idle_gate import IdleUnreadable, idle_by_ioreg

_SECONDS = 15


class HealerFailed(Exception):
    """The message names the cause and the remedy."""


def run_program(*command: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=_SECONDS
        )
    except FileNotFoundError:
        raise HealerFailed(f"There is no {command[0]} on PATH. The healer needs macOS.") from None
    except subprocess.TimeoutExpired:
        raise HealerFailed(f"{command[0]} did not answer in {_SECONDS} s. Try again.") from None


def require_program(*command: str) -> None:
    done = run_program(*command)
    if done.returncode:
        raise HealerFailed(
            f"`{' '.join(command)}` failed: {done.stderr.strip() or done.returncode}"
        )


QUITS_SECONDS = 20.0

_OPENS_SECONDS = 20.0


@dataclass(frozen=True)
class Healer:
    """One round: look, and restart the browser only if that costs the user nothing."""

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


LABEL = "arc-control-server.healer"
EVERY_SECONDS = 30

_CARRIED = ("ARC_MCP_APP", "ARC_MCP_BROWSER", "ARC_MCP_CDP_PORT")
_UNLOADING_CHECKS = 25


def plist_path() -> Path:
    return Path.home() / "Library/LaunchAgents" / f"{LABEL}.plist"


def log_path(state_dir: Path) -> Path:
    return state_dir / "healer.log"


def install(state_dir: Path) -> None:
    """Replaces an earlier one, whose paths or port may be out of date."""
    variables = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    agent = {
        "Label": LABEL,
        "ProgramArguments": [sys.executable, "-m", "arc_server", "healer", "run"],
        "EnvironmentVariables": variables | {"ARC_MCP_STATE_DIR": str(state_dir)},
        "StartInterval": EVERY_SECONDS,
        "RunAtLoad": True,
        "StandardErrorPath": str(log_path(state_dir)),
    }
    _unload()
    path = plist_path()
    state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(plistlib.dumps(agent))
    # launchd refuses a file that others may write to.
    path.chmod(0o644)
    try:
        require_program("launchctl", "bootstrap", _domain(), str(path))
    except HealerFailed:
        # Left there, it would start at the next login after all.
        path.unlink()
        raise


def uninstall() -> bool:
    """Whether there was anything to remove."""
    loaded, written = _unload(), plist_path().exists()
    plist_path().unlink(missing_ok=True)
    return loaded or written


def _unload() -> bool:
    if not _loaded():
        return False
    run_program("launchctl", "bootout", f"{_domain()}/{LABEL}")
    # bootout may return before a running job has ended.
    for _ in range(_UNLOADING_CHECKS):
        if not _loaded():
            return True
        time.sleep(0.2)
    raise HealerFailed(f"launchd still has {LABEL}. Try again in a minute.")


def _loaded() -> bool:
    return run_program("launchctl", "print", f"{_domain()}/{LABEL}").returncode == 0


def _domain() -> str:
    if sys.platform == "win32":
        raise HealerFailed("The healer needs macOS.")
    return f"gui/{os.getuid()}"
