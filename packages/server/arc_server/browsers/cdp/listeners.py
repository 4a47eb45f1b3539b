"""Tells page_js what no script can see: the page's listeners, and its closed shadow roots."""

import asyncio
from collections.abc import Awaitable, Callable

from arc_server.browsers.cdp.session import Json
from arc_server.browsers.driver import Surveyed
from arc_server.browsers.errors import CommandFailed
from arc_server.browsers.page_script import library, new_call_id

Ask = Callable[[str, Json], Awaitable[Json]]

DOCUMENT = "function(){return document}"
HOSTS = "function(){return this[Symbol.for(arguments[0])].listeners.takeHosts()}"
LEARN = "function(key,...facts){this[Symbol.for(key)].listeners.learn(...facts)}"

_HOVER, _PRESS = 1, 2
_KINDS = {
    **dict.fromkeys(("mouseenter", "mouseover", "pointerenter", "pointerover"), _HOVER),
    **dict.fromkeys(("mousemove", "pointermove", "contextmenu", "drop"), _HOVER),
    **dict.fromkeys(("click", "dblclick", "mousedown", "mouseup", "dragstart"), _PRESS),
    **dict.fromkeys(("pointerdown", "pointerup", "touchstart", "touchend"), _PRESS),
}
_MOST_NEW_NODES = 2000
"""Each costs a command, once in a document's life."""
_ONLY_HOSTS = {"serialization": "deep", "maxDepth": 1, "additionalParameters": {"maxNodeDepth": 0}}


class ListenerSurvey:
    """For one document's world, whose global object is `holder`."""

    def __init__(self, holder: str, context: int) -> None:
        self._holder = holder
        self._context = context
        self._document: str | None = None
        self._roots: dict[int, int] = {}
        self._listeners: dict[int, int] = {}
        self._sent: set[int] = set()
        self._told: dict[int, int] = {}

    async def run(self, ask: Ask, *, listeners: bool, hosts: bool) -> Surveyed:
        roots = len(self._roots)
        if hosts:
            self._roots |= dict.fromkeys(await self._closed_roots(ask), 0)
        if listeners:
            self._listeners = await self._listening(ask)
        if (kinds := self._roots | self._listeners) == self._told:
            return "done"
        fresh = [node for node in kinds if node not in self._sent]
        whole, fresh = len(fresh) <= _MOST_NEW_NODES, fresh[:_MOST_NEW_NODES]
        group = new_call_id()
        try:
            found = await asyncio.gather(*(self._resolve(ask, node, group) for node in fresh))
            objects = {node: each for node, each in zip(fresh, found, strict=True) if each}
            values: list[Json] = [{"value": list(kinds.items())}, {"value": list(objects)}]
            await self._call(ask, LEARN, *values, *({"objectId": id_} for id_ in objects.values()))
        finally:
            await ask("Runtime.releaseObjectGroup", {"objectGroup": group})
        self._sent.update(fresh)
        self._told = kinds if whole else {}
        if not whole:
            return "unfinished"
        return "new roots" if len(self._roots) > roots else "done"

    async def _listening(self, ask: Ask) -> dict[int, int]:
        self._document = self._document or (await self._call(ask, DOCUMENT))["objectId"]
        # Without `pierce`, the browser lists only the listeners of our own world.
        everywhere = {"objectId": self._document, "depth": -1, "pierce": True}
        kinds: dict[int, int] = {}
        for each in (await ask("DOMDebugger.getEventListeners", everywhere))["listeners"]:
            if (kind := _KINDS.get(each["type"])) and (node := each.get("backendNodeId")):
                kinds[node] = max(kind, kinds.get(node, 0))
        return kinds

    async def _closed_roots(self, ask: Ask) -> list[int]:
        group = new_call_id()
        hosts = await self._call(ask, HOSTS, serializationOptions=_ONLY_HOSTS, objectGroup=group)
        await ask("Runtime.releaseObjectGroup", {"objectGroup": group})
        nodes = hosts.get("deepSerializedValue", {}).get("value", ())
        roots = (node.get("value", {}).get("shadowRoot") for node in nodes)
        return [root["value"]["backendNodeId"] for root in roots if root]

    async def _resolve(self, ask: Ask, node: int, group: str) -> str | None:
        where = {"backendNodeId": node, "executionContextId": self._context, "objectGroup": group}
        try:
            found: str | None = (await ask("DOM.resolveNode", where))["object"].get("objectId")
        except CommandFailed:
            # It has been collected since it was listed.
            return None
        return found

    async def _call(self, ask: Ask, source: str, *arguments: Json, **more: object) -> Json:
        params = {
            "objectId": self._holder,
            "functionDeclaration": source,
            "arguments": [{"value": library().key}, *arguments],
        }
        result: Json = (await ask("Runtime.callFunctionOn", params | more))["result"]
        return result
