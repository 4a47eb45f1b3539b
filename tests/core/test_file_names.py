from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core.file_names import is_offered, numbered, safe_name


@pytest.mark.parametrize(
    ("suggested", "name"),
    [
        ("Invoice 17.pdf", "Invoice 17.pdf"),
        ("../../.zshrc", "_.._.zshrc"),
        ("..", "download"),
        ("photo\u202egpj.exe", "photo_gpj.exe"),
        ("é" * 300 + ".csv", "é" * 90 + ".csv"),
        ("a." + "b" * 300, "a." + "b" * 178),
    ],
)
def test_a_suggested_name_is_made_safe(suggested, name):
    assert safe_name(suggested) == name


@given(st.text(st.characters() | st.sampled_from("./\\\ud800"), max_size=400))
def test_any_name_is_one_visible_name_that_a_file_system_takes(suggested):
    name = safe_name(suggested)

    assert name[0] != "." and not {"/", "\\", "\0"} & set(name) and len(name.encode()) < 240


def test_a_number_goes_before_the_suffix():
    assert list(islice(numbered("a.tar.gz"), 2)) == ["a.tar.gz", "a (1).tar.gz"]


@pytest.mark.parametrize(
    ("accept", "offered"),
    [
        *((each, True) for each in ("", "png", ".pdf, .PNG", "image/*", "image/png", "*/*")),
        *((each, False) for each in (".pdf", "png, video/*", "image/jpeg,.jpg")),
    ],
)
def test_a_chooser_offers_what_its_input_accepts(accept, offered):
    assert is_offered("Me.Png", "image/png", accept) is offered
