"""A session on a tab, which follows the tab's dialogs and navigations."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from arc_core.redaction import redact_url
from arc_server.browsers.cdp.session import CLOSED, EventListener, Json, Params, Session
from arc_server.browsers.cdp.sources import Sources
from arc_server.browsers.driver import COMMAND_SECONDS, LoadProgress, TabState
from arc_server.browsers.errors import (
    CommandFailed,
    CommandTimedOut,
    DialogOpened,
    NoAnswer,
    TabCrashed,
)
from arc_server.calls.results import Dialog

T = TypeVar("T")

_LONGEST_MESSAGE = 500
_COMMITTING = "Not attached to an active page"
_COMMIT_TRIES = 100
_COMMIT_PAUSE_SECONDS = 0.05
_SAME_DOCUMENT = ("sameDocument", "historySameDocument")


async def past_commit(command: Callable[[], Awaitable[T]]) -> T:
    """While a new document is taking over, the browser turns some commands away unrun."""
    for _ in range(_COMMIT_TRIES):
        try:
            return await command()
        except CommandFailed as refusal:
            if _COMMITTING not in refusal.reason:
                raise
        await asyncio.sleep(_COMMIT_PAUSE_SECONDS)
    return await command()


class TabSession(TabState):
    """A `Session`. Make it straight after attaching: an earlier dialog can never be answered."""

    def __init__(self, session: Session, target_id: str) -> None:
        super().__init__()
        self.target_id = target_id
        self.sources = Sources(session)
        self._session = session
        self._last_committed: str | None = None
        self._follow("Page.javascriptDialogOpening", self._dialog_opened)
        self._follow("Page.javascriptDialogClosed", lambda _: setattr(self, "dialog", None))
        self._follow("Inspector.targetCrashed", self._crashed)
        self._follow("Inspector.targetReloadedAfterCrash", self._revived)
        self._follow("Page.frameStartedNavigating", self._started_navigating)
        self._follow("Page.frameStartedLoading", self._started_loading)
        self._follow("Page.frameNavigated", self._committed)
        self._follow("Page.domContentEventFired", self._parsed)
        self._follow("Page.frameStoppedLoading", self._stopped)
        session.on("Network.responseReceived", self._responded)
        self._follow(CLOSED, lambda _: setattr(self, "closed_at", time.time()))
        session.begin("Page.enable")
        self.enabled = self.sources.read_frames()
        """Done once the page has answered, which a sleeping or blocked one does not."""
        self.enabled.add_done_callback(lambda _: self._changed())

    @property
    def closed(self) -> bool:
        return self._session.closed

    @property
    def has_answered(self) -> bool:
        return self.enabled.done()

    @property
    def main_frame(self) -> str:
        """Its id. That is the target's too, until the tab goes to a prerendered page."""
        if self._last_committed:
            return self._last_committed
        if self.enabled.done() and not self.enabled.exception():
            return str(self.enabled.result()["frameTree"]["frame"]["id"])
        return self.target_id

    async def send(
        self, method: str, params: Params = None, *, timeout: float = COMMAND_SECONDS
    ) -> Json:
        return await past_commit(lambda: self._session.send(method, params, timeout=timeout))

    def begin(self, method: str, params: Params = None) -> asyncio.Future[Json]:
        return self._session.begin(method, params)

    def on(self, event: str, listener: EventListener) -> Callable[[], None]:
        return self._session.on(event, listener)

    def child(self, session_id: str) -> Session:
        return self._session.child(session_id)

    async def ask(
        self,
        method: str,
        params: Params = None,
        *,
        timeout: float = COMMAND_SECONDS,
        of: Session | None = None,
    ) -> Json:
        """`send`, for a command that the page answers: a dialog or a crash ends the wait.

        `of` is the session of a frame, if the command is for one.
        """
        return await past_commit(lambda: self._ask(method, params, timeout, of))

    async def _ask(self, method: str, params: Params, timeout: float, of: Session | None) -> Json:
        self.check()
        answer = (of or self._session).begin(method, params)
        answer.add_done_callback(lambda _: self._changed())
        try:
            await self.until(lambda: answer.done() or bool(self.dialog) or self.crashed, timeout)
            if answer.done():
                return answer.result()
        finally:
            answer.cancel()
        if self.dialog:
            raise DialogOpened(self.dialog)
        if self.crashed:
            raise NoAnswer("The page crashed during the call.", remedy=TabCrashed.remedy)
        raise CommandTimedOut(method, timeout)

    def start_loading(self, method: str, params: Params = None) -> asyncio.Future[Json]:
        """Send a command that navigates. The tab counts as loading from this moment."""
        before, self.loading = self.loading, LoadProgress(uncommitted=True, fetching=True)
        assumed, self.no_content = self.loading, None

        def answered(answer: asyncio.Future[Json]) -> None:
            # Every event replaces `loading`: with none, no navigation began.
            failed = answer.cancelled() or answer.exception()
            if self.loading is assumed and (failed or method == "Page.navigate"):
                self.loading = before
                self._changed()

        answer = self.begin(method, params)
        answer.add_done_callback(answered)
        return answer

    def _follow(self, event: str, update: EventListener) -> None:
        def listener(params: Json) -> None:
            if "frame" in params:
                of_main_frame = "parentId" not in params["frame"]
            else:
                of_main_frame = params.get("frameId") in (None, self.main_frame)
            # A dialog of any frame blocks the whole tab.
            if of_main_frame or "Dialog" in event:
                update(params)
                self._changed()

        self._session.on(event, listener)

    def _dialog_opened(self, params: Json) -> None:
        self.dialog = Dialog(
            type=params["type"],
            message=params["message"][:_LONGEST_MESSAGE],
            url=redact_url(params["url"])[:_LONGEST_MESSAGE],
            default_prompt=params.get("defaultPrompt", ""),
            has_browser_handler=params.get("hasBrowserHandler", False),
            sources=self.sources.of_dialog(params),
        )

    def _crashed(self, params: Json) -> None:
        self.crashed, self.dialog, self.loading = True, None, LoadProgress()

    def _revived(self, params: Json) -> None:
        self.crashed = False

    def _started_navigating(self, params: Json) -> None:
        self.no_content = None
        leaves = params["navigationType"] not in _SAME_DOCUMENT
        self.loading = LoadProgress(leaves, self.loading.parsing, fetching=True)

    def _responded(self, params: Json) -> None:
        is_page = params["type"] == "Document" and params.get("frameId") == self.main_frame
        if is_page and params["response"]["status"] in (204, 205):
            self.no_content = params["response"]["status"]

    def _started_loading(self, params: Json) -> None:
        self.loading = LoadProgress(self.loading.uncommitted, self.loading.parsing, fetching=True)

    def _committed(self, params: Json) -> None:
        self._last_committed = params["frame"]["id"]
        self.documents += 1
        self.crashed = False
        fresh = params.get("type") != "BackForwardCacheRestore"
        self.loading = LoadProgress(parsing=fresh, fetching=fresh)

    def _parsed(self, params: Json) -> None:
        self.loading = LoadProgress(self.loading.uncommitted, fetching=self.loading.fetching)

    def _stopped(self, params: Json) -> None:
        self.dropped_loads += self.loading.uncommitted
        self.loading = LoadProgress()
