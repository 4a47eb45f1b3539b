import subprocess
import sys

import pytest

from arc_server.deferred import import_past
from tests.support.agent import SERVER


@pytest.fixture
def package(tmp_path, monkeypatch):
    def write(**modules):
        (tmp_path / "parcel").mkdir()
        for name, source in modules.items():
            (tmp_path / "parcel" / f"{name}.py").write_text(source)
        monkeypatch.syspath_prepend(tmp_path)

    yield write
    for name in [name for name in sys.modules if name.startswith("parcel")]:
        del sys.modules[name]


def test_a_package_runs_only_when_it_is_asked_for_a_name(package):
    package(__init__="from parcel.heavy import TONS", heavy="TONS = 2", light="GRAMS = 1")

    assert import_past(("parcel",), "parcel.light").GRAMS == 1
    assert "parcel.heavy" not in sys.modules
    assert sys.modules["parcel"].TONS == 2
    assert not hasattr(sys.modules["parcel"], "OUNCES")


def test_modules_that_need_their_packages_order_get_it(package):
    package(
        __init__="import parcel.first",
        first="ONE = 1\nimport parcel.second\nTHREE = parcel.second.TWO + 1",
        second="from parcel.first import ONE\nTWO = ONE + 1",
    )

    assert import_past(("parcel",), "parcel.second").TWO == 2
    assert sys.modules["parcel.first"].THREE == 3


def test_the_server_starts_without_the_sdks_client(tmp_path):
    environ = {"PYTHONPROFILEIMPORTTIME": "1", "ARC_MCP_STATE_DIR": str(tmp_path)}

    started = subprocess.run([SERVER], env=environ, input="", capture_output=True, text=True)

    imported = {line.rpartition("|")[2].strip() for line in started.stderr.splitlines()}
    assert started.returncode == 0
    assert "mcp.server.stdio" in imported
    assert not imported & {"mcp.client.client", "mcp.server.mcpserver.server"}
