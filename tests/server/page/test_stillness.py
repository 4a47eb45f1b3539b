import pytest

from arc_server.page.ops import Activity
from arc_server.page.presence import Stillness


def look(mark):
    """A letter is a page's text, a capital the same while busy, and a dash a page load."""
    busy = "a spinner" if mark.isupper() else None
    return None if mark == "-" else Activity(digest=mark.lower(), undrawn=False, busy=busy)


@pytest.mark.parametrize(
    ("looks", "pending"),
    [
        *[("aaaaa", "no_change"), ("abbb", None), ("abb", "changing"), ("abbccd", "changing")],
        *[("aBBBB", "busy"), ("aBBbb", "changing"), ("Aaaa", None), ("a--", "busy")],
        *[("-aaa", None), ("abbBbb", "changing")],
    ],
)
def test_content_must_change_and_then_rest_for_two_looks(looks, pending):
    stillness = Stillness(200)

    *earlier, last = [stillness.saw(look(mark), 100 * n) for n, mark in enumerate(looks)]

    assert (stillness.pending, last, any(earlier)) == (pending, pending is None, False)
