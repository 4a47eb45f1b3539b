import json

import pytest

from arc_server.browsers.page_script import library
from arc_server.frontends.cli import main


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_MCP_STATE_DIR", str(tmp_path))
    return tmp_path


def install(state, *flags):
    assert main(["extension", "install", *flags]) == 0
    return (state / "extension-token").read_text().strip()


def test_it_unpacks_the_extension_and_prints_the_steps_and_the_token(state, capsys, monkeypatch):
    monkeypatch.setenv("ARC_MCP_EXTENSION_PORTS", "20000-20002, 30000")

    token = install(state)

    printed = capsys.readouterr().out
    assert token in printed and str(state / "extension") in printed and "Load unpacked" in printed
    assert (state / "extension-token").stat().st_mode & 0o777 == 0o600
    source = (state / "extension/bundle.js").read_text()
    bundle = json.loads(source[source.index("{") : source.rindex(";")])
    assert bundle["ports"] == [20000, 20001, 20002, 30000]
    assert any(library().modules in text for text in bundle["sources"])
    assert not any(token.encode() in file.read_bytes() for file in (state / "extension").iterdir())


def test_an_update_keeps_the_token_unless_asked_or_others_could_read_it(state):
    first = install(state)
    assert install(state) == first

    second = install(state, "--new-token")
    (state / "extension-token").chmod(0o640)
    assert len({first, second, install(state)}) == 3


def test_a_folder_that_holds_other_files_is_left_alone(state, capsys):
    (state / "manifest.json").write_text("{}")

    assert main(["extension", "install", "--dir", str(state)]) == 1
    assert "holds other files" in capsys.readouterr().err
    assert [file.name for file in state.iterdir()] == ["manifest.json"]


@pytest.mark.parametrize("ports", ["80", "9000-8000", "2000-60000", "70000", "many", "2000,"])
def test_ports_that_make_no_sense_name_the_variable(state, capsys, monkeypatch, ports):
    monkeypatch.setenv("ARC_MCP_EXTENSION_PORTS", ports)

    assert main(["extension", "install"]) == 1
    assert "ARC_MCP_EXTENSION_PORTS" in capsys.readouterr().err


def test_the_extension_hears_no_other_and_says_so_by_no_key_that_the_browser_warns_of(state):
    install(state)

    assert "externally_connectable" not in (state / "extension/manifest.json").read_text()
    assert not any("External" in file.read_text() for file in (state / "extension").glob("*.js"))
