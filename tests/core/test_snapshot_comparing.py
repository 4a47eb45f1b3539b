"""What a diff compares when lines are cut, or a reading stops early."""

import pytest

from arc_core.snapshot import Line, Node, line
from arc_core.snapshot_parts import Changes, for_comparing, shared_part


def compared(*nodes):
    return for_comparing([line(node) for node in nodes], [[node] for node in nodes])


def test_a_change_in_what_a_line_cuts_off_is_a_change_that_shows_no_more_than_the_line():
    before, after = (Node(0, "leaf " * 50 + end) for end in "ab")

    changes = Changes.between(compared(Node(0, "Same"), before), compared(Node(0, "Same"), after))

    assert (changes.added, changes.removed) == ([line(after)], [line(before)])


@pytest.mark.parametrize(
    ("refs", "whole", "lengths"),
    [((1, 2, 3), True, (2, 3)), ((1, 2, 3), False, (1, 1)), ((7, 8, 9), False, (2, 3))],
)
def test_a_reading_that_stopped_is_compared_as_far_as_the_last_shared_ref(refs, whole, lengths):
    before, after = ([Line("x", ref) for ref in side] for side in ((1, 2), refs))

    assert tuple(map(len, shared_part(before, after, whole, True))) == lengths


def test_a_line_keeps_a_guess_and_a_kind_apart_from_the_name():
    details = {"hint": "bin", "text": "Go", "type": "file", "accept": "image/*"}

    assert line(Node(0, "", "button", 1, details)).text == (
        '- button [ref=e1] hint="bin" (guess) text="Go" type=file accept="image/*"'
    )
