"""The live page behind a tab."""

import json
import re
import time
from typing import Any

from arc_simulator.chromium import Chromium, Message, ProtocolError

_SAME_DOCUMENT = ("sameDocument", "historySameDocument")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class PageError(Exception):
    """An expression threw in the page."""


class Page:
    def __init__(self, chromium: Chromium, session: str, target: Message) -> None:
        self._chromium = chromium
        self._session = session
        self._world: int | None = None
        self.target_id: str = target["targetId"]
        self.url = ""
        self.title = ""
        self.loading = False
        self.load_began = 0.0
        self.committed = False
        self.dialog_open = False
        self.adopted = False
        self.closed = False

    async def send(self, method: str, /, **params: Any) -> Message:
        return await self._chromium.send(method, self._session, **params)

    def notice(self, method: str, params: Message) -> None:
        main_frame = params.get("frameId", params.get("frame", {}).get("id")) == self.target_id
        match method:
            case "Page.frameStartedNavigating" if main_frame:
                if params["navigationType"] not in _SAME_DOCUMENT:
                    self.loading, self.load_began = True, time.monotonic()
            case "Page.frameStoppedLoading" if main_frame:
                self.loading, self._world = False, None
            case "Page.frameNavigated" if main_frame:
                self.committed, self._world = True, None
            case "Page.javascriptDialogOpening":
                self.dialog_open = True
            case "Page.javascriptDialogClosed":
                self.dialog_open = False

    async def catch_up(self) -> None:
        """For a page whose navigation began unheard. Its load may have ended unheard too."""
        self.committed = True
        if await self.execute("document.readyState") == '"complete"' and not self.load_began:
            self.loading = False

    async def execute(self, source: str) -> str | None:
        """Run in the isolated world. Gives the value as JSON text, or None if there is none."""
        try:
            reply = await self._evaluate_isolated(source)
        except ProtocolError as error:
            if re.search("reference chain|returned by value", str(error)):
                return "{}"
            raise
        result = reply["result"]
        if "exceptionDetails" in reply or "value" not in result:
            return None
        return _as_chromium_writes(result["value"])

    async def evaluate(self, expression: str) -> Any:
        """Run in the page's own world, awaiting a promise."""
        reply = await self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if details := reply.get("exceptionDetails"):
            raise PageError(details.get("exception", {}).get("description", details["text"]))
        return reply["result"].get("value")

    async def _evaluate_isolated(self, source: str) -> Message:
        if self._world is not None:
            try:
                return await self._evaluate_in(self._world, source)
            except ProtocolError as error:
                if "Cannot find context" not in str(error):
                    raise
        world = await self.send(
            "Page.createIsolatedWorld", frameId=self.target_id, worldName="Apple Events"
        )
        self._world = world["executionContextId"]
        return await self._evaluate_in(world["executionContextId"], source)

    async def _evaluate_in(self, world: int, source: str) -> Message:
        return await self.send(
            "Runtime.evaluate", expression=source, contextId=world, returnByValue=True, silent=True
        )


def _as_chromium_writes(value: object) -> str:
    """Chromium's JSON writer sorts keys, escapes `<` and holds only valid Unicode."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
    for character in "<\u2028\u2029":
        text = text.replace(character, f"\\u{ord(character):04X}")
    return _LONE_SURROGATE.sub("\ufffd", text)
