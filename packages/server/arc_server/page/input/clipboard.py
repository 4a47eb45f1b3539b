"""The agent's own clipboard, so that the user's is neither read nor overwritten."""

from dataclasses import dataclass, field

from arc_core.keys import Keystroke, Modifier

_BY_LETTER = {"KeyC": "copy", "KeyX": "cut", "KeyV": "paste"}
_BY_EDITING_KEY = {
    (Modifier.CONTROL, "Insert"): "copy",
    (Modifier.SHIFT, "Delete"): "cut",
    (Modifier.SHIFT, "Insert"): "paste",
}


@dataclass
class Clipboard:
    """One for each server, in its memory only."""

    clip: dict[str, str] = field(default_factory=dict, repr=False)
    """By media type."""


def command_of(stroke: Keystroke) -> str | None:
    """`copy`, `cut` or `paste`, for each chord that means so on some system."""
    if not stroke.modifiers & (Modifier.CONTROL | Modifier.META) or stroke.code not in _BY_LETTER:
        return _BY_EDITING_KEY.get((stroke.modifiers, stroke.code))
    # With Shift or Alt, V pastes without formatting. C and X are then the page's own shortcuts.
    plain = not stroke.modifiers & (Modifier.SHIFT | Modifier.ALT)
    return _BY_LETTER[stroke.code] if plain or stroke.code == "KeyV" else None
