import json
import shlex
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.hosts import Entry, next_step, render_entry

ENTRY = Entry("/opt/my tools/server", ["--browser", "launch"], {"ARC_MCP_LABEL": "it's"})
SERVER = {"command": ENTRY.command, "args": ENTRY.args, "env": ENTRY.env}


@pytest.mark.parametrize(
    ("host", "document"),
    [
        ("claude-code", {"mcpServers": {"arc": {"type": "stdio", **SERVER}}}),
        ("claude-desktop", {"mcpServers": {"arc": SERVER}}),
        ("cursor", {"mcpServers": {"arc": {"type": "stdio", **SERVER}}}),
        ("vscode", {"servers": {"arc": {"type": "stdio", **SERVER}}}),
    ],
)
def test_each_host_gets_its_own_spelling(host, document):
    assert json.loads(render_entry(host, ENTRY)) == document


@given(st.text())
def test_codex_reads_back_any_text(text):
    entry = Entry(text, [text, text], {"ARC_MCP_LABEL": text})

    server = tomllib.loads(render_entry("codex", entry))["mcp_servers"]["arc"]

    assert Entry(server["command"], server["args"], server["env"]) == entry


def test_claude_code_also_gets_a_command_that_a_shell_reads_as_meant():
    assert shlex.split(next_step("claude-code", ENTRY).splitlines()[-1]) == [
        *("claude", "mcp", "add", "arc", "--scope", "user", "--env", "ARC_MCP_LABEL=it's"),
        *("--", ENTRY.command, "--browser", "launch"),
    ]


@pytest.mark.parametrize(("host", "load"), [("cursor", json.loads), ("codex", tomllib.loads)])
def test_an_entry_with_no_variables_has_no_env(host, load):
    (servers,) = load(render_entry(host, Entry("server", [], {}))).values()

    assert servers["arc"]["command"] == "server" and "env" not in servers["arc"]


def test_a_host_with_no_command_of_its_own_is_told_only_of_its_file():
    assert next_step("codex", ENTRY) == "Add this to ~/.codex/config.toml, then restart the client."
