"""`RawInput` as the commands of the Input domain."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

from arc_core.keys import Modifier
from arc_server.browsers.cdp.session import EventListener, Json
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import (
    MODIFIER_KEYS,
    DragEvent,
    InputEvent,
    KeyEvent,
    PointerEvent,
    TextInput,
)

# On a Mac these belong to the menu bar, which DevTools input never reaches.
_MOVES = {
    "ArrowLeft": "moveToLeftEndOfLine",
    "ArrowRight": "moveToRightEndOfLine",
    "ArrowUp": "moveToBeginningOfDocument",
    "ArrowDown": "moveToEndOfDocument",
}
_META, _META_SHIFT = Modifier.META, Modifier.META | Modifier.SHIFT
_EDITING = {
    (_META, "KeyA"): "selectAll",
    (_META, "KeyC"): "copy",
    (_META, "KeyX"): "cut",
    (_META, "KeyV"): "paste",
    (_META, "KeyZ"): "undo",
    (_META_SHIFT, "KeyZ"): "redo",
    (_META, "Backspace"): "deleteToBeginningOfLine",
    **{(_META, key): command for key, command in _MOVES.items()},
    **{(_META_SHIFT, key): f"{command}AndModifySelection" for key, command in _MOVES.items()},
}
_LEFT_SIDE = 1
_BUTTON_BITS = {"left": 1, "right": 2, "middle": 4}
_DRAG_TYPES = {"enter": "dragEnter", "over": "dragOver", "drop": "drop", "cancel": "dragCancel"}
_COPY_LINK_OR_MOVE = 1 | 2 | 16
_FROM_OUTSIDE: Json = {"items": [], "dragOperationsMask": _COPY_LINK_OR_MOVE}


class CdpInput:
    def __init__(self, session: TabSession) -> None:
        self._session = session
        self._dragged: Json = {}

    async def perform(self, events: Sequence[InputEvent]) -> None:
        *first, last = map(self._command, events)
        self._session.check()
        sent = [self._session.begin(*command) for command in first]
        await self._session.ask(*last)
        for answer in sent:
            if answer.done():
                answer.result()

    def post(self, events: Sequence[InputEvent]) -> None:
        for event in events:
            self._session.begin(*self._command(event))

    def intercepting_choosers(self, opened: Callable[[], None]) -> AbstractContextManager[None]:
        switch = "Page.setInterceptFileChooserDialog"
        return self._intercepting(switch, "Page.fileChooserOpened", lambda _: opened())

    @contextmanager
    def intercepting_drags(self) -> Iterator[asyncio.Event]:
        began = asyncio.Event()

        def intercepted(event: Json) -> None:
            if not began.is_set():
                self._dragged = event["data"]
                began.set()

        with self._intercepting("Input.setInterceptDrags", "Input.dragIntercepted", intercepted):
            yield began

    @contextmanager
    def _intercepting(self, switch: str, event: str, listener: EventListener) -> Iterator[None]:
        stop_listening = self._session.on(event, listener)
        self._session.begin(switch, {"enabled": True})
        try:
            yield
        finally:
            stop_listening()
            self._session.begin(switch, {"enabled": False})

    def _command(self, event: InputEvent) -> tuple[str, Json]:
        match event:
            case PointerEvent(x=x, y=y):
                return "Input.dispatchMouseEvent", {**_mouse(event), "x": x, "y": y}
            case DragEvent(kind, x, y, files):
                data = _FROM_OUTSIDE | {"files": list(map(str, files))} if files else self._dragged
                step = {"type": _DRAG_TYPES[kind], "x": x, "y": y, "data": data}
                return "Input.dispatchDragEvent", step
            case KeyEvent():
                return "Input.dispatchKeyEvent", _key(event)
            case TextInput(text):
                return "Input.insertText", {"text": text}


def _mouse(event: PointerEvent) -> Json:
    held = {"button": event.button, "buttons": _BUTTON_BITS[event.button], "force": 0.5}
    by_kind: dict[str, Json] = {
        "move": {"type": "mouseMoved"},
        "drag": {"type": "mouseMoved", **held},
        "down": {"type": "mousePressed", **held, "clickCount": event.count},
        "up": {"type": "mouseReleased", "button": event.button, "clickCount": event.count},
    }
    return by_kind[event.kind] | ({"modifiers": int(event.modifiers)} if event.modifiers else {})


def _key(event: KeyEvent) -> Json:
    stroke = event.stroke
    params: Json = {
        "type": "keyUp",
        "key": stroke.key,
        "code": stroke.code,
        "windowsVirtualKeyCode": stroke.key_code,
        "modifiers": int(stroke.modifiers),
        "location": _LEFT_SIDE if stroke.key in MODIFIER_KEYS else 0,
    }
    if event.kind == "down":
        params["type"] = "keyDown" if stroke.text else "rawKeyDown"
        params |= {"text": stroke.text, "unmodifiedText": stroke.text}
        held = stroke.modifiers
        if event.portable and held & Modifier.CONTROL and stroke.code in ("KeyA", "KeyZ"):
            held = held & ~Modifier.CONTROL | _META
        if command := _EDITING.get((held, stroke.code)):
            params["commands"] = [command]
    return params
