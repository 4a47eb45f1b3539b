"""`FrameDriver`: page_js in the sandbox of a tab's document, or of one of its frames."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arc_server.browsers.driver import Chooser, Surveyed
from arc_server.browsers.errors import KeepsNavigating, NoAnswer, TabInternal, Unsupported
from arc_server.browsers.firefox.connection import BidiError, Json
from arc_server.browsers.firefox.scripts import CALL, calling, helping, source, value_of
from arc_server.browsers.firefox.tab import BidiTab, is_error_page
from arc_server.browsers.page_script import (
    NOT_INSTALLED,
    PageCall,
    PageReply,
    library,
    new_call_id,
    read_envelope,
    request_json,
)

_ATTEMPTS = 4
_MOST_LISTENERS = 2000
_LEFT = ("no such frame", "unknown error")
_LISTENERS = 'function(){return window[Symbol.for("arc-control/listeners")]?.()}'


@dataclass(frozen=True)
class BidiFrame:
    tab: BidiTab
    context: str
    url: str = ""

    async def run(self, call: PageCall, document: str | None = None) -> PageReply:
        page_js, install = library(), False
        request = request_json(call, new_call_id(), document)
        for _ in range(_ATTEMPTS):
            modules = page_js.modules if install else "null"
            function = (
                f"function(key,request,kind){{return ({source('finish')})(kind,"
                f"()=>({page_js.entry})(key,request,{modules},{call.script or 'null'}))}}"
            )
            try:
                params = calling(function, self.context, page_js.key, request, _kind_of(call))
                params["userActivation"] = self.tab.lends_gesture
                text, shows = value_of(await self.tab.ask(CALL, params, call.timeout))
            except BidiError as error:
                if error.kind not in _LEFT:
                    raise
                if call.acts:
                    raise NoAnswer("The page left during the call, which may have run.") from None
                continue
            if text is None:
                raise TabInternal(shows.partition("?")[0])
            if not (install := text == NOT_INSTALLED):
                # Even a hidden tab draws once a second.
                reply = replace(read_envelope(text, self.tab.id, "unpinned"), awaits_frame=False)
                if self.tab.challenge and self.context == self.tab.id:
                    return _as_error_page(replace(reply, http_status=self.tab.challenge))
                return _as_error_page(reply) if is_error_page(shows) else reply
        raise KeepsNavigating

    async def child(self, key: str, timeout: float) -> "BidiFrame | None":
        try:
            asked = helping("frameWindow", self.context, library().key, key)
            window = value_of(await self.tab.ask(CALL, asked, timeout))
            if not window:
                return None
            context = window["value"]["context"]
            only = {"root": context, "maxDepth": 0}
            (info,) = (await self.tab.ask("browsingContext.getTree", only, timeout))["contexts"]
        except BidiError as error:
            if error.kind in _LEFT:
                return None
            raise
        return BidiFrame(self.tab, context, info["url"])

    async def survey(self, *, listeners: bool, hosts: bool, timeout: float) -> Surveyed:
        """BiDi lists no listeners, so only a page that `listeners.js` has watched tells its own."""
        roots: list[Json] = []
        if hosts:
            found = await self.tab.help("possibleHosts", self.context, library().key)
            roots = [root for host in found if (root := host["value"].get("shadowRoot"))]
        listening = None
        if listeners:
            asked = calling(_LISTENERS, self.context, main_world=True)
            listening = value_of(await self.tab.ask(CALL, asked, timeout))
        told = [
            _array(_shared(node), {"type": "number", "value": kind})
            for node, kind in [*((root, 0) for root in roots), *(listening or ())[:_MOST_LISTENERS]]
        ]
        replaces = {"type": "boolean", "value": listening is not None}
        learn = calling(source("learn"), self.context, library().key, _array(*told), replaces)
        await self.tab.ask(CALL, learn, timeout)
        if listeners and (listening is None or len(listening) > _MOST_LISTENERS):
            return "unfinished"
        return "new roots" if roots else "done"

    async def set_files(self, mark: str, paths: Sequence[Path]) -> bool:
        if len(found := await self.tab.help("takeMarked", self.context, mark)) != 1:
            return False
        ((field, window),) = found
        await BidiChooser(self.tab, window["value"]["context"], field).fill(paths)
        return True

    @asynccontextmanager
    async def choosing(self, opened: Callable[[Chooser], None]) -> AsyncIterator[None]:
        """A tab in the background shows no chooser."""

        def heard(event: str, params: Json) -> None:
            if event == "input.fileDialogOpened" and (field := params.get("element")):
                opened(BidiChooser(self.tab, params["context"], field, params["multiple"]))

        stop_listening = self.tab.listen(heard)
        self.tab.lends_gesture = True
        try:
            yield
        finally:
            self.tab.lends_gesture = False
            stop_listening()


@dataclass(frozen=True)
class BidiChooser:
    tab: BidiTab
    context: str
    field: Json
    takes_several: bool = True

    async def accept(self) -> str:
        return str(self.field.get("value", {}).get("attributes", {}).get("accept", ""))

    async def fill(self, paths: Sequence[Path]) -> None:
        where = {"context": self.context, "element": _shared(self.field)}
        await self.tab.ask("input.setFiles", where | {"files": list(map(str, paths))})

    async def hand_to_page(self) -> None:
        raise Unsupported("Firefox did not take the files.")


def _kind_of(call: PageCall) -> str:
    if call.script:
        return "scripted"
    return "acts" if call.acts and call.op not in ("traverse", "reload") else "reads"


def _as_error_page(reply: PageReply) -> PageReply:
    """Firefox's error page has the address that failed for its location, and never completes."""
    return replace(reply, tab=replace(reply.tab, url="about:neterror"), ready="complete")


def _shared(node: Json) -> Json:
    return {"sharedId": node["sharedId"]}


def _array(*items: Json) -> Json:
    return {"type": "array", "value": items}
