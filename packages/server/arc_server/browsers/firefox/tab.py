"""A tab as BiDi's events tell of it: its dialogs, its navigations and its frames."""

import asyncio
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from arc_core.errors import ToolError
from arc_core.redaction import redact_url
from arc_server.browsers.driver import COMMAND_SECONDS, LoadProgress, TabState
from arc_server.browsers.errors import (
    CommandTimedOut,
    DialogOpened,
    Disconnected,
    TabCrashed,
    TabInternal,
)
from arc_server.browsers.firefox.connection import CLOSED, Bidi, BidiError, Json, Listener, Params
from arc_server.browsers.firefox.scripts import CALL, helping, value_of
from arc_server.calls.results import Dialog

_EVENTS = ("browsingContext", "input.fileDialogOpened")
_BLANK = re.compile(r"about:(blank|srcdoc)([?#].*)?")
_CRASHED = ("about:blank", "about:tabcrashed")
"""What a tab shows in Firefox's own process once its page's has gone. No event tells of that."""
_LONGEST_MESSAGE = 500
_RESTORED_SECONDS = 0.1
_GONE = "The tab was closed."

UNKNOWN = ("unknown",)
"""No URL, so every origin rule refuses it."""


@dataclass
class Context:
    """The tab's own document or one of its frames."""

    parent: str | None
    url: str
    addresses: tuple[str, ...] = ()
    """Whose content it holds. A blank frame holds what it showed before."""

    def show(self, url: str) -> None:
        self.url = url
        is_blank = _BLANK.fullmatch(url) or url.startswith("about:tabcrashed")
        self.addresses = self.addresses if is_blank else (url,)


