import json

import pytest
from hypothesis import given

from arc_core.arc_data.archive import parse_archive
from arc_core.arc_data.errors import ArcDataError
from arc_core.arc_data.words import Words
from tests.arc_data.folders import NOW, READABLE, SAMPLES, answers, arc_time, encode, flat, tab
from tests.arc_data.strategies import damaged

TYPICAL = (SAMPLES / "typical" / "StorableArchiveItems.json").read_bytes()


def archive_of(entries):
    return parse_archive(encode({"version": 1, "items": flat(entries)}))


def titles(archive, query="", reason="any", since=None):
    return [entry.tab.title for entry in archive.search(Words.of(query), reason, since)]


@pytest.mark.parametrize("name", READABLE)
def test_entries_come_newest_first_and_equal_times_by_id(name):
    archive = parse_archive((SAMPLES / name / "StorableArchiveItems.json").read_bytes())

    assert [entry.tab.id for entry in archive.tabs] == answers(name, "expected")["archive"]


def test_manual_covers_everything_that_the_user_did():
    archive = parse_archive(TYPICAL)

    reasons = {entry.reason for entry in archive.search(Words.of(""), "manual", None)}

    assert reasons == {"manual", "clearButton", "clearTabGroup"}
    assert titles(archive, reason="auto") == ["Tide tables", "Old project wiki"]


def test_every_word_must_be_in_the_title_or_the_url():
    archive = parse_archive(TYPICAL)

    assert titles(archive, "  SHOP.example \t chairs ") == ["Desk chairs"]
    assert titles(archive, "chairshttps") == []


@pytest.mark.parametrize("query", ["ÜBER", "u\u0308ber", "strasse"])
def test_case_and_composition_of_letters_do_not_matter(query):
    assert titles(archive_of({"a": {"sidebarItem": tab("Über die Straße")}}), query)


def test_an_entry_with_no_time_comes_last_and_is_in_no_window():
    archive = archive_of(
        {
            "a": {"sidebarItem": tab("Undated")},
            "b": {"sidebarItem": tab("Old"), "archivedAt": arc_time(9)},
            "c": {"sidebarItem": tab("New"), "archivedAt": arc_time(1), "reason": {"auto": {}}},
            "d": None,
        }
    )

    assert titles(archive) == ["New", "Old", "Undated"]
    assert titles(archive, since=NOW - 2 * 86400) == titles(archive, reason="auto") == ["New"]
    assert archive.damaged == 1


def test_forbidden_entries_are_counted_and_cannot_be_searched():
    archive = parse_archive(TYPICAL, may_read=lambda url: "//shop." not in url)

    assert (len(archive.tabs), archive.blocked, titles(archive, "desk")) == (6, 2, [])


@given(damaged(json.loads(TYPICAL)))
def test_any_mutation_gives_an_answer_or_an_error_that_names_the_file(raw):
    try:
        archive = parse_archive(raw)
    except ArcDataError as error:
        assert "StorableArchiveItems.json" in str(error)
    else:
        assert len(titles(archive)) == len(archive.tabs) <= 8
