import os
import shutil
import sqlite3
import tempfile
from contextlib import closing

import pytest

from arc_core.arc_data.errors import ArcDataError, DataMissing, DataUnreadable
from arc_core.arc_data.history import HistoryQuery
from arc_core.arc_data.words import Words
from arc_server.arc_files.history import find_pages
from tests.arc_data.folders import NOW, contents, copy_sample, write_history


@pytest.fixture(autouse=True)
def no_copy_is_left_behind(tmp_path, monkeypatch):
    private = tmp_path / "private"
    private.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(private))
    yield
    assert list(private.iterdir()) == []


@pytest.fixture
def arc(tmp_path):
    return tmp_path / "Arc ?#%"


def search(arc, words="", since=3650, until=None, limit=25, profile="Default", **options):
    end = None if until is None else NOW - until * 86400
    query = HistoryQuery(profile, Words.of(words), NOW - since * 86400, end, limit)
    return find_pages(arc, query, **options)


def titles(found):
    return [page.title for page in found.pages]


def alter(history, script):
    with closing(sqlite3.connect(history)) as database:
        database.executescript(script)


def test_a_page_is_one_row_with_its_visits_in_the_window(arc):
    write_history(arc, [("a:", "A", [1, 3, 4, 40]), ("b:", "B", [2.5]), ("c:", "C", [1])])

    b, a = search(arc, since=30, until=2).pages

    assert (b.title, a.title, a.visit_count, a.visits_in_window) == ("B", "A", 4, 2)
    assert a.last_visited_at == NOW - 3 * 86400


def test_the_copy_has_no_name_while_it_is_searched_so_a_kill_leaves_nothing(arc, tmp_path):
    write_history(arc, [("a:", "A", [1])])

    found = search(arc, may_read=lambda url: not any((tmp_path / "private").iterdir()))

    assert titles(found) == ["A"]


@pytest.mark.parametrize("limit", [1, 3, 4, 30])
def test_recent_visits_and_the_whole_history_give_one_answer(arc, limit):
    write_history(
        arc, [(f"a:{n}", f"{'Odd' if n % 2 else 'Even'} {n}", [n + 1]) for n in range(99)]
    )

    found = search(arc, "even", limit=limit)

    assert titles(found) == [f"Even {2 * n}" for n in range(limit)] and found.truncated


def test_the_cut_is_reported_only_when_there_is_more(arc):
    write_history(arc, [("a:", "A", [1, 2]), ("b:", "B", [3])])

    assert (titles(search(arc, limit=1)), search(arc, limit=1).truncated) == (["A"], True)
    assert not search(arc, limit=2).truncated


@pytest.mark.parametrize("unvisited", [0, 100], ids=["page by page", "visit by visit"])
def test_words_are_literal_and_folded_whichever_way_the_search_runs(arc, unvisited):
    names = ["Straße", "STRASSE", "a_b", "axb", "c\\d", "it's", "U\u0308ber", "nul\0after"]
    pages = [(f"x:{n}", name, [n]) for n, name in enumerate(names)] + [("x:AÑO", None, [9])]
    write_history(arc, pages + [("x:", "STRASSE", [])] * unvisited)

    for words, found in [
        ("strasse", names[:2]),
        ("ß x:1", ["STRASSE"]),
        ("a_b", ["a_b"]),
        ("\\", ["c\\d"]),
        ("'", ["it's"]),
        ("über", ["U\u0308ber"]),
        ("after", ["nul\0after"]),
        ("año", [None]),
        ("%", []),
        ("\ud83d", []),
        ("x" * 60_000, []),
    ]:
        assert titles(search(arc, words)) == found


def test_subframes_hidden_pages_and_redirect_hops_are_not_pages(arc):
    history = write_history(arc, [(f"x:{n}", str(n), [1]) for n in range(5)])
    alter(
        history,
        "UPDATE visits SET transition = 0x30000003 WHERE url = 0;"
        "UPDATE visits SET transition = 0x30000004 WHERE url = 1;"
        "UPDATE visits SET transition = 0x10000000 WHERE url = 2;"
        "UPDATE urls SET hidden = 1 WHERE id = 3;",
    )

    assert titles(search(arc)) == ["4"]


