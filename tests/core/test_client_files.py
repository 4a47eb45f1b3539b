import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core import jsonc
from arc_core.client_files import differences, entry_in, registered, unregistered
from arc_core.hosts import Entry

SAMPLES = sorted((Path(__file__).parents[1] / "client_files").iterdir())
ENTRY = Entry("/opt/é/arc-control-server", ["--browser", "chrome"], {"ARC_MCP_PROFILE": "Work"})
OTHER = Entry("/opt/arc-control-server", ["--browser", "launch"], {})
SHAPES = [
    *((sample.stem, sample.read_text()) for sample in SAMPLES if sample.stem != "claude-desktop"),
    *(("cursor", text) for text in ("", "\n", "// none yet", "{}", "{ // none\n}", '{"a": null}')),
    ("cursor", '{"mcpServers": {"a": {} // last\n}}'),
    ("cursor", '{\n    "mcpServers": {\n    }\n}'),
    *(("codex", text) for text in ("", 'model = "x"', "[mcp_servers]\n", "limit = nan\n")),
    ("codex", 'mcp_servers = { a = { command = "a" } }\n'),
    ("codex", 'mcp_servers.a.command = "a"\nmodel = "x"\n\n[tui]\nx = 1\n'),
    ("codex", '[mcp_servers.a]\ncommand = "a"\n[tui]\nx = 1\n[mcp_servers.b]\ncommand = "b"\n'),
]
SAVED = {
    "as is": lambda text: text,
    "by Notepad": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}


def is_kept(old, new):
    """Whether `new` is `old` with things put in, white space apart."""
    rest = iter(new)
    return all(letter in rest for letter in "".join(old.split()))


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(("host", "text"), SHAPES)
def test_the_entry_goes_in_once_and_comes_out_without_a_trace(host, text, saved):
    text = SAVED[saved](text)

    new = registered(host, text, ENTRY)

    assert entry_in(host, new)["command"] == ENTRY.command
    assert entry_in(host, new)["env"] == ENTRY.env
    assert is_kept(text, new)
    assert "\r\n" not in text or not re.search("[^\r]\n", new)
    assert registered(host, new, ENTRY) == new
    assert unregistered(host, new, text) == text


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.stem)
def test_what_the_user_changed_since_outlasts_the_removal(sample):
    host, text = sample.stem, sample.read_text()
    comment = "# Later\n" if host == "codex" else "// Later\n"

    left = unregistered(host, comment + registered(host, text, ENTRY), text)

    assert "".join(left.split()) == "".join((comment + text).split())


@pytest.mark.parametrize(("host", "text"), SHAPES)
def test_another_browser_drops_only_the_settings_of_the_last(host, text):
    guarded = Entry(ENTRY.command, ENTRY.args, {**ENTRY.env, "ARC_MCP_READ_ONLY": "1"})

    new = registered(host, registered(host, text, guarded), OTHER)

    assert entry_in(host, new)["args"] == OTHER.args
    assert entry_in(host, new)["env"] == {"ARC_MCP_READ_ONLY": "1"}
    assert is_kept(text, left := unregistered(host, new, text)) and entry_in(host, left) is None


def test_an_earlier_entry_keeps_its_other_keys_and_comments_and_shows_no_secret():
    text = """{"servers": {"arc": {
      "command": "arc-control-mcp", // mine
      "env": {"KEY": "hush"}, "disabled": false}}}"""

    new = registered("vscode", text, OTHER)

    assert "// mine" in new and entry_in("vscode", new)["disabled"] is False
    assert differences(entry_in("vscode", text), entry_in("vscode", new)) == [
        '- command: "arc-control-mcp"',
        '+ command: "/opt/arc-control-server"',
        '+ type: "stdio"',
        '+ args: ["--browser", "launch"]',
    ]


def test_an_entry_with_no_variables_has_no_env():
    assert "env" not in registered("cursor", "", OTHER)


def test_a_server_that_took_the_name_since_is_not_removed():
    text = '{"mcpServers": {"arc": {"url": "https://arc.example"}}}'

    assert unregistered("cursor", text, "") == text


@pytest.mark.parametrize(
    ("host", "text", "cause"),
    [
        ("cursor", '{\n/* a\nb */ "a": 1 "b": 2}', "line 3"),
        ("cursor", '{"a": 1} /* never closed', "Extra data"),
        ("cursor", "[]", "JSON object"),
        ("cursor", '{"mcpServers": []}', '"mcpServers"'),
        ("cursor", '{"mcpServers": {"arc": {"env": []}}}', "wrong type"),
        ("cursor", '{"mcpServers": {"arc": {"command": "arcgis"}}}', "another server"),
        ("codex", "a = 1\na = 2\n", "line 2"),
        (
            "codex",
            '[mcp_servers.arc]\ncommand = "arc-control"\nenv.ARC_MCP_STATE_DIR = "/s"',
            "ARC_MCP_STATE_DIR",
        ),
    ],
)
def test_a_file_that_cannot_be_changed_safely_is_refused(host, text, cause):
    with pytest.raises(ValueError, match=cause):
        registered(host, text, ENTRY)


def test_a_removal_that_would_uncover_an_older_entry_is_refused():
    twice = '{"mcpServers": {"arc": {"command": "x"}, "arc": {"command": "arc-control"}}}'

    with pytest.raises(ValueError, match="twice"):
        unregistered("cursor", twice, '{"mcpServers": {}}')


GAPS = st.sampled_from(["", " ", "\n", "\n\t", ' // "a", }\n', "/* , { */"])
VALUES = st.sampled_from([1, "//", '"},', [], [{"a": "/*"}], {"a": {}}])


@given(st.dictionaries(st.sampled_from("abc"), VALUES), st.sampled_from("abcd"), st.data())
def test_a_change_reads_back_and_keeps_every_comment(members, name, data):
    tokens = ["{"]
    for key, value in members.items():
        tokens += [json.dumps(key), ":", json.dumps(value), ","]
    if members and data.draw(st.booleans()):
        tokens.pop()
    gaps = [data.draw(GAPS) for _ in range(len(tokens) + 1)]
    # A comment between a name and its value goes with them.
    gaps = ["" if ":" in tokens[at : at + 2] else gap for at, gap in enumerate(gaps)]
    text = "".join(token + gap for token, gap in zip([*tokens, "}"], gaps, strict=True))
    value = data.draw(VALUES | st.none() if name in members else VALUES)

    new = jsonc.changed(text, [name], value)

    assert jsonc.loads(new) == {k: v for k, v in (members | {name: value}).items() if v is not None}
    assert all(new.count(mark) == text.count(mark) for mark in ('// "a", }', "/* , { */"))
