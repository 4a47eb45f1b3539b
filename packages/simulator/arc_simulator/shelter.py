"""The folder and the environment in which a command runs under the simulator."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    # The path of a Unix socket is limited to about 100 bytes.
    parent = None if len(os.fsencode(tempfile.gettempdir())) < 70 else "/tmp"
    folder = Path(tempfile.mkdtemp(prefix="arc-sim-", dir=parent))
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sheltered(
    outer: Mapping[str, str], folder: Path, commands: Path, browser: str
) -> dict[str, str]:
    """Nothing in it leads to a real browser or to its data."""
    environ = dict(outer)
    environ["PATH"] = f"{commands}{os.pathsep}{environ.get('PATH', os.defpath)}"
    folders = {"ARC_MCP_STATE_DIR": "state", "ARC_MCP_ARC_DATA_DIR": "arc-data"}
    for variable, name in (folders | {"ARC_MCP_OUTPUT_DIR": "output"}).items():
        if not environ.get(variable):
            (folder / name).mkdir()
            environ[variable] = str(folder / name)
    environ.pop("ARC_MCP_CDP_PORT", None)
    environ.update(ARC_MCP_CDP="0", ARC_MCP_BROWSER=browser)
    return environ
