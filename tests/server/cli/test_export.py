import json
import os
import subprocess

import pytest

from arc_server.frontends.cli import main
from tests.arc_data.folders import contents, copy_sample, encode, item, one_space
from tests.support.agent import SERVER


@pytest.fixture
def arc(tmp_path, monkeypatch):
    monkeypatch.setenv("ARC_MCP_ARC_DATA_DIR", str(tmp_path / "Arc"))
    monkeypatch.chdir(tmp_path)
    return copy_sample("item-kinds", tmp_path / "Arc")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.html"


def test_it_ends_by_saying_what_it_wrote_and_what_it_could_not_carry(arc, out, capfd):
    before = contents(arc)

    assert main(["export", "--format", "html", "--out", "out.html"]) == 0

    said = capfd.readouterr().out
    assert "Wrote 1 space, 5 folders, 18 tabs and 0 top apps to out.html as html." in said
    assert "Not carried: 1 easel: 'Kitchen mood board'\nNot carried: 1 note: 'Packing list'" in said
    assert out.read_text("utf-8").count("<A HREF=") == 18
    assert sorted(path.name for path in out.parent.iterdir()) == ["Arc", "out.html"]
    assert contents(arc) == before


@pytest.mark.parametrize(("name", "start"), [("a.MD", "# Arc"), ("a.json", "{"), ("a", "<!DOC")])
def test_the_name_of_the_file_gives_the_default_format(arc, tmp_path, name, start):
    assert main(["export", "--out", name]) == 0

    assert (tmp_path / name).read_text("utf-8").startswith(start)


def test_a_file_is_replaced_only_when_told_to(arc, out, capfd):
    out.write_text("mine")

    assert main(["export", "--out", str(out)]) == 1
    assert "--force" in capfd.readouterr().err
    assert out.read_text() == "mine"
    assert len(list(out.parent.iterdir())) == 2

    assert main(["export", "--out", str(out), "--force"]) == 0
    assert out.read_text("utf-8").startswith("<!DOCTYPE NETSCAPE")


def test_a_damaged_sidebar_costs_no_earlier_export(arc, out, capfd):
    copy_sample("truncated-sidebar", arc)
    out.write_text("earlier")

    assert main(["export", "--out", str(out), "--force"]) == 1

    assert "StorableSidebar.json cannot be read" in capfd.readouterr().err
    assert out.read_text() == "earlier"


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("Arc/StorableSidebar.json", "inside Arc's folder"),
        ("link/new.html", "inside Arc's folder"),
        (".", "not a regular file"),
        ("nowhere/out.html", "No such file or directory"),
    ],
)
def test_a_place_that_will_not_do_is_refused_even_with_force(arc, tmp_path, capfd, target, cause):
    (tmp_path / "link").symlink_to(arc)
    before = contents(tmp_path)

    assert main(["export", "--out", target, "--force"]) == 1

    assert cause in capfd.readouterr().err
    assert contents(tmp_path) == before


def test_standard_output_holds_only_the_export_in_utf8_whatever_the_console(tmp_path):
    document = one_space({"e": item({"easel": {"title": "東京"}})}, title="Año")
    (tmp_path / "StorableSidebar.json").write_bytes(encode(document))

    done = subprocess.run(
        [SERVER, "export", "--format", "json", "--data-dir", tmp_path],
        env=os.environ | {"PATH": "", "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )

    assert json.loads(done.stdout.decode())["spaces"][0]["title"] == "Año"
    assert b"Not carried: 1 easel" in done.stderr
