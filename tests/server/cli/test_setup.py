import asyncio
import io
import json
import shutil
from pathlib import Path

import pytest

from arc_core.client_files import entry_in
from arc_server.browsers.firefox.profiles import NEEDED, preferences_in
from arc_server.frontends.cli import main
from arc_server.frontends.cli.setup import browser as browser_setup
from arc_server.frontends.cli.setup.clients import mcp_clients
from arc_simulator.chromium import require_chromium
from tests.support.agent import eventually
from tests.support.chromium import start_chromium
from tests.support.extension import reserved_ports

SAMPLES = {each.stem: each for each in (Path(__file__).parents[2] / "client_files").iterdir()}
UNTRIED = ("--browser", "chrome", "--wait", "0")


@pytest.fixture(autouse=True)
def home(environ, tmp_path, monkeypatch):
    """With no browser and no client but those that a test puts there."""
    for name in [*environ]:
        if name.startswith(("XDG_", "CLAUDE_", "CODEX_")) or name.endswith("DISPLAY"):
            del environ[name]
    monkeypatch.setattr(browser_setup, "_application_folders", lambda: [tmp_path / "Applications"])
    with reserved_ports(1) as (port,):
        environ["ARC_MCP_EXTENSION_PORTS"] = str(port)
        yield tmp_path


@pytest.fixture
def setup(environ, capfd, monkeypatch):
    def run(*flags, answers="", **variables):
        before = dict(environ)
        environ.update(variables)
        monkeypatch.setattr("sys.stdin", io.StringIO(answers))
        try:
            return main(["setup", *flags]), "".join(capfd.readouterr())
        finally:
            environ.clear()
            environ.update(before)

    return run


@pytest.fixture
def files():
    found = {client.name: client.file for client in mcp_clients()}
    for name, file in found.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(SAMPLES[name], file)
    return found


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def program(folder, name, script=""):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    return str(folder)


def test_every_client_is_set_up_once_and_put_back_as_it_was(setup, files, home):
    before = contents(home)

    status, said = setup(*UNTRIED, "--yes")

    assert status == 0 and "not tried" in said and "hush" not in said
    for name, file in files.items():
        assert entry_in(name, file.read_text())["args"] == ["--browser", "chrome", "--compact"]
        assert str(file) in said
    assert "bank.example" in files["claude-desktop"].read_text()
    copies = contents(home / "state/setup-copies")
    assert sorted(copies.values()) == sorted(before.values())
    assert not any(path.stat().st_mode & 0o077 for path in copies)

    done = contents(home)
    assert "Nothing needs to be changed" in setup(*UNTRIED, "--yes")[1]
    assert contents(home) == done

    assert setup("--remove", "--yes")[0] == 0
    assert contents(home).items() >= before.items()
    assert {path.name for path in (home / "state").iterdir()} == {"setup.json", "setup-copies"}
    assert "nothing to undo" in setup("--remove")[1]


def test_it_offers_what_is_installed_and_asks_again_after_a_slip(setup, home):
    for name in ("brave-browser", "microsoft-edge", "codex"):
        path = program(home / "bin", name)
    (home / ".cursor").mkdir()

    status, said = setup("--wait", "0", answers="7\n2\n1\nmaybe\n\n", PATH=path)

    assert status == 0 and "1. Edge\n  2. Brave\n" in said and "1. Cursor\n  2. Codex\n" in said
    assert "brave://extensions" in said and not (home / ".codex").exists()
    assert "brave" in entry_in("cursor", (home / ".cursor/mcp.json").read_text())["args"]
    assert "--browser: edge, brave" in setup("--yes", PATH=path)[1]

    setup("--remove", "--host", "cursor", answers="y\n")
    assert not (home / ".cursor/mcp.json").exists() and (home / "state/extension").exists()


@pytest.mark.parametrize("answers", ["\nn\n", ""])
def test_nothing_changes_without_a_yes(setup, files, home, answers):
    before = contents(home)

    assert setup(*UNTRIED, answers=answers)[0] == 1
    assert contents(home) == before


@pytest.mark.parametrize(
    ("content", "cause"), [(b"[a\n", "line 1"), ("a = 1".encode("utf-16"), "UTF-8")]
)
def test_one_file_that_cannot_be_parsed_stops_every_change(setup, files, home, content, cause):
    files["codex"].write_bytes(content)
    before = contents(home)

    status, said = setup(*UNTRIED, "--yes")

    assert status == 1 and str(files["codex"]) in said and cause in said
    assert contents(home) == before


def test_a_read_only_file_stops_every_change(setup, files, home):
    files["vscode"].chmod(0o444)
    before = contents(home)

    assert "read-only" in setup(*UNTRIED, "--yes")[1] and contents(home) == before


def test_a_linked_file_keeps_its_link_its_mode_and_what_was_saved_meanwhile(
    setup, home, monkeypatch
):
    (real := home / "dotfile").write_text("{}")
    real.chmod(0o640)
    (home / ".claude.json").symlink_to(real)
    monkeypatch.setattr("builtins.input", lambda _: real.write_text('{"starts": 2}') and "y")

    setup(*UNTRIED, "--host", "claude-code")

    assert (home / ".claude.json").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert json.loads(real.read_text()).keys() == {"starts", "mcpServers"}


