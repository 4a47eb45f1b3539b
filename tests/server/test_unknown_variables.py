"""A misspelt guard must not be off in silence."""

import pytest

from arc_server.config import unknown_variables
from arc_server.frontends.cli import main
from tests.support.agent import start_agent

SAID = "ARC_MCP_READONLY is not a setting and has no effect. The nearest is ARC_MCP_READ_ONLY."


@pytest.fixture
def environ(tmp_path):
    own = {"HOME": str(tmp_path), "PATH": str(tmp_path), "ARC_MCP_STATE_DIR": str(tmp_path)}
    return own | {"ARC_MCP_CDP": "0", "ARC_MCP_READONLY": "hush"}


async def test_the_server_names_it_on_stderr_and_in_its_status(environ, tmp_path):
    with (tmp_path / "log").open("w") as log:
        async with start_agent(environ, stderr=log) as agent:
            status = await agent.call("arc_status")

    assert status["configWarnings"] == [SAID] and not status["guardrails"]["readOnly"]
    assert (tmp_path / "log").read_text() == f"arc-control-server: {SAID}\n"


def test_doctor_names_it_even_beside_a_bad_value(environ, monkeypatch, capsys):
    for name, value in (environ | {"ARC_MCP_BLOCK_READS": "maybe"}).items():
        monkeypatch.setenv(name, value)

    main(["doctor"])

    report = capsys.readouterr().out
    assert SAID in report and "hush" not in report


@pytest.mark.parametrize(
    ("variable", "nearest"),
    [
        ("ARC_MCP_ALLOW_ORIGINS", "ALLOWED_ORIGINS"),
        ("ARC_MCP_BLOCKED_ORIGIN", "BLOCKED_ORIGINS"),
        ("arc_mcp_protect_secret", "PROTECT_SECRETS"),
        ("ARC_MCP_AUDIT", "AUDIT_LOG"),
    ],
)
def test_the_nearest_real_one_is_given(monkeypatch, variable, nearest):
    monkeypatch.setenv(variable, "1")

    (said,) = unknown_variables()

    assert said.startswith(variable) and said.endswith(f"ARC_MCP_{nearest}.")


def test_a_real_one_is_passed_over_in_either_letter_case(monkeypatch):
    monkeypatch.setenv("ARC_MCP_READ_ONLY", "1")
    monkeypatch.setenv("arc_mcp_label", "mine")

    assert unknown_variables() == []
