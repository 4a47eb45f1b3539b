"""Which DevTools target a tab is. Their ids are unrelated, and a URL proves nothing."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from arc_core import urls
from arc_core.errors import ToolError
from arc_core.redaction import redact_url
from arc_server.browsers.apple.port import DebugPort, TabNotOnPort, TargetFrozen
from arc_server.browsers.cdp.session import Json, Session
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.errors import CommandFailed
from arc_server.browsers.page_script import PageCall, Send
from arc_server.clock import Clock

MARK = "data-arc-mcp-tab"
MARKING = "markTab"

_MARK_READ_SECONDS = 3.0
_SETTLING_SECONDS = 0.4


async def map_tab(
    port: DebugPort,
    clock: Clock,
    send: Send,
    address: Callable[[], Awaitable[str]],
    taken: Collection[str],
) -> TabSession:
    """Put a nonce into the tab by `send`, and attach to the one target that shows it.

    Only pages at the tab's own address are looked at. That has passed the guardrails, so a
    forbidden origin is never probed. `taken` are the targets of other tabs.
    """
    try:
        for pause in (0, _SETTLING_SECONDS):
            await clock.sleep(pause)
            nonce = secrets.token_hex(16)
            url = (await send(PageCall(MARKING, {"name": MARK, "nonce": nonce}))).tab.url
            wanted = _comparable(await address() if urls.is_error_page(url) else url)
            alike = [
                page["targetId"]
                for page in await port.pages()
                if _comparable(page["url"]) == wanted and page["targetId"] not in taken
            ]
            if session := await _marked(await port.browser(), alike, nonce):
                return session
        raise TabNotOnPort(port.number)
    except (TabNotOnPort, TargetFrozen):
        with suppress(ToolError):
            await send(PageCall(MARKING, {"name": MARK, "nonce": None}, patience=0))
        raise


def _comparable(url: str) -> str:
    if urls.scheme(url) in ("http", "https"):
        return redact_url(url, include_query=True)
    return url.partition("#")[0]


async def _marked(browser: Session, targets: list[str], nonce: str) -> TabSession | None:
    """The mark is read through the DOM domain, so no script runs in a page that is not ours."""
    attached: dict[str, str] = {}
    reads: dict[asyncio.Future[Json], str] = {}
    try:
        for target in targets:
            with suppress(CommandFailed):
                params = {"targetId": target, "flatten": True}
                attached[target] = (await browser.send("Target.attachToTarget", params))[
                    "sessionId"
                ]
                reads[browser.child(attached[target]).begin("DOM.getDocument")] = target
        # All at once: a frozen twin never answers.
        async with asyncio.timeout(_MARK_READ_SECONDS):
            while reads:
                done, _ = await asyncio.wait(reads, return_when=asyncio.FIRST_COMPLETED)
                for read in done:
                    target = reads.pop(read)
                    if not read.exception() and (root := _root_with(read.result(), nonce)):
                        return _claim(browser, attached.pop(target), target, root)
    except TimeoutError:
        raise TargetFrozen from None
    finally:
        for session_id in attached.values():
            browser.begin("Target.detachFromTarget", {"sessionId": session_id})
    return None


def _root_with(document: Json, nonce: str) -> Json | None:
    children: list[Json] = document["root"].get("children", [])
    return next((node for node in children if nonce in node.get("attributes", ())), None)


def _claim(browser: Session, session_id: str, target: str, root: Json) -> TabSession:
    def navigated(event: Json) -> None:
        # DevTools could drive the browser's settings, which no tool may.
        if "parentId" not in event["frame"] and urls.is_internal(event["frame"]["url"]):
            browser.begin("Target.detachFromTarget", {"sessionId": session_id})

    session = browser.child(session_id)
    session.on("Page.frameNavigated", navigated)
    session.begin("DOM.removeAttribute", {"nodeId": root["nodeId"], "name": MARK})
    session.begin("DOM.disable")
    return TabSession(session, target)
