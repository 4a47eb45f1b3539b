"""What an action needs of the real mouse and keyboard, as the events of a person's hands."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arc_core import keys
from arc_core.keys import Keystroke, Modifier
from arc_server.browsers.driver import (
    MODIFIER_KEYS,
    DragEvent,
    InputEvent,
    KeyEvent,
    PointerEvent,
    TextInput,
)
from arc_server.page.ops import Need


def of_pointer(need: Need, x: float, y: float) -> list[InputEvent]:
    held = Modifier(need.get("modifiers", 0))
    clicks: list[InputEvent] = []
    for nth in range(1, need.get("count", 0) + 1):
        down = PointerEvent("down", x, y, need["button"], nth, held)
        clicks += down, replace(down, kind="up")
    return [PointerEvent("move", x, y), *_holding(held, clicks)]


def of_drag(need: Need, x: float, y: float, files: Sequence[Path]) -> list[InputEvent]:
    step = DragEvent(need["drag"], x, y, files)
    # The first event over an element only enters it; the second asks whether it takes drops.
    return [step, replace(step, kind="over")] if step.kind in ("enter", "over") else [step]


def of_keyboard(need: Need) -> list[InputEvent]:
    if "text" in need:
        return [TextInput(need["text"])]
    if "character" in need:
        return _typing(need["character"])
    stroke = Keystroke(**need["stroke"])
    own = keys.parse(stroke.key).modifiers if stroke.key in MODIFIER_KEYS else Modifier.NONE
    held = Modifier(stroke.modifiers) & ~own
    released = KeyEvent("up", replace(stroke, modifiers=held))
    return _holding(held, [KeyEvent("down", stroke, need["portable"]), released])


def _holding(modifiers: Modifier, events: list[InputEvent]) -> list[InputEvent]:
    """Each modifier goes down before the events and up after them."""
    held, down, up = Modifier.NONE, list[InputEvent](), list[InputEvent]()
    for key in map(keys.parse, MODIFIER_KEYS if modifiers else ()):
        if key.modifiers & modifiers:
            up.insert(0, KeyEvent("up", replace(key, modifiers=held)))
            held |= key.modifiers
            down.append(KeyEvent("down", replace(key, modifiers=held)))
    return [*down, *events, *up]


def _typing(character: str) -> list[InputEvent]:
    stroke = keys.of_character(character)
    if character == "\t" or len(character.encode("utf-16-le", "replace")) > 2:
        # Tab would leave the field, and a key event cannot carry a surrogate pair.
        return [TextInput(character)]
    return [KeyEvent("down", stroke), KeyEvent("up", stroke)]