def test_a_record_from_a_later_version_is_left_alone(setup, home):
    (home / "state").mkdir()
    (home / "state/setup.json").write_text('{"version": 2}')

    status, said = setup("--remove", "--yes")

    assert status == 1 and "later version" in said


async def test_loading_the_extension_is_all_that_is_left_to_do(setup, home, environ, site):
    opener = program(home / "bin", "xdg-open", 'echo "$1" > "$HOME/opened"')
    program(home / "bin", "xdg-mime", "echo files.desktop")
    program(home / "bin", "open", 'echo "$1" > "$HOME/opened"')
    flags = ("--browser", "chrome", "--host", "cursor", "--yes")
    desktop = {"PATH": f"{opener}:{environ['PATH']}", "DISPLAY": "none"}
    running = asyncio.create_task(asyncio.to_thread(setup, *flags, "--wait", "90", **desktop))

    async def opened():
        return (home / "opened").exists() and (home / "opened").read_text().strip()

    async with start_chromium(f"--load-extension={await eventually(opened)}") as chromium:
        status, said = await running
        assert status == 0 and "read it and closed it" in said
        assert not [page for page in await chromium.pages() if page["url"].startswith("http")]

        entry = entry_in("cursor", (home / ".cursor/mcp.json").read_text())
        client = await asyncio.create_subprocess_exec(
            *(entry["command"], *entry["args"], "call", "open_url", "observe=page"),
            f"url={site.page('<h1>Orders</h1>')}",
            env=entry["env"] | {"HOME": str(home)},
            stdout=asyncio.subprocess.PIPE,
        )
        assert b"# Orders" in (await client.communicate())[0]


async def test_on_arc_it_names_the_setting_that_is_off_and_succeeds_once_it_is_on(setup, simulator):
    flags = ("--browser", "arc", "--host", "none", "--yes", "--wait", "1")
    simulator.quirks.add("javascript-off-silent")
    status, said = await asyncio.to_thread(setup, *flags, **simulator.environ)
    assert status == 1 and "no test page was read" in said

    simulator.quirks.discard("javascript-off-silent")
    status, said = await asyncio.to_thread(setup, *flags, **simulator.environ)
    assert status == 0 and "read it and closed it" in said


def test_a_separate_profile_is_kept_and_a_guardrail_holds_for_the_test_page(setup, home):
    flags = ("--browser", "chrome", "--separate-profile", "--headless", "--host", "codex", "-y")

    status, said = setup(
        *flags, ARC_MCP_EXECUTABLE=require_chromium(), ARC_MCP_ALLOWED_ORIGINS="work.example"
    )

    assert status == 0 and "so none was read" in said
    entry = entry_in("codex", (home / ".codex/config.toml").read_text())
    assert "launch" in entry["args"] and any(Path(entry["env"]["ARC_MCP_PROFILE_DIR"]).iterdir())


@pytest.fixture
def zen(home):
    (profile := home / ".zen/a b.default").mkdir(parents=True)
    (home / ".zen/profiles.ini").write_text("[Profile0]\nPath=a b.default\n")
    (profile / "prefs.js").write_text('user_pref("browser.link.open_newwindow.restriction", 1);\n')
    return profile


def test_zen_says_its_costs_first_and_leaves_the_profile_alone_by_default(setup, home, zen):
    path = program(home / "bin", "zen")
    flags = ("--host", "cursor", "--wait", "0")
    before = contents(zen)

    assert "say which browser" in setup(*flags, "--yes", PATH=path)[1]
    status, said = setup(*flags, answers="\n\n\n", PATH=path, ARC_MCP_EXECUTABLE="")

    assert status == 0 and said.index("no password") < said.index("Which should agents use")
    assert "launch" in entry_in("cursor", (home / ".cursor/mcp.json").read_text())["args"]
    assert contents(zen) == before


@pytest.mark.parametrize("theirs", [None, b'// Mine\r\nuser_pref("a", "https://a.example/*");'])
def test_every_preference_is_shown_set_once_and_undone(setup, zen, theirs):
    if theirs:
        (zen / "user.js").write_bytes(theirs)
    before = contents(zen)
    flags = ("--browser", "zen", "--wait", "0", "--host", "none", "--yes")

    said = setup(*flags)[1]

    assert all(name in said and preferences_in(zen)[name] == to for name, (to, _) in NEEDED.items())
    assert f"--profile '{zen}' --remote-debugging-port 0" in said
    assert f'"ARC_MCP_PROFILE_DIR": "{zen}"' in said
    assert "Nothing needs to be changed" in setup(*flags)[1]
    assert setup("--remove", "--yes")[0] == 0 and contents(zen) == before


@pytest.mark.parametrize("theirs", ['user_pref("a", 1)', 'user_pref("a", 1); /* old;'])
def test_a_user_js_that_would_swallow_the_preferences_is_refused(setup, zen, theirs):
    (zen / "user.js").write_text(theirs)

    status, said = setup("--browser", "zen", "--wait", "0", "--yes")

    assert status == 1 and "unfinished" in said and (zen / "user.js").read_text() == theirs
