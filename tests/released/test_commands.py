"""The release's commands, flags and variables."""

import re
from contextlib import suppress

import arc_server.cli
import pytest

import arc_simulator.cli
from tests.released.record import released

MAINS = {"arc-control-server": arc_server.cli.main, "simulator": arc_simulator.cli.main}


@pytest.fixture
def words_of_help(capsys, monkeypatch, tmp_path):
    def words(command):
        program, *rest = command.split()
        with suppress(SystemExit):
            MAINS[program]([*rest, "--help"])
        return set(re.findall(r"[\w-]+", capsys.readouterr().out))

    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("COLUMNS", "1000")
    # `call` would leave its own label behind.
    monkeypatch.setenv("ARC_MCP_LABEL", "default")
    return words


@pytest.mark.parametrize("command", released("names")["commands"])
def test_a_command_has_its_flags_and_choices(words_of_help, command):
    assert set(released("names")["commands"][command]) <= words_of_help(command)


def test_the_variables_are_there(words_of_help):
    assert set(released("names")["variables"]) <= words_of_help("arc-control-server")
