"""The healer's entry in launchd."""

import os
import plistlib
import sys
import time
from pathlib import Path

from arc_server.healer.programs import HealerFailed, require_program, run_program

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
