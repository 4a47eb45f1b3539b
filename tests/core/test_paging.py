import pytest

from arc_core.paging import Pager, View


def moves(view, *times):
    pager = Pager()
    pager.begin(patience=1)
    return [pager.next(view, now, news=False) for now in times]


def test_a_list_that_is_not_there_is_waited_for_and_then_given_up():
    assert moves(View(hidden=False, found=False), 0, 0.9, 1) == [0, 0, "stalled"]


def test_a_narrow_gap_between_rows_is_a_margin_and_is_soon_passed():
    view = View(hidden=False, height=100, gap=(10, 60), last_row=500)

    assert moves(view, 0, 0.3) == [0, 50]


def test_a_narrow_gap_after_the_last_row_gets_the_whole_patience_once():
    view = View(hidden=False, height=100, gap=(10, 60), last_row=5)

    assert moves(view, 0, 0.9, 1, 2, 2.5) == [0, 0, 50, 0, 50]


def test_new_rows_start_the_wait_again():
    pager, view = Pager(), View(hidden=False, at_bottom=True)
    pager.begin(patience=1)

    looks = [(0, False), (0.75, True), (1.5, False), (1.75, False)]

    assert [pager.next(view, now, news=news) for now, news in looks] == [0, 0, 0, "end"]


@pytest.mark.parametrize("sign", [{"complete": True}, {"scripted": False}])
def test_a_list_that_cannot_grow_ends_at_once(sign):
    assert moves(View(hidden=True, at_bottom=True, **sign), 0) == ["end"]


@pytest.mark.parametrize("sign", [{"complete": False}, {"busy": True}])
def test_a_list_that_promises_more_and_brings_none_has_stalled(sign):
    assert moves(View(hidden=False, at_bottom=True, **sign), 0, 3) == [0, "stalled"]
