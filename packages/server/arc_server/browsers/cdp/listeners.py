"""Tells page_js what no script can see: the page's listeners, and its closed shadow roots."""

import asyncio
from collections.abc import Awaitable, Callable

from arc_server.browsers.cdp.session import Json
from arc_server.browsers.driver import Surveyed
from arc_server.browsers.errors import CommandFailed
from arc_server.browsers.page_script import library, new_call_id

Ask = Callable[[str, Json], Awaitable[Json]]

PLACES = "function(key){return this[Symbol.for(key)].listeners.takePlaces()}"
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
_ONLY_NODES = {"serialization": "deep", "maxDepth": 2, "additionalParameters": {"maxNodeDepth": 0}}


class ListenerSurvey:
    """For one document's world, whose global object is `holder`."""

    def __init__(self, holder: str, context: int) -> None:
        self._holder = holder
        self._context = context
        self._roots: dict[int, int] = {}
        self._listeners: dict[int, int] = {}
        self._sent: set[int] = set()
        self._told: dict[int, int] = {}

    async def run(self, ask: Ask, *, listeners: bool, hosts: bool) -> Surveyed:
        roots = len(self._roots)
        closed, trees = await self._places(ask)
        if hosts:
            self._roots |= dict.fromkeys(closed, 0)
        if listeners:
            self._listeners = {}
            await asyncio.gather(*(self._listening(ask, tree) for tree in trees))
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

    async def _listening(self, ask: Ask, tree: int) -> None:
        # The browser lists the listeners of the world that it is asked in, so this object is the
        # page's. With `pierce` it would list every world's, but mixes up their objects, and the
        # page crashes later. An object in a group would come back with each handler's source.
        found = await ask("DOM.resolveNode", {"backendNodeId": tree})
        where = {"objectId": found["object"]["objectId"]}
        listed, _ = await asyncio.gather(
            ask("DOMDebugger.getEventListeners", where | {"depth": -1}),
            ask("Runtime.releaseObject", where),
        )
        for each in listed["listeners"]:
            if (kind := _KINDS.get(each["type"])) and (node := each.get("backendNodeId")):
                self._listeners[node] = max(kind, self._listeners.get(node, 0))

    async def _places(self, ask: Ask) -> tuple[list[int], list[int]]:
        """The closed roots of the likely hosts, and the trees that page_js can enter."""
        group = new_call_id()
        found = await self._call(ask, PLACES, serializationOptions=_ONLY_NODES, objectGroup=group)
        await ask("Runtime.releaseObjectGroup", {"objectGroup": group})
        hosts, trees = (
            [node.get("value", {}) for node in part.get("value", ())]
            for part in found["deepSerializedValue"]["value"]
        )
        roots = [host["shadowRoot"].get("value", {}) for host in hosts if host.get("shadowRoot")]
        return _numbers(roots), _numbers(trees)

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


def _numbers(nodes: list[Json]) -> list[int]:
    return [node["backendNodeId"] for node in nodes if "backendNodeId" in node]
