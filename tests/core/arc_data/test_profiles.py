import pytest

from arc_core.arc_data.profiles import Profile, match_profiles, name_profiles
from tests.arc_data.folders import SAMPLES


def test_arcs_own_profile_is_skipped():
    state = (SAMPLES / "profiles" / "User Data" / "Local State").read_bytes()

    profiles = name_profiles(["Profile 9", "Profile 2", "Default"], state)

    assert list(map(str, profiles)) == ['"Default" (Personal)', '"Profile 9"']


@pytest.mark.parametrize("state", [b"", b"[]", b"\xff", b'{"profile": 1}'])
def test_a_damaged_local_state_costs_only_the_names(state):
    assert name_profiles(["Default"], state) == [Profile("Default", None)]


def test_a_folder_wins_over_a_display_name():
    profiles = [Profile("Default", "Work "), Profile("Profile 1", "Default")]

    for wanted in ("Default", "default", "WORK"):
        assert match_profiles(profiles, wanted) == profiles[:1]
