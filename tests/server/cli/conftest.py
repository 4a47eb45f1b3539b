import os

import pytest


@pytest.fixture(autouse=True)
def environ(tmp_path):
    """A command in this process sets variables, and must not see those of whoever runs it."""
    before = dict(os.environ)
    for name in before:
        if name.startswith("ARC_MCP_") and name != "ARC_MCP_EXECUTABLE":
            del os.environ[name]
    os.environ.update(
        HOME=str(tmp_path), ARC_MCP_STATE_DIR=str(tmp_path / "state"), ARC_MCP_CDP="0"
    )
    yield os.environ
    os.environ.clear()
    os.environ.update(before)
