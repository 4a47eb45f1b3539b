from importlib.metadata import version

import pytest

from arc_server.frontends.cli import main


@pytest.mark.parametrize("flag", ["--version", "-v"])
def test_the_version_is_printed(capsys, flag):
    assert main([flag]) == 0
    assert version("arc-control-server") in capsys.readouterr().out


def test_help_lists_the_commands_and_the_variables(capsys):
    assert main(["--help"]) == 0
    text = capsys.readouterr().out

    assert "--version" in text and "ARC_MCP_APP" in text


def test_a_bad_setting_stops_start_up_and_is_named(capsys, monkeypatch):
    monkeypatch.setenv("ARC_MCP_BROWSER", "netscape")

    assert main([]) == 1
    assert "ARC_MCP_BROWSER: 'netscape' is not one of arc" in capsys.readouterr().err
