import json
import sys
from importlib.metadata import PathDistribution

import pytest

from arc_server.config import ConfigurationError
from arc_server.frontends.cli import main
from arc_server.installation import own_command, requirement
from tests.arc_data.folders import copy_sample
from tests.support.agent import start_agent


@pytest.fixture
def printed(environ, tmp_path, monkeypatch, capfd):
    copy_sample("typical", tmp_path / "Arc")
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        environ.update(ARC_MCP_ARC_DATA_DIR="Arc", ARC_MCP_TOOLS="local_data", OTHER="secret")
        assert main(["mcp-config", "--host", "cursor", "--browser", "launch", "--headless"]) == 0
    return json.loads(capfd.readouterr().out)["mcpServers"]["arc"]


async def test_the_entry_starts_the_same_server_from_another_folder_with_no_path(printed):
    assert printed["args"] == ["--browser", "launch", "--headless"]
    assert "OTHER" not in printed["env"]

    environ = printed["env"] | {"PATH": ""}
    async with start_agent(environ, command=printed["command"], args=printed["args"]) as agent:
        assert len((await agent.client.list_tools()).tools) == 4
        assert (await agent.call("sidebar_tree"))["totalTabs"] > 0


def test_no_entry_is_printed_for_a_server_that_would_not_start(capfd):
    assert main(["--browser", "netscape", "mcp-config", "--host", "codex"]) == 1

    said = capfd.readouterr()
    assert not said.out and "ARC_MCP_BROWSER" in said.err


def test_from_a_cache_the_entry_goes_through_uvx(tmp_path, environ, monkeypatch):
    (tmp_path / "CACHEDIR.TAG").touch()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "archive-v0/abc"))
    environ.update(PATH=str(tmp_path), UV="")
    with pytest.raises(ConfigurationError, match="running from a cache"):
        own_command()

    environ["UV"] = "/opt/uv"
    assert own_command()[:4] == ["/opt/uv", "tool", "run", "--from"]

    (tmp_path / "uvx").touch(mode=0o755)
    assert own_command()[:2] == [str(tmp_path / "uvx"), "--from"]


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({}, "arc-control-server==1.2"),
        ({"url": "file:///my%20clone", "dir_info": {}}, "file:///my%20clone"),
        ({"url": "https://a.test/r", "vcs_info": {"vcs": "git"}}, "git+https://a.test/r"),
        (
            {
                "url": "https://a.test/r",
                "vcs_info": {"vcs": "git", "requested_revision": "v1"},
                "subdirectory": "s",
            },
            "git+https://a.test/r@v1#subdirectory=s",
        ),
    ],
)
def test_uvx_is_sent_to_where_this_copy_came_from(tmp_path, origin, expected):
    (tmp_path / "METADATA").write_text("Name: arc-control-server\nVersion: 1.2\n")
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))

    assert requirement(PathDistribution(tmp_path)) == expected
