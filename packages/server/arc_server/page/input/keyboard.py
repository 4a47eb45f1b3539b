"""The real keyboard."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from arc_core import keys
from arc_core.errors import ToolError
from arc_core.keys import Keystroke, Modifier
from arc_core.redaction import REDACTED
from arc_server.browsers.driver import MODIFIER_KEYS, InputEvent, KeyEvent, TextInput
from arc_server.calls.results import Result
from arc_server.page import ops
from arc_server.page.driven import DrivenPage
from arc_server.page.input.witness import CHOOSER, UNSEEN, NotReceived, Witness
from arc_server.page.settling import Undone
from arc_server.page.targets import Element, Target

_HARMLESS = ("Tab", "Enter", "Escape")
"""Keys that change no field's text."""
_DRAWING_SECONDS = 0.3


class TypingCutShort(ToolError):
    code = "typing_cut_short"
    remedy = "Look at the page before you type the rest."


class TextNotTaken(ToolError):
    code = Undone.code
    remedy = "Look at the page before you type again."


@dataclass(frozen=True)
class Typing:
    text: str
    clear: bool
    per_key: bool


class FieldAfter(Result):
    tag: str
    value: str | None
    value_length: int


class KeyResult(ops.Picked):
    key: str | None = None
    """What to call the key, if its name must be withheld."""
    active_element: dict[str, str] | None = None
    note: str | None = None


class TypingResult(ops.Picked):
    target: Element
    after: FieldAfter | None = None
    note: str | None = None


async def press_key(tab: DrivenPage, target: Target | None, stroke: Keystroke) -> KeyResult:
    witness = Witness(tab, of_typing=True)
    ready = await witness.post(ops.ready_for_key(text=stroke.key not in _HARMLESS), target)
    await tab.perform(_chord(stroke))
    seen = await witness.ask()
    if seen and not (seen["received"] or ready.unseen):
        raise NotReceived("The key was sent, but the page did not receive it.")
    # Key by key, a password would pass through the replies.
    withheld = {"key": REDACTED} if ready.secret and stroke.text.strip() else {}
    note = CHOOSER if tab.met_chooser else UNSEEN if ready.unseen else None
    return KeyResult.model_validate({**vars(ready), **(seen or {}), **withheld, "note": note})


async def type_text(tab: DrivenPage, target: Target | None, typing: Typing) -> TypingResult:
    witness = Witness(tab, of_typing=True)
    ready = await witness.post(ops.ready_for_text(**vars(typing)), target)
    if typing.clear and ready.unseen:
        await tab.perform(_chord(keys.parse("Meta+A")))
    await _enter(tab, typing)
    if ready.unseen:
        return TypingResult(**vars(ready), note=UNSEEN)
    seen = None
    # An editor that owns its model may draw the text a frame or two later.
    async for _ in tab.page.clock.polls(_DRAWING_SECONDS):
        seen = await witness.ask(last=False)
        if seen is None or seen["landed"] or seen["changed"] or seen["edited"]:
            break
    if seen is None:
        return TypingResult(**vars(ready))
    after = FieldAfter.model_validate(seen["after"])
    return TypingResult(**vars(ready), after=after, note=_verdict(seen, typing, after))


def _verdict(seen: dict[str, Any], typing: Typing, after: FieldAfter) -> str | None:
    if seen["landed"]:
        return None
    if seen["edited"] and (seen["elsewhere"] or (typing.per_key and "\n" in typing.text)):
        return "The page took the text and has moved it, or the focus, elsewhere."
    if seen["full"]:
        raise TextNotTaken("The field is full, and did not take all of the text.", after=after)
    if not (seen["changed"] and typing.text):
        raise TextNotTaken("The keys were sent, but the field does not show them.", after=after)
    return "The page rewrote the text: see `after`."


async def _enter(tab: DrivenPage, typing: Typing) -> None:
    text = typing.text.replace("\r\n", "\n")
    if typing.clear and (not text or (typing.per_key and text[0] in "\r\n")):
        await tab.perform(_chord(keys.parse("Backspace")))
    if text and not typing.per_key:
        await tab.perform([TextInput(text)])
        return
    for position, character in enumerate(text):
        if tab.interrupted:
            cause = f"The page navigated or opened a dialog after {position} characters."
            raise TypingCutShort(cause, position=position)
        # A key can move the focus, to a field that the guardrails protect.
        await tab.page.permit_input(text=True)
        await tab.perform(list(_typing(character)))


def _chord(stroke: Keystroke) -> list[InputEvent]:
    """Each modifier goes down before the key and up after it, as under a person's fingers."""
    held, down, up = Modifier.NONE, list[InputEvent](), list[InputEvent]()
    for modifier in map(keys.parse, MODIFIER_KEYS):
        if modifier.modifiers & stroke.modifiers and modifier.key != stroke.key:
            up.insert(0, KeyEvent("up", replace(modifier, modifiers=held)))
            held |= modifier.modifiers
            down.append(KeyEvent("down", replace(modifier, modifiers=held)))
    return [*down, *_tap(stroke, held), *up]


def _typing(character: str) -> Iterator[InputEvent]:
    stroke = keys.of_character(character)
    if character == "\t" or len(character.encode("utf-16-le", "replace")) > 2:
        # Tab would leave the field, and a key event cannot carry a surrogate pair.
        yield TextInput(character)
    else:
        yield from _tap(stroke, stroke.modifiers)


def _tap(stroke: Keystroke, held_after: Modifier) -> list[InputEvent]:
    return [KeyEvent("down", stroke), KeyEvent("up", replace(stroke, modifiers=held_after))]
