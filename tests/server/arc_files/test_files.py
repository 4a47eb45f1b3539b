import os

import pytest

from arc_core.arc_data.errors import DataDamaged, DataMissing, DataUnreadable
from arc_server.arc_files.files import ArcFiles, find_folder
from tests.arc_data.folders import SAMPLES, copy_sample, encode, one_space

SIDEBAR = "StorableSidebar.json"


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    return tmp_path


def on_windows(home, suffix):
    return home / f"Local/Packages/TheBrowserCompany.Arc_{suffix}/LocalCache/Local/Arc"


def test_the_folder_is_found_where_macos_keeps_it(home):
    folder = copy_sample("typical", home / "Library/Application Support/Arc")

    assert find_folder(None, {}) == folder


def test_of_several_windows_packages_the_one_saved_last_is_taken(home):
    on_windows(home, "empty").mkdir(parents=True)
    current = copy_sample("windows", on_windows(home, "new"))
    os.utime(copy_sample("windows", on_windows(home, "earlier")) / SIDEBAR, (1, 1))

    assert find_folder(None, {"LOCALAPPDATA": str(home / "Local")}) == current


def test_a_tilde_in_the_configured_folder_is_expanded(home):
    folder = copy_sample("typical", home / "Arc copy")

    assert find_folder("~/Arc copy") == folder


@pytest.mark.parametrize("configured", [None, "~/nowhere", "~no-such-user/Arc"])
def test_a_folder_that_is_not_there_is_answered_with_the_variable_to_set(home, configured):
    with pytest.raises(DataMissing, match="ARC_MCP_ARC_DATA_DIR"):
        find_folder(configured, {})


def test_a_file_is_parsed_again_only_when_it_has_changed(tmp_path):
    path, files = tmp_path / SIDEBAR, ArcFiles(tmp_path)
    path.write_bytes(encode(one_space({}, title="One")))
    first = files.sidebar()
    assert files.sidebar() is first

    # As Arc saves: a new file takes the place of the old. Size and mtime are made to agree.
    (tmp_path / "new").write_bytes(encode(one_space({}, title="Two")))
    os.utime(tmp_path / "new", ns=(0, path.stat().st_mtime_ns))
    (tmp_path / "new").replace(path)

    assert files.sidebar().content.spaces[0].title == "Two"


def test_a_file_caught_half_saved_is_read_once_more(tmp_path):
    (tmp_path / SIDEBAR).write_bytes(b'{"version": 1, "side')

    files = ArcFiles(tmp_path, pause=lambda _: copy_sample("typical", tmp_path))

    assert len(files.sidebar().content.spaces) == 2


def test_neither_the_last_answer_nor_a_backup_stands_in_for_a_damaged_file(tmp_path):
    files = ArcFiles(copy_sample("typical", tmp_path), pause=lambda _: None)
    files.sidebar()
    copy_sample("truncated-sidebar", tmp_path)

    with pytest.raises(DataDamaged, match=r"cut off.* with StorableSidebar\.2026-09-30-08"):
        files.sidebar()


def test_a_missing_archive_is_explained(tmp_path):
    with pytest.raises(DataMissing, match=r"StorableArchiveItems\.json.*once a tab has been"):
        ArcFiles(tmp_path).archive()


def test_a_file_over_200_mb_is_refused(tmp_path):
    with (tmp_path / SIDEBAR).open("wb") as file:
        file.truncate(200_000_001)

    with pytest.raises(DataUnreadable, match=r"StorableSidebar\.json is too large.*200 MB"):
        ArcFiles(tmp_path).sidebar()


def test_a_pipe_in_place_of_the_file_is_not_waited_on(tmp_path):
    os.mkfifo(tmp_path / SIDEBAR)

    with pytest.raises(DataUnreadable, match="not a regular file"):
        ArcFiles(tmp_path).sidebar()


def test_a_refusal_by_the_system_names_the_file_and_the_remedy(monkeypatch):
    def refuse(path):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr("pathlib.Path.read_bytes", refuse)

    with pytest.raises(DataUnreadable, match=r"Sidebar\.json.*not permitted.*Give this program"):
        ArcFiles(SAMPLES / "typical").sidebar()
