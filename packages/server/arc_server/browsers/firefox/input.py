"""`RawInput` as BiDi's actions."""

import asyncio
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from arc_core.keys import Modifier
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
_DEEPEST = 16


class BidiInput:
    """An action reaches only the frame that it is sent to, so that frame is looked for first."""

    def __init__(self, tab: BidiTab) -> None:
        self._tab = tab
        self._dragging: asyncio.Event | None = None
        self._pressed_in: tuple[str, float, float] | None = None

    async def perform(self, events: Sequence[InputEvent]) -> None:
        pointer = next((e for e in events if isinstance(e, PointerEvent | DragEvent)), None)
        held = self._pressed_in if isinstance(pointer, PointerEvent) else None
        context, left, top = held or await self._frame_for(pointer)
        for kind, run in groupby(events, lambda e: isinstance(e, PointerEvent | KeyEvent)):
            if kind:
                await self._act(list(run), context, left, top)
                continue
            for event in run:
                await self._by_script(event, context, left, top)

    def post(self, events: Sequence[InputEvent]) -> None:
        self._tab.spawn(self.perform(events))

    @contextmanager
    def intercepting_choosers(self, opened: Callable[[], None]) -> Iterator[None]:
        """A tab in the background shows none."""
        unheard = self._tab.listen(
            lambda event, _: opened() if event == "input.fileDialogOpened" else None
        )
        try:
            yield
        finally:
            unheard()

    @contextmanager
    def intercepting_drags(self) -> Iterator[asyncio.Event]:
        """BiDi's pointer cannot finish a drag and drop, so one that begins goes on by script."""
        self._dragging = asyncio.Event()
        try:
            yield self._dragging
        finally:
            self._dragging = None

    async def _frame_for(self, at: PointerEvent | DragEvent | None) -> tuple[str, float, float]:
        """The frame at that point, or else the one with the focus, and where its viewport is."""
        context, left, top = self._tab.id, 0.0, 0.0
        for _ in range(_DEEPEST if len(self._tab.contexts) > 1 else 0):
            point = (at.x - left, at.y - top) if at else ()
            if not (inner := await self._tab.help("innerFrame", context, *point)):
                break
            context, left, top = inner[0]["value"]["context"], left + inner[1], top + inner[2]
        return context, left, top

    async def _act(self, events: list[InputEvent], context: str, left: float, top: float) -> None:
        kinds = [event.kind for event in events if isinstance(event, PointerEvent)]
        if kinds:
            self._pressed_in = (context, left, top) if kinds[-1] in ("down", "drag") else None
        if self._dragging and "down" in kinds:
            self._tab.bidi.begin(CALL, helping("catchDrag", context))
        ticks = [tick for event in events for tick in _ticks(event, left, top)]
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

    async def _by_script(self, event: InputEvent, context: str, left: float, top: float) -> None:
        if isinstance(event, TextInput):
            await self._tab.help("insertText", context, event.text)
        elif isinstance(event, DragEvent):
            await self._tab.help("drag", context, event.kind, event.x - left, event.y - top)


def _ticks(event: InputEvent, left: float, top: float) -> Iterator[tuple[str, Json]]:
    if isinstance(event, KeyEvent):
        yield from (("key", action) for action in _key_actions(event))
    elif isinstance(event, PointerEvent):
        if event.kind in ("move", "drag"):
            # Any move also makes the next press a first click.
            yield "pointer", {"type": "pointerMove", "x": event.x - left, "y": event.y - top}
        else:
            press = {"type": f"pointer{event.kind.title()}", "button": _BUTTONS[event.button]}
            yield "pointer", press


def _key_actions(event: KeyEvent) -> list[Json]:
    stroke, kind = event.stroke, f"key{event.kind.title()}"
    own = _key(kind, stroke.key)
    if event.portable and sys.platform == "darwin" and stroke.modifiers & Modifier.CONTROL:
        swap = [_key("keyUp", "Control"), _key("keyDown", "Meta")]
        return [*swap, own, _key("keyUp", "Meta"), _key("keyDown", "Control")]
    return [own]


def _key(kind: str, key: str) -> Json:
    return {"type": kind, "value": chr(_KEYS[key]) if key in _KEYS else key}
