"""This installation: its version, and the command that starts it from any folder and PATH."""

import json
import os
import shlex
import shutil
import sys
import sysconfig
from importlib.metadata import Distribution, distribution
from pathlib import Path

from arc_server.environment import ConfigurationError

PROGRAM = "arc-control-server"


def installed_version() -> str:
    return distribution(PROGRAM).version


def typed(words: str = "") -> str:
    """What the user types to run one of our commands. After `uvx`, the bare name is not found."""
    try:
        command = own_command()
    except ConfigurationError:
        command = [sys.executable, "-m", "arc_server"]
    found = shutil.which(PROGRAM)
    # An empty PATH is not that of the user's shell, and so says nothing about it.
    on_path = Path(found).samefile(command[0]) if found else not os.environ.get("PATH")
    if len(command) == 1 and on_path:
        command = [PROGRAM]
    return f"{shlex.join(command)} {words}".rstrip()


def own_command() -> list[str]:
    """Raises `ConfigurationError`."""
    # uvx and `pipx run` keep their environments in a cache, which may be emptied at any time.
    if any((folder / "CACHEDIR.TAG").exists() for folder in Path(sys.prefix).parents):
        return [*_uvx(), "--from", requirement(distribution(PROGRAM)), PROGRAM]
    # Links are not followed: the one that the user ran outlives an upgrade.
    for folder in (Path(sys.argv[0]).absolute().parent, sysconfig.get_path("scripts")):
        if program := shutil.which(PROGRAM, path=folder):
            return [str(Path(program).absolute())]
    raise ConfigurationError(f"{PROGRAM} is not installed as a program. Install it with pip or uv.")


def requirement(installed: Distribution) -> str:
    """Where it came from. The bare name could fetch someone else's package from an index."""
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if not origin:
        return f"{PROGRAM}=={installed.version}"
    url: str = origin["url"]
    if control := origin.get("vcs_info"):
        revision = control.get("requested_revision")
        url = f"{control['vcs']}+{url}" + (f"@{revision}" if revision else "")
    return url + (f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else "")


def _uvx() -> list[str]:
    # PATH first: UV may name a folder that holds one version only, as Homebrew's do.
    if uvx := shutil.which("uvx"):
        return [str(Path(uvx).absolute())]
    if uv := os.environ.get("UV"):
        return [uv, "tool", "run"]
    raise ConfigurationError(
        f"{PROGRAM} is running from a cache, which may be emptied. Install it, or run it with uvx."
    )
