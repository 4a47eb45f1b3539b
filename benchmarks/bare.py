"""The floor: the DevTools commands that do the work, with no server and no checks."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

from arc_server.browsers.cdp.session import Session
from benchmarks.client import Answer

# Asks of each element only what any snapshot must: whether it shows, and its text.
_WALK = """(() => {
  const lines = [], walker = document.createTreeWalker(document.body, 5);
  for (let node; (node = walker.nextNode()); ) {
    if (node.nodeType === 3) lines.push(node.data);
    else if (getComputedStyle(node).display !== "none") lines.push(node.localName);
  }
  return lines.join("\\n");
})()"""


async def bare_click(session: Session, at: Mapping[str, float]) -> None:
    """Sent at once, the quickest way: a move that is awaited waits for the next frame."""
    button = {"button": "left", "clickCount": 1}
    events = (
        {"type": "mouseMoved"},
        *({"type": t, **button} for t in ("mousePressed", "mouseReleased")),
    )
    await asyncio.gather(*(session.begin("Input.dispatchMouseEvent", {**at, **e}) for e in events))


async def bare_screenshot(session: Session) -> Answer:
    await session.send("Page.startScreencast", {"format": "jpeg", "maxWidth": 1, "maxHeight": 1})
    picture = await session.send("Page.captureScreenshot", {"optimizeForSpeed": True})
    await session.send("Page.stopScreencast")
    return Answer("", [picture["data"]])


class Bare:
    """Answers to the names of a `Contender`. Its refs are CSS selectors."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def ref(self, snapshot: str, role: str, name: str) -> str:
        return {"button": "button", "textbox": "input"}[role]

    async def load(self, url: str) -> None:
        await self._session.send("Page.navigate", {"url": url})
        while await self.evaluate("document.readyState") != "complete":
            await asyncio.sleep(0.05)

    async def evaluate(self, expression: str) -> Any:
        params = {"expression": expression, "returnByValue": True}
        answer = await self._session.send("Runtime.evaluate", params, timeout=60)
        return answer["result"].get("value")

    async def click(self, ref: str) -> None:
        await self.evaluate(f"document.querySelector({json.dumps(ref)}).click()")

    async def fill(self, ref: str, value: str) -> None:
        field = f"document.querySelector({json.dumps(ref)})"
        insert = f"document.execCommand('insertText', false, {json.dumps(value)})"
        await self.evaluate(f"{field}.select(), {insert}")

    async def trusted_click(self, ref: str) -> None:
        await bare_click(self._session, {"x": 20, "y": 18})

    async def screenshot(self) -> Answer:
        return await bare_screenshot(self._session)

    async def snapshot(self) -> str:
        return str(await self.evaluate(_WALK))
