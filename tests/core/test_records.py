from hypothesis import given
from hypothesis import strategies as st

from arc_core.paging import Pager, View
from arc_core.records import Collector, Row, fitting, instant


def row(text, y, node, **more):
    return Row({"text": text}, text, node, y=y, h=10, **more)


def collected(*views, **how):
    collector = Collector(**how)
    for top, rows in views:
        collector.take(rows, top)
    return "".join(each.record["text"] for each in collector.rows)


def column(texts, y=0, node=0):
    return [row(text, y + 10 * i, node + i) for i, text in enumerate(texts)]


@given(st.text("ab", max_size=60), st.integers(2, 9), st.data())
def test_a_recycled_list_gives_each_row_once_however_alike_they_read(texts, pool, data):
    first, views = 0, []
    while first < len(texts):
        shown = list(enumerate(texts))[first : first + pool]
        views.append((10 * first, [row(text, 10 * i, i % pool) for i, text in shown]))
        first += data.draw(st.integers(1, pool - 1))

    assert collected(*views) == texts


def test_rows_are_known_after_those_above_them_have_gone():
    assert collected((0, column("abcc")), (0, column("bccd", node=1))) == "abccd"


def test_rows_are_known_after_one_has_come_between_them():
    assert collected((0, column("abcd")), (0, column("abxcd", node=9))) == "abcdx"


def test_a_row_that_changes_where_it_stands_is_updated():
    assert collected((0, column("a?c")), (0, column("abcd", node=9))) == "abcd"


def test_rows_far_apart_that_read_the_same_are_two():
    assert collected((0, [row("a", 0, 1)]), (500, [row("a", 520, 2)])) == "aa"


def test_an_item_that_a_feed_serves_again_is_dropped():
    served = [row("a", 0, 1, key="7"), row("b", 10, 2, key="8"), row("a", 20, 3, key="7")]

    assert collected((0, served)) == "ab"


def test_a_feed_ends_at_a_run_of_old_rows_and_not_at_a_pinned_one():
    years = {"p": 2001, "a": 2025, "b": 2024, "x": 2023, "y": 2022, "z": 2021, "c": 2025}
    feed = [row(text, year, year, time=f"{year}-06-01T10:00Z") for text, year in years.items()]

    assert collected((0, feed), since=instant("2024-01-01")) == "ab"


def test_one_row_always_fits():
    assert [fitting(column("abc"), room) for room in (1, 26, 99)] == [1, 2, 3]


def ending(*views):
    pager = Pager()
    pager.begin(0)
    return [pager.next(view, 0, news=False) for view in views][-1]


def test_silence_in_a_hidden_tab_is_the_end_only_of_a_list_that_scrolling_drives():
    top, bottom = View(hidden=True, height=100), {"hidden": True, "at_bottom": True}

    assert ending(top, View(**bottom)) == "stalled"
    assert ending(top, View(**bottom, drew=True)) == "end"
    assert ending(top, View(**bottom, drew=True, sentinel=True)) == "stalled"
    assert ending(View(**bottom, complete=True)) == "end"


def test_room_that_is_kept_for_rows_is_never_scrolled_past():
    assert ending(View(hidden=False, height=100, gap=(10, 900), last_row=10)) == "stalled"
    assert ending(View(hidden=False, height=100, gap=(10, 900), last_row=950)) == 885
    assert ending(View(hidden=True, height=100, gap=(10, 900), last_row=10, scripted=False)) == 85


def test_a_long_footer_is_left_to_bring_the_last_row_into_view():
    assert ending(View(hidden=False, height=100, at_bottom=True, last_row=-300)) == -350


def test_a_text_that_is_no_date_has_no_instant():
    assert instant("last week") is None and instant(None) is None


def test_cells_are_put_in_the_order_of_their_columns():
    row = Row({"cells": {"2024": "7", "Name": "Fig"}}, "mark", 0, columns=["Name", "2024"])

    assert list(row.record["cells"]) == ["Name", "2024"]
