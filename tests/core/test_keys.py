import pytest
from hypothesis import given
from hypothesis import strategies as st

from arc_core import keys
from arc_core.keys import Keystroke, Modifier, UnknownKey


@pytest.mark.parametrize(
    ("chord", "stroke"),
    [
        ("a", Keystroke("a", "KeyA", 65, "a")),
        ("A", Keystroke("A", "KeyA", 65, "A", Modifier.SHIFT)),
        ("Shift+1", Keystroke("!", "Digit1", 49, "!", Modifier.SHIFT)),
        ("é", Keystroke("é", "", 0, "é")),
        ("return", Keystroke("Enter", "Enter", 13, "\r")),
        ("\n", Keystroke("Enter", "Enter", 13, "\r")),
        ("SPACE", Keystroke(" ", "Space", 32, " ")),
        ("down", Keystroke("ArrowDown", "ArrowDown", 40)),
        ("F12", Keystroke("F12", "F12", 123)),
        ("shift+Tab", Keystroke("Tab", "Tab", 9, "", Modifier.SHIFT)),
        ("Cmd+A", Keystroke("a", "KeyA", 65, "", Modifier.META)),
        ("Ctrl+Opt+Enter", Keystroke("Enter", "Enter", 13, "", Modifier.CONTROL | Modifier.ALT)),
        ("+", Keystroke("+", "Equal", 187, "+", Modifier.SHIFT)),
        ("Meta++", Keystroke("+", "Equal", 187, "", Modifier.META | Modifier.SHIFT)),
        ("Shift", Keystroke("Shift", "ShiftLeft", 16, "", Modifier.SHIFT)),
    ],
)
def test_a_chord_is_read_as_a_keyboard_reports_it(chord, stroke):
    assert keys.parse(chord) == stroke


@pytest.mark.parametrize("chord", ["", "hunter2", "Meta+", "Tab+a", "\x00", "Shift+" * 50 + "a"])
def test_anything_else_is_refused_without_being_quoted(chord):
    with pytest.raises(UnknownKey, match="Give one character") as refusal:
        keys.parse(chord)
    assert "hunter2" not in str(refusal.value)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(UnknownKey, match="Did you mean Escape"):
        keys.parse("Escpe")


@given(st.characters(exclude_categories=["Cc"]))
def test_any_character_types_itself(character):
    assert keys.parse(character).text == character
