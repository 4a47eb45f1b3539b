"""page_js in the isolated world of one frame."""

from functools import partial

from arc_server.browsers.cdp.listeners import ListenerSurvey
from arc_server.browsers.cdp.session import Json, Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import COMMAND_SECONDS, Surveyed
from arc_server.browsers.errors import (
    CommandFailed,
    KeepsNavigating,
    NoAnswer,
    PageUnreachable,
)
from arc_server.browsers.page_script import (
    NOT_INSTALLED,
    START_SCRIPTS,
    PageCall,
    StartScript,
    library,
    new_call_id,
    request_json,
)

WORLD_NAME = "arc-control"
GLOBAL = "globalThis"
FRAME_OWNER = "function(){return this[Symbol.for(arguments[0])].frames.owner(arguments[1])}"
KEEP_CHOSEN = 'function(){globalThis[Symbol.for("arc-control.chosen")]=this}'

_ATTEMPTS = 4
# The browser's words for a world that had gone before the command came, so that nothing ran.
_GONE = ("Cannot find context", "Could not find object", "Invalid remote object", "No frame")
_LEFT = ("navigated or closed", "context was destroyed")


class ScriptRejected(PageUnreachable):
    code = "script_failed"


def declaration(*, install: bool, script: str | None = None) -> str:
    """The function to call. Without `script`, it is one of two texts that never vary."""
    page_js = library()
    modules = page_js.modules if install else "null"
    return (
        f"function(){{return ({page_js.entry})"
        f"(arguments[0],arguments[1],{modules},{script or 'null'})}}"
    )


def start_scripts(*more: StartScript) -> list[Json]:
    """The parameters that add each script to a session's new documents."""
    return [
        {"source": script.source, "runImmediately": True}
        | ({} if script.main_world else {"worldName": WORLD_NAME})
        for script in (*START_SCRIPTS, *more)
    ]


class World:
    """The world is held by an object's id. A context's number could come to mean the page's own
    world, since numbering starts again in each process.

    Calls run side by side, so a late answer may not undo what a call has learnt since.
    """

    def __init__(
        self, tab: TabSession, frame_id: str | None = None, session: Session | None = None
    ) -> None:
        """By default the main frame. A frame in another process needs its own `session`."""
        self._tab = tab
        self._frame_id = frame_id
        self._session = session or tab
        self._global: str | None = None
        self._installed = False
        self._survey: ListenerSurvey | None = None
        self._commits = 0
        self.abandon = self._session.on("Page.frameNavigated", self._committed)

    async def run(self, call: PageCall, document: str | None = None) -> str | list[str]:
        """The envelope, as JSON text. A warm call is one round trip."""
        request = request_json(call, new_call_id(), document)
        for _ in range(_ATTEMPTS):
            holder = None
            try:
                if not (holder := self._global or await self._enter(call.timeout)):
                    continue
                text = await self._call(holder, request, call)
            except CommandFailed as error:
                if holder == self._global:
                    self._global = None
                left = any(words in error.reason for words in _LEFT)
                if left and holder and call.acts:
                    raise NoAnswer("The page left during the call, which may have run.") from None
                if not left and not any(words in error.reason for words in _GONE):
                    raise
                continue
            if holder == self._global:
                self._installed = text != NOT_INSTALLED
            if text != NOT_INSTALLED:
                return text
        raise KeepsNavigating

    async def frame_id_of(self, key: str, timeout: float) -> str | None:
        """For a frame's key in page_js, straight after a call. None if that frame has gone."""
        if not (self._global and self._installed):
            return None
        params = {
            "objectId": self._global,
            "functionDeclaration": FRAME_OWNER,
            "arguments": [{"value": library().key}, {"value": key}],
            "objectGroup": (group := new_call_id()),
        }
        try:
            owner = (await self._ask("Runtime.callFunctionOn", params, timeout))["result"]
            if owner.get("subtype") != "node":
                return None
            found = await self._ask("DOM.describeNode", {"objectId": owner["objectId"]}, timeout)
        except CommandFailed as error:
            if any(words in error.reason for words in _GONE + _LEFT):
                return None
            raise
        finally:
            self._session.begin("Runtime.releaseObjectGroup", {"objectGroup": group})
        frame_id: str | None = found["node"].get("frameId")
        return frame_id

    async def survey(self, timeout: float, *, listeners: bool, hosts: bool) -> Surveyed:
        if not (self._global and self._installed and self._survey):
            return "unfinished"
        ask = partial(self._ask, timeout=timeout)
        return await self._survey.run(ask, listeners=listeners, hosts=hosts)

    async def context(self, timeout: float = COMMAND_SECONDS) -> int:
        """Its number, to be used at once."""
        where = {"frameId": self._frame_id or self._tab.main_frame, "worldName": WORLD_NAME}
        world = await self._ask("Page.createIsolatedWorld", where, timeout)
        return int(world["executionContextId"])

    def _committed(self, params: Json) -> None:
        if params["frame"]["id"] == (self._frame_id or self._tab.main_frame):
            self._commits += 1
            self._global = None

    async def _enter(self, timeout: float) -> str | None:
        commits = self._commits
        context = await self.context(timeout)
        params = {"expression": GLOBAL, "contextId": context}
        found = await self._ask("Runtime.evaluate", params, timeout)
        if commits == self._commits and not self._global:
            self._global, self._installed = found["result"].get("objectId"), False
            self._survey = ListenerSurvey(self._global or "", context)
        return self._global

    async def _call(self, holder: str, request: str, call: PageCall) -> str | list[str]:
        params = {
            "objectId": holder,
            "functionDeclaration": declaration(install=not self._installed, script=call.script),
            "arguments": [{"value": library().key}, {"value": request}],
            "returnByValue": True,
        }
        answer = await self._ask("Runtime.callFunctionOn", params, call.timeout)
        if thrown := answer.get("exceptionDetails"):
            # page_js catches what an operation throws, so this is source that did not compile.
            what = thrown.get("exception", {}).get("description") or thrown["text"]
            raise ScriptRejected(f"The page could not run the script: {what[:300]}")
        text: str | list[str] = answer["result"]["value"]
        return text

    async def _ask(self, method: str, params: Json, timeout: float) -> Json:
        return await self._tab.ask(method, params, timeout=timeout, of=self._session)
