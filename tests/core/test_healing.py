import pytest

from arc_core.healing import Circumstances, elapsed_seconds, reason_to_wait


@pytest.mark.parametrize(
    ("etime", "seconds"),
    [("  00:09\n", 9), ("02:59", 179), ("01:00:08", 3608), ("02-00:00:01", 172801), ("", None)],
)
def test_every_form_of_elapsed_time_is_read(etime, seconds):
    assert elapsed_seconds(etime) == seconds


@pytest.mark.parametrize(
    ("age", "idle", "since", "reason"),
    [
        (180, 5, None, "may hold work"),
        (None, 5, None, "age could not be read"),
        (179, 4.9, None, "user is active"),
        (179, None, None, "idle time could not be read"),
        (179, 5, 599, "last attempt"),
    ],
)
def test_any_one_doubt_leaves_the_browser_alone(age, idle, since, reason):
    assert reason in reason_to_wait(Circumstances(age, idle, since))


@pytest.mark.parametrize("since", [None, 600, -86400])
def test_a_young_browser_of_an_idle_user_is_restarted(since):
    assert reason_to_wait(Circumstances(179, 5, since)) is None