class BidiTab(TabState):
    def __init__(self, bidi: Bidi, tab_id: str) -> None:
        super().__init__()
        self.bidi = bidi
        self.id = tab_id
        self.contexts: dict[str, Context] = {}
        self.dialog_in = tab_id
        self.since = time.time()
        self.challenge: int | None = None
        """The status, if the latest navigation met a demand for HTTP authentication."""
        self.is_shown = False
        """Whether the user has been given the tab for a while."""
        self.lends_gesture = False
        """Whether what page_js does counts as a user's doing."""
        self.downloading = False
        self.on_restored: Callable[[], object] = lambda: None
        self.set_up: list[asyncio.Future[Json]] = []
        """Commands that must be over before the page is used."""
        self._closed = False
        self._navigation: str | None = None
        self._listeners: list[Listener] = []
        self._subscriptions: list[asyncio.Future[Json]] = []
        self._added: list[tuple[str, asyncio.Future[Json]]] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._stop_listening = bidi.listen(self._heard)

    @property
    def closed(self) -> bool:
        return self._closed

    @property
    def has_answered(self) -> bool:
        return True

    async def attach(self) -> None:
        try:
            await self.read_frames()
            await self.subscribe(*_EVENTS)
        except BaseException:
            self._end()
            raise
        self.bidi.begin(CALL, helping("isRestored", self.id))

    def subscribe(self, *events: str) -> asyncio.Future[Json]:
        """Only this tab's: a subscription that names none would report the user's too."""
        wanted = {"events": events, "contexts": [self.id]}
        self._subscriptions.append(self.bidi.begin("session.subscribe", wanted))
        self.set_up.append(self._subscriptions[-1])
        return self._subscriptions[-1]

    def add(self, method: str, params: Params, undo: str) -> None:
        """For what lasts in the session until `undo` is given its answer, as the tab's end does."""
        self._added.append((undo, added := self.bidi.begin(method, params)))
        self.set_up.append(added)

    def listen(self, listener: Listener) -> Callable[[], None]:
        """For the events of this tab and its frames."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Work that ends with the tab, and whose failure the next call will meet for itself."""

        def ended(task: asyncio.Task[None]) -> None:
            self._tasks.discard(task)
            if not task.cancelled():
                with suppress(ToolError):
                    task.result()

        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(ended)
        return task

    async def ask(self, method: str, params: Params, timeout: float = COMMAND_SECONDS) -> Json:
        """For a command that the page answers: a dialog ends the wait."""
        self.check()
        if self.closed:
            raise Disconnected(_GONE, sent=False)
        answer = self.bidi.begin(method, params)
        answer.add_done_callback(lambda _: self._changed())
        try:
            await self.until(lambda: answer.done() or bool(self.dialog), timeout)
            if answer.done() and not (self.closed and answer.exception()):
                return answer.result()
        except BidiError as refusal:
            if method != CALL or not refusal.is_unsupported:
                raise
            # Not in Firefox's words, which advise a flag that gives every agent the whole computer.
            url = self.contexts[self.id].url
            raise TabCrashed if url.startswith(_CRASHED) else TabInternal(url) from None
        finally:
            answer.cancel()
        if self.dialog:
            raise DialogOpened(self.dialog)
        raise Disconnected(_GONE, sent=True) if self.closed else CommandTimedOut(method, timeout)

    async def help(self, name: str, context: str, *arguments: object) -> Any:
        return value_of(await self.ask(CALL, helping(name, context, *arguments)))

    async def start_loading(self, method: str, params: Params) -> None:
        """Returns once the navigation has begun. Its answer waits for the site."""
        before, self.loading = self.loading, LoadProgress(uncommitted=True, fetching=True)
        assumed = self.loading
        answer = self.bidi.begin(method, {"context": self.id, "wait": "none", **params})
        answer.add_done_callback(lambda _: self._changed())
        # Every event replaces `loading`: with none, no navigation began.
        await self.until(lambda: answer.done() or self.loading is not assumed, 5.0)
        if self.loading is assumed:
            self.set_loading(before)
            if answer.done():
                answer.result()

    def detach(self) -> None:
        """Hear no more of a tab that stays open."""
        if not self.closed:
            self.closed_at = time.time()
            self._end()

    def refuses(self, challenge: Json) -> bool:
        """Whether a demand for HTTP authentication is turned down, and not left to the user."""
        return bool(challenge["isBlocked"]) and not self.is_shown

    def set_loading(self, progress: LoadProgress) -> None:
        self.loading = progress
        self._changed()

    def addresses_of(self, context_id: str | None) -> tuple[str, ...]:
        """A frame speaks for its own site and for that of each frame around it."""
        if (context := self.contexts.get(context_id or "")) is None:
            return UNKNOWN
        return context.addresses + (self.addresses_of(context.parent) if context.parent else ())

    async def read_frames(self) -> None:
        (top,) = await self.bidi.tree(self.id)
        self._place(top, top["parent"])

    def _place(self, info: Json, parent: str | None) -> None:
        self.contexts.setdefault(info["context"], Context(parent, "")).show(info["url"])
        for child in info["children"] or ():
            self._place(child, info["context"])

    def _heard(self, event: str, params: Json) -> None:
        context = params.get("context") or params.get("source", {}).get("context")
        if event == CLOSED:
            self._end()
        elif context in self.contexts or params.get("parent") in self.contexts:
            self._follow(event.removeprefix("browsingContext."), context, params)
            for listener in tuple(self._listeners):
                listener(event, params)
            self._changed()

    def _follow(self, event: str, context: str, params: Json) -> None:
        match event:
            case "contextCreated" if context not in self.contexts:
                self._place(params, params["parent"])
            case "contextDestroyed" if context == self.id:
                self._end()
            case "contextDestroyed":
                self.contexts.pop(context, None)
            case "userPromptOpened":
                self.dialog_in, self.dialog = context, self._dialog(params)
            case "userPromptClosed":
                self.dialog = None
                if params["type"] == "beforeunload" and not params["accepted"]:
                    self.loading = LoadProgress()
            case "navigationCommitted" | "fragmentNavigated" | "historyUpdated":
                self.contexts[context].show(params["url"])
        if context == self.id:
            self._follow_loading(event, params)

    def _follow_loading(self, event: str, params: Json) -> None:
        loading = self.loading
        is_latest = self._navigation is not None and params.get("navigation") == self._navigation
        match event:
            case "navigationStarted":
                self._navigation = params["navigation"]
                self.no_content = self.challenge = None
                self.loading = LoadProgress(True, loading.parsing, fetching=True)
                self.spawn(self._watch_for_restoring(params["navigation"]))
            case "navigationCommitted":
                self._navigation = params["navigation"]
                self.documents += 1
                self.loading = LoadProgress(parsing=True, fetching=True)
                self.bidi.begin(CALL, helping("isRestored", self.id))
            case "domContentLoaded":
                # An error page has no load event.
                more = loading.uncommitted or not is_error_page(params["url"])
                self.loading = LoadProgress(loading.uncommitted, fetching=loading.fetching and more)
            case "load" if not loading.uncommitted:
                self.loading = LoadProgress()
            case "network.authRequired" if is_latest and self.refuses(params):
                self.challenge = params["response"]["status"]
            case "network.responseStarted" if is_latest:
                status = params["response"]["status"]
                self.no_content = status if status in (204, 205) else None
            case "network.fetchError" if is_latest and params["errorText"] == "NS_BINDING_ABORTED":
                # After a 204, the navigation itself is said to fail only when the next begins.
                self._follow_loading("navigationFailed", params)
            case "navigationFailed" | "navigationAborted" | "downloadWillBegin" if is_latest:
                self.dropped_loads += loading.uncommitted
                self.loading = LoadProgress()

    async def _watch_for_restoring(self, navigation: str) -> None:
        """No event tells of a page that comes back from the cache, but its sandbox is new."""

        def over() -> bool:
            return self._navigation != navigation or not self.loading.uncommitted

        while not (await self.until(over, _RESTORED_SECONDS) or self.closed):
            with suppress(ToolError):
                if await self.help("isRestored", self.id) and not over():
                    await self.read_frames()
                    self.documents += 1
                    self.on_restored()
                    self.set_loading(LoadProgress())

    def _dialog(self, params: Json) -> Dialog:
        return Dialog(
            type=params["type"],
            message=params["message"][:_LONGEST_MESSAGE],
            url=redact_url(self.contexts[params["context"]].url)[:_LONGEST_MESSAGE],
            default_prompt=params.get("defaultValue") or "",
            has_browser_handler=True,
            sources=self.addresses_of(params["context"]),
        )

    def _end(self) -> None:
        self._closed, self.closed_at, self.dialog = True, time.time(), None
        self._stop_listening()
        for task in self._tasks:
            task.cancel()
        for each in self._subscriptions:
            if each.done() and not each.cancelled() and not each.exception():
                ended = {"subscriptions": [each.result()["subscription"]]}
                self.bidi.begin("session.unsubscribe", ended)
        for undo, added in self._added:
            if added.done() and not added.cancelled() and not added.exception():
                self.bidi.begin(undo, added.result())
        for listener in tuple(self._listeners):
            listener(CLOSED, {})
        self._changed()


def is_error_page(url: str) -> bool:
    return url.startswith(("about:neterror", "about:certerror", "about:blocked", "about:httpsonly"))
