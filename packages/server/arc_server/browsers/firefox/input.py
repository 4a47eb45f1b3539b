"""`RawInput` as BiDi's actions."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from arc_server.browsers.driver import DragEvent, InputEvent, KeyEvent, PointerEvent, TextInput
from arc_server.browsers.firefox.connection import BidiError, Json
from arc_server.browsers.firefox.scripts import CALL, helping
from arc_server.browsers.firefox.tab import BidiTab

_BUTTONS = {"left": 0, "middle": 1, "right": 2}
_FROM_E00E = ("PageUp", "PageDown", "End", "Home", "ArrowLeft", "ArrowUp", "ArrowRight")
_KEYS = {
    "Backspace": 0xE003,
    "Tab": 0xE004,
    "Enter": 0xE006,
    "Shift": 0xE008,
    "Control": 0xE009,
    "Alt": 0xE00A,
    "Escape": 0xE00C,
    "Meta": 0xE03D,
    **{key: n for n, key in enumerate((*_FROM_E00E, "ArrowDown", "Insert", "Delete"), 0xE00E)},
    **{f"F{n}": 0xE030 + n for n in range(1, 13)},
}
"""WebDriver writes a named key as a character of the private use area."""
_EDITING = ("KeyA", "KeyC", "KeyV", "KeyX", "KeyZ")
_DEEPEST = 16
_FOR_THE_FOCUS = {"type": "pause", "duration": 15}
"""Lets `in_page/focus.js` tell the page where a press has put the focus, before the release."""


@dataclass(frozen=True)
class _Viewport:
    """Where a frame stands in its tab."""

    context: str
    left: float = 0
    top: float = 0
    scale: float = 1

    def point_of(self, event: PointerEvent | DragEvent) -> tuple[float, float]:
        return (event.x - self.left) / self.scale, (event.y - self.top) / self.scale


class BidiInput:
    """An action reaches only the frame that it is sent to, so that frame is looked for first."""

    def __init__(self, tab: BidiTab) -> None:
        self._tab = tab
        self._dragging: asyncio.Event | None = None
        self._pressed_in: _Viewport | None = None

    async def perform(self, events: Sequence[InputEvent]) -> None:
        pointer = next((e for e in events if isinstance(e, PointerEvent | DragEvent)), None)
        held = self._pressed_in if isinstance(pointer, PointerEvent) else None
        frame = held or await self._frame_for(pointer)
        for is_action, run in groupby(_as_text_if_private(events), _is_action):
            if is_action:
                await self._act(list(run), frame)
                continue
            for event in run:
                await self._by_script(event, frame)

    def post(self, events: Sequence[InputEvent]) -> None:
        self._tab.spawn(self.perform(events))

    @contextmanager
    def intercepting_choosers(self, opened: Callable[[], None]) -> Iterator[None]:
        """A tab in the background shows none."""
        stop_listening = self._tab.listen(
            lambda event, _: opened() if event == "input.fileDialogOpened" else None
        )
        try:
            yield
        finally:
            stop_listening()

    @contextmanager
    def intercepting_drags(self) -> Iterator[asyncio.Event]:
        """BiDi's pointer cannot finish a drag and drop, so one that begins goes on by script."""
        self._dragging = asyncio.Event()
        try:
            yield self._dragging
        finally:
            self._dragging = None

    async def _frame_for(self, at: PointerEvent | DragEvent | None) -> _Viewport:
        """The frame at that point, or else the one with the focus."""
        frame = _Viewport(self._tab.id)
        for _ in range(_DEEPEST if len(self._tab.contexts) > 1 else 0):
            point = frame.point_of(at) if at else ()
            if not (inner := await self._tab.help("innerFrame", frame.context, *point)):
                break
            window, left, top, scale = inner
            left, top = frame.left + left * frame.scale, frame.top + top * frame.scale
            frame = _Viewport(window["value"]["context"], left, top, frame.scale * scale)
        return frame

    async def _act(self, events: list[InputEvent], frame: _Viewport) -> None:
        context = frame.context
        kinds = [event.kind for event in events if isinstance(event, PointerEvent)]
        if kinds:
            self._pressed_in = frame if kinds[-1] in ("down", "drag") else None
        if self._dragging and "down" in kinds:
            self._tab.bidi.begin(CALL, helping("catchDrag", context))
        renamed = _shortcut_modifier(events)
        ticks = [tick for event in events for tick in _ticks(event, frame, renamed)]
        sources = [
            {
                "type": source,
                "id": source,
                "actions": [
                    action if its == source else {"type": "pause"} for its, action in ticks
                ],
            }
            for source in {source for source, _ in ticks}
        ]
        try:
            await self._tab.ask("input.performActions", {"context": context, "actions": sources})
        except BidiError as error:
            # The input has made its frame go.
            if error.kind != "no such frame":
                raise
        if self._dragging and "drag" in kinds and await self._tab.help("isDragging", context):
            self._dragging.set()

    async def _by_script(self, event: InputEvent, frame: _Viewport) -> None:
        if isinstance(event, TextInput):
            await self._tab.help("insertText", frame.context, event.text)
        elif isinstance(event, DragEvent):
            await self._tab.help("drag", frame.context, event.kind, *frame.point_of(event))


def _is_action(event: InputEvent) -> bool:
    """Unlike a key of DevTools, one of BiDi can carry an emoji."""
    if isinstance(event, TextInput):
        return len(event.text) == 1 and event.text > "\uffff"
    return not isinstance(event, DragEvent)


def _as_text_if_private(events: Sequence[InputEvent]) -> Iterator[InputEvent]:
    """WebDriver would take such a character, an icon's perhaps, for Enter or another key."""
    for event in events:
        if not (isinstance(event, KeyEvent) and "\ue000" <= event.stroke.key <= "\ue0ff"):
            yield event
        elif event.kind == "down":
            yield TextInput(event.stroke.key)


def _shortcut_modifier(events: list[InputEvent]) -> dict[str, str]:
    """Firefox edits only on the modifier of its own system, so the other is sent as that."""
    pressed = [event for event in events if isinstance(event, KeyEvent)]
    if sys.platform == "darwin":
        edits = any(event.portable and event.stroke.code in ("KeyA", "KeyZ") for event in pressed)
        return {"Control": "Meta"} if edits else {}
    return {"Meta": "Control"} if any(event.stroke.code in _EDITING for event in pressed) else {}


def _ticks(
    event: InputEvent, frame: _Viewport, renamed: dict[str, str]
) -> Iterator[tuple[str, Json]]:
    if isinstance(event, KeyEvent):
        key = event.stroke.key
        yield "key", _key(f"key{event.kind.title()}", renamed.get(key, key))
    elif isinstance(event, TextInput):
        yield from (("key", _key(kind, event.text)) for kind in ("keyDown", "keyUp"))
    elif isinstance(event, PointerEvent):
        if event.kind in ("move", "drag"):
            # Any move also makes the next press a first click.
            x, y = frame.point_of(event)
            yield "pointer", {"type": "pointerMove", "x": x, "y": y}
        else:
            press = {"type": f"pointer{event.kind.title()}", "button": _BUTTONS[event.button]}
            yield "pointer", press
            if event.kind == "down":
                yield "pointer", _FOR_THE_FOCUS


def _key(kind: str, key: str) -> Json:
    return {"type": kind, "value": chr(_KEYS[key]) if key in _KEYS else key}