def test_a_title_that_is_not_utf8_does_not_stop_the_search(arc):
    alter(
        write_history(arc, [("a:", "", [1])]), "UPDATE urls SET title = CAST(x'636166e9' AS TEXT)"
    )

    assert titles(search(arc, "caf")) == ["caf\ufffd"]


def test_forbidden_pages_take_no_room_and_their_count_does_not_follow_the_words(arc):
    write_history(arc, [("bank:", "Loan", [1, 2]), ("bank:old", "Old", [99]), ("a:", "A", [3])])
    options = {"since": 30, "limit": 1, "may_read": lambda url: not url.startswith("bank:")}

    found = search(arc, **options)

    assert (titles(found), found.truncated, found.blocked) == (["A"], False, 1)
    assert search(arc, "loan", **options) == search(arc, "no such word", **options)


def test_history_is_read_while_arc_holds_its_lock_and_is_left_as_it_was(arc):
    history = write_history(arc, [("a:", "Committed", [1])])
    with closing(sqlite3.connect(history, isolation_level=None)) as running:
        running.executescript("BEGIN EXCLUSIVE; UPDATE urls SET title = 'Pending'")
        before = contents(arc)

        assert titles(search(arc)) == ["Committed"]
        assert contents(arc) == before


@pytest.mark.parametrize(("commits", "title"), [(1, "A+"), (99, None)])
def test_a_file_that_changes_during_the_copy_is_copied_again(arc, monkeypatch, commits, title):
    history = write_history(arc, [("a:", "A", [1])])
    copy, pending = shutil.copyfile, list(range(commits))

    def copy_then_commit(source, target):
        copy(source, target)
        if pending:
            alter(history, "UPDATE urls SET title = title || '+'")
            os.utime(history, (0, pending.pop()))

    monkeypatch.setattr(shutil, "copyfile", copy_then_commit)

    if title:
        assert titles(search(arc)) == [title]
    else:
        with pytest.raises(DataUnreadable, match="changed each time"):
            search(arc)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: alter(path, "ALTER TABLE urls DROP title"), '"urls" has no column title'),
        (lambda path: alter(path, "ALTER TABLE visits DROP transition"), "no column transition"),
        (lambda path: alter(path, "DROP TABLE visits"), 'no table "visits"'),
        (lambda path: path.write_bytes(b""), 'no table "urls"'),
        (lambda path: path.write_bytes(b"plain text " * 99), "not a database"),
        (lambda path: os.truncate(path, 8192), "cut off"),
        (lambda path: os.truncate(path, path.stat().st_size - 10), "cut off"),
    ],
)
def test_a_damaged_database_is_named_with_the_cause(arc, damage, cause):
    history = write_history(arc, [("a:", "A", [1])])
    damage(history)

    with pytest.raises(ArcDataError, match=cause) as raised:
        search(arc)

    assert str(history) in str(raised.value)


def test_a_search_stops_when_told_to(arc):
    write_history(arc, [("a:", "A", [1] * 30_000)])

    with pytest.raises(DataUnreadable, match="took too long"):
        search(arc, should_stop=lambda: True)


@pytest.mark.parametrize("profile", ["..", "../Outside", "Default/../../Outside", "Link", "File"])
def test_a_profile_cannot_leave_user_data(arc, profile):
    write_history(arc, [])
    outside = write_history(arc, [("a:", "Outside", [1])], "../Outside")
    shutil.copy(outside, arc)
    (arc / "User Data/Link").symlink_to(outside.parent)
    (arc / "User Data/File").mkdir()
    (arc / "User Data/File/History").symlink_to(outside)

    with pytest.raises(DataMissing, match=r'Pass one of these as profile: "Default"\.$'):
        search(arc, profile=profile)


def test_a_profile_answers_to_the_name_that_arc_shows(arc):
    found = search(copy_sample("profiles", arc), profile="clients")

    assert titles(found) == ["Contract draft", "Invoices"]
    assert [each.folder for each in found.other_profiles] == ["Default", "Profile 6"]


def test_twin_profile_names_are_refused_with_both_folders(arc):
    state = copy_sample("profiles", arc) / "User Data/Local State"
    state.write_text(state.read_text().replace("Clients", "Study"))

    with pytest.raises(DataMissing, match=r'Several.*"Profile 1".*"Profile 6"'):
        search(arc, profile="Study")


def test_a_folder_with_no_history_says_so(arc):
    with pytest.raises(DataMissing, match="no History file"):
        search(copy_sample("windows", arc))
