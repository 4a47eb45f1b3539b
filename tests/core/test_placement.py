from hypothesis import given
from hypothesis import strategies as st

from arc_core.placement import Frame, Placement, display_of, displays_of, plan

MAIN = (Frame(0, 0, 1512, 982), Frame(0, 70, 1512, 887))
halves = st.integers(-40_000, 40_000).map(lambda n: n / 2)


@st.composite
def screens(draw, origin=None):
    """A whole and a usable frame as Cocoa gives them, with a Dock on any side."""
    x, y = origin or (draw(halves), draw(halves))
    width, height = (draw(st.integers(640, 16_000)) / 2 for _ in range(2))
    left, right, bottom, top = (draw(st.integers(0, 280)) / 2 for _ in range(4))
    usable = Frame(x + left, y + bottom, width - left - right, height - bottom - top)
    return Frame(x, y, width, height), usable


@given(screens(origin=(0, 0)), st.lists(screens(), max_size=5), st.sampled_from(Placement))
def test_a_placed_window_lies_within_its_display(main, others, requested):
    planned = plan(requested, displays_of([main, *others]))

    apart = [screen for screen in others if not screen[0].overlap(main[0])]
    moves = bool(apart) and requested in (Placement.AUTO, Placement.SECOND_DISPLAY)
    assert (planned.frame is not None) == moves
    if moves:
        x, y, width, height = planned.frame
        _, room = max(apart, key=lambda screen: screen[0].width * screen[0].height)
        bottom = main[0].height - y - height
        assert room.x <= x < x + width <= room.x + room.width
        assert room.y <= bottom < bottom + height <= room.y + room.height
        assert all(isinstance(number, int) for number in planned.frame)


def test_a_display_above_the_main_one_has_a_negative_y():
    above = Frame(-200, 982, 2560, 1440)

    main, other = displays_of([MAIN, (above, above)])

    assert main.usable == Frame(0, 25, 1512, 887)
    assert other.frame == Frame(-200, -1440, 2560, 1440)


def test_with_one_display_only_an_explicit_wish_for_a_second_gets_a_note():
    displays = displays_of([MAIN])

    assert plan(Placement.AUTO, displays).note is None
    assert "one display" in plan(Placement.SECOND_DISPLAY, displays).note


def test_a_window_is_on_the_display_that_holds_most_of_it():
    beside = Frame(1512, 0, 1920, 982)
    displays = displays_of([MAIN, (beside, beside)])

    assert display_of(Frame(1400, 100, 800, 600), displays).index == 1
    assert display_of(Frame(9000, 100, 800, 600), displays) is None
