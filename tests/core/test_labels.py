import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.labels import file_name

LABELS = st.text(st.characters()) | st.text("./\\%a\0") | st.text(min_size=200, max_size=300)


@pytest.mark.parametrize("label", ["default", "Research 2", "a.b", "büro"])
def test_an_ordinary_label_has_the_node_servers_file(label):
    assert file_name(label) == f"{label}.json"


@pytest.mark.parametrize(
    "label", ["agent-window", "Agent-Window", "setup", "secret-parameters", "extension-profiles"]
)
def test_no_label_takes_another_file_of_the_state_folder(label):
    assert file_name(label).casefold() != f"{label.casefold()}.json"


@given(LABELS)
def test_any_label_names_a_visible_file_with_room_for_a_suffix(label):
    name = file_name(label)

    assert not set(name) & set("/\\:\0\n") and not name.startswith(".")
    assert len(name.encode()) <= 200


@given(LABELS, LABELS)
def test_two_labels_never_share_a_name(one, other):
    assert (file_name(one) == file_name(other)) == (one == other)
    assert file_name(file_name(one + "/").removesuffix(".json")) != file_name(one + "/")
