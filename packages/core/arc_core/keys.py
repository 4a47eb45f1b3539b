"""Key names such as `Enter` or `Meta+A`, as a US keyboard would report them."""

import difflib
import string
import unicodedata
from dataclasses import dataclass
from enum import IntFlag
from types import MappingProxyType

from arc_core.errors import ToolError


class UnknownKey(ToolError):
    code = "unknown_key"


class Modifier(IntFlag):
    """The values are those of DevTools' `modifiers`."""

    NONE = 0
    ALT = 1
    CONTROL = 2
    META = 4
    SHIFT = 8


@dataclass(frozen=True)
class Keystroke:
    key: str
    code: str
    key_code: int
    text: str = ""
    """What it types: a carriage return for Enter, and nothing for a shortcut."""
    modifiers: Modifier = Modifier.NONE


_FROM_33 = ("PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown")
_NUMBERS = MappingProxyType(
    {"Backspace": 8, "Tab": 9, "Escape": 27, "Insert": 45, "Delete": 46}
    | {name: number for number, name in enumerate(_FROM_33, 33)}
    | {f"F{n}": 111 + n for n in range(1, 13)}
)
_NAMED = MappingProxyType(
    {name.lower(): Keystroke(name, name, number) for name, number in _NUMBERS.items()}
    | {
        "enter": Keystroke("Enter", "Enter", 13, "\r"),
        "space": Keystroke(" ", "Space", 32, " "),
        "alt": Keystroke("Alt", "AltLeft", 18, modifiers=Modifier.ALT),
        "control": Keystroke("Control", "ControlLeft", 17, modifiers=Modifier.CONTROL),
        "meta": Keystroke("Meta", "MetaLeft", 91, modifiers=Modifier.META),
        "shift": Keystroke("Shift", "ShiftLeft", 16, modifiers=Modifier.SHIFT),
    }
)
_ALIASES = MappingProxyType(
    {"esc": "escape", "return": "enter", "del": "delete", "option": "alt", "opt": "alt"}
    | {"ctrl": "control", "cmd": "meta", "command": "meta", "super": "meta"}
    | {side: f"arrow{side}" for side in ("up", "down", "left", "right")}
)
# The character of each key, its character with Shift, its code and its number.
_LAYOUT = (
    *((c, c.upper(), f"Key{c.upper()}", ord(c.upper())) for c in string.ascii_lowercase),
    *((d, s, f"Digit{d}", ord(d)) for d, s in zip(string.digits, ")!@#$%^&*(", strict=True)),
    (" ", " ", "Space", 32),
    (";", ":", "Semicolon", 186),
    ("=", "+", "Equal", 187),
    (",", "<", "Comma", 188),
    ("-", "_", "Minus", 189),
    (".", ">", "Period", 190),
    ("/", "?", "Slash", 191),
    ("`", "~", "Backquote", 192),
    ("[", "{", "BracketLeft", 219),
    ("\\", "|", "Backslash", 220),
    ("]", "}", "BracketRight", 221),
    ("'", '"', "Quote", 222),
)
_SHORTCUT = Modifier.ALT | Modifier.CONTROL | Modifier.META
_LONGEST_NAME = 80
_KNOWN = (
    "Give one character, or Enter, Tab, Escape, Backspace, Delete, Space, ArrowUp, ArrowDown, "
    "ArrowLeft, ArrowRight, Home, End, PageUp, PageDown, Insert or F1 to F12, "
    "after any of Shift+, Control+, Alt+ and Meta+."
)


def is_control(character: str) -> bool:
    return unicodedata.category(character) == "Cc"


def of_character(character: str) -> Keystroke:
    """The stroke that types one code point. A line break is Enter, and a tab is Tab."""
    if character in "\r\n\t":
        return _NAMED["tab" if character == "\t" else "enter"]
    for plain, shifted, code, number in _LAYOUT:
        if character in (plain, shifted):
            held = Modifier.NONE if character == plain else Modifier.SHIFT
            return Keystroke(character, code, number, character, held)
    return Keystroke(character, "", 0, character)


def parse(chord: str) -> Keystroke:
    """Raises `UnknownKey`, which does not quote the chord: it may be a password sent by mistake."""
    if len(chord) > _LONGEST_NAME:
        raise UnknownKey("That is not the name of a key.", remedy=_KNOWN)
    # The last character is never a separator, so that `Meta++` ends in the plus key.
    *held, last = chord[:-1].split("+")
    last += chord[-1:]
    modifiers = Modifier.NONE
    for name in held:
        if not (modifier := _named(name).modifiers):
            raise UnknownKey("Only a modifier can stand before a plus sign.", remedy=_KNOWN)
        modifiers |= modifier
    if len(last) == 1 and (last in "\r\n\t" or not is_control(last)):
        stroke = of_character(_as_held(last, modifiers))
    else:
        stroke = _named(last)
    modifiers |= stroke.modifiers
    text = "" if modifiers & _SHORTCUT else stroke.text
    return Keystroke(stroke.key, stroke.code, stroke.key_code, text, modifiers)


def _as_held(character: str, modifiers: Modifier) -> str:
    if modifiers & Modifier.SHIFT:
        return next((shifted for plain, shifted, *_ in _LAYOUT if plain == character), character)
    # People write Meta+A for the unshifted key.
    return character.lower() if modifiers and character.isascii() else character


def _named(name: str) -> Keystroke:
    folded = name.strip().lower()
    if stroke := _NAMED.get(_ALIASES.get(folded, folded)):
        return stroke
    close = difflib.get_close_matches(folded, _NAMED, n=1, cutoff=0.75)
    guess = f" Did you mean {_NAMED[close[0]].key.strip() or 'Space'}?" if close else ""
    raise UnknownKey(f"That is not the name of a key.{guess}", remedy=_KNOWN)
