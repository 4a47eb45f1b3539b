"""Watches a tab from just before an action until the work that it started is over."""

import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from arc_core.errors import ToolError
from arc_core.redaction import redact_urls_in
from arc_server.browsers.driver import TabActivity, TabDriver
from arc_server.browsers.errors import TabLoading
from arc_server.calls.call import Call
from arc_server.calls.outcome import Consequences
from arc_server.calls.results import Result
from arc_server.page import ops
from arc_server.page.drawing import await_frame
from arc_server.page.frames import FrameGone
from arc_server.page.loading import load_of, load_polls
from arc_server.page.page import Page

USUAL_QUIET_MS = 300
QUIET_CAP_MS = 1500
ARRIVED = "A new page has loaded."

_WORK_CAP_MS = 5000
_NEW_PAGE_MS = 2000
_POLL_SECONDS = 2.0
_LOAD_PAUSE_MS = 15
_SHORTEST_QUIET_PAUSE_MS = 25
_MOST_LINES = 5
_LONGEST_LINE = 300


class Settled(Result):
    settled_ms: int | None
    settled: bool | None = None
    mutations: int | None = None
    pending: list[str] | None = None
    settle_note: str | None = None


def _unmeasured(note: str, pending: list[str] | None = None) -> Settled:
    return Settled(settled_ms=None, settle_note=note, pending=pending)


@dataclass
class ActionWatch:
    page: Page
    call: Call
    driver: TabDriver | None
    activity: TabActivity
    settle_ms: float | None
    """The quiet period that was asked for, in place of following the action's work."""
    seen: ops.Quiet | None = None
    """The latest word from the documents that were acted on."""
    tracker: ops.Tracker | None = None
    _document: str = ""
    _began: float = 0
    _was_loading: bool = False

    async def begin(self) -> None:
        follows = self.settle_ms is None and self.page.mine and self.driver is not None
        watch = ops.watch(id=secrets.token_hex(12), follows=follows)
        self.page.run_first_in_frames(watch)
        reply = await self.page.send(watch)
        self.tracker, self._document = reply.value, reply.document

    async def settle(self) -> Settled:
        self._began = self.page.clock.now()
        pause_ms = 0 if self.tracker else self._quiet_ms
        while True:
            while not self._has_left():
                await self.page.clock.sleep(min(pause_ms, self._left_ms()) / 1000)
                last = self._left_ms() < _SHORTEST_QUIET_PAUSE_MS
                if not (seen := await self._look(last=last)) or self._has_left():
                    break
                pause_ms = seen["pauseMs"]
                if last or not pause_ms:
                    return self._verdict(seen)
                if not self.tracker:
                    pause_ms = max(pause_ms, _SHORTEST_QUIET_PAUSE_MS)
            if settled := await self._follow_load():
                return settled
            # Only the frame that was acted on has gone, and the page around it may be at work.
            self.page.return_to(None)

    async def end(self) -> None:
        """For an action that is not to settle, since it has failed or has been waited for."""
        if not self._has_left():
            with suppress(ToolError):
                await self._look(last=True)

    def consequences(self) -> Consequences:
        if not (seen := self.seen):
            return Consequences()
        failed = [line for line in seen["failed"] if self._may_name(line)]
        status = failed[0].partition(" ")[0] if failed else ""
        return Consequences(
            announced=_lines(seen["announced"]),
            selection=seen["selection"],
            opened=_lines(seen.get("opened", [])),
            invalid_fields=_lines(seen.get("invalidFields", [])),
            page_errors=_lines([redact_urls_in(error) for error in seen["errors"]]),
            failed_requests=_lines(failed),
            http_status=int(status) if status.isdecimal() and len(status) == 3 else None,
        )

    @property
    def _quiet_ms(self) -> float:
        return self.settle_ms or USUAL_QUIET_MS

    def _left_ms(self, *, loading: bool = False) -> float:
        """A page that never goes quiet gets less time than work that is known to be under way."""
        if any(self._loads()):
            self._was_loading = True
        known = self.settle_ms is None and (self.tracker or loading or self._was_loading)
        spent_ms = (self.page.clock.now() - self._began) * 1000
        return max(0, (_WORK_CAP_MS if known else QUIET_CAP_MS) - spent_ms)

    def _has_left(self) -> bool:
        last = self.page.last
        return last is not None and (last.leaving or last.document != self._document)

    def _loads(self) -> Iterator[str]:
        """A tracker that was there from the start knows better which requests are the action's."""
        for load in self.activity.loads.values() if self.settle_ms is None else ():
            if load.kind != "data" or self.tracker != "whole":
                yield f"{load.method} {load.url}"

    def _may_name(self, line: str) -> bool:
        url = line.rpartition(" ")[2]
        return "://" not in url or self.page.guard.rules.may_read(url)

    def _named(self, work: list[str]) -> list[str] | None:
        return _lines([line if self._may_name(line) else "request" for line in work])

    async def _look(self, *, last: bool) -> ops.Quiet | None:
        """None if a document has gone."""
        page, seconds = self.page, max(_POLL_SECONDS, self._left_ms() / 1000)
        look = ops.quiet(quiet_ms=self._quiet_ms, last=last, busy=any(self._loads()))
        look = replace(look, patience=0, timeout=seconds)
        try:
            inner = await page.frame.run(look) if page.frame else None
            if page.frame and not inner:
                return None
            seen = await page.run(look.with_args(notBeforeMs=inner["pauseMs"]) if inner else look)
        except (TabLoading, FrameGone):
            return None
        if seen:
            self.seen = seen = _together(seen, inner) if inner else seen
        return seen

    def _verdict(self, seen: ops.Quiet) -> Settled:
        settled, pending, note = not seen["pauseMs"], None, None
        if not settled:
            pending = self._named([*seen["pending"], *self._loads()])
            waited = round((self.page.clock.now() - self._began) * 10) * 100
            still = "at work" if pending else "changing"
            note = f"The page was still {still} after {waited} ms. wait_for can wait longer."
        counts = {"settled_ms": seen["settledMs"], "mutations": seen["mutations"]}
        return Settled(**counts, settled=settled, pending=pending, settle_note=note)

    async def _follow_load(self) -> Settled | None:
        """None if the tab has stayed where it was, and only a frame went."""
        page, call = self.page, self.call
        frame_went = page.frame is not None and not self._has_left()
        async for _ in load_polls(page, call, self._left_ms(loading=self.driver is not None)):
            load = await load_of(page)
            if load.loaded and load.document != self._document:
                call.report(Consequences(navigated=True))
                return await self._arrive()
            if load.loaded and frame_went and self.tracker:
                return None
            if load.loaded:
                return _unmeasured(
                    "Something loaded, such as a frame or a download, and the page stayed."
                )
        await page.refresh()
        stays = page.last and page.last.document == self._document
        if stays and not await page.browser.is_loading(page.id):
            return _unmeasured("The page began to leave, and has not yet.")
        call.report(Consequences(navigated=True))
        if not stays and page.last and page.last.ready != "loading" and self.settle_ms is None:
            # One slow picture holds up the load of a page that has said all it has to say.
            page.return_to(None)
            await self._read_alerts()
        return _unmeasured("A page is still loading: call wait_for_load.")

    async def _arrive(self) -> Settled:
        """An application asks for its data once it has loaded, and a form's answer is an alert."""
        page = self.page
        page.return_to(None)
        if self.settle_ms is not None:
            return _unmeasured(ARRIVED)
        loads = self.activity.loads
        async for _ in self.call.polls(min(_NEW_PAGE_MS, self._left_ms()), _LOAD_PAUSE_MS / 1000):
            if not loads:
                await await_frame(page)
            if not loads:
                break
        await self._read_alerts()
        return _unmeasured(ARRIVED, self._named([f"{e.method} {e.url}" for e in loads.values()]))

    async def _read_alerts(self) -> None:
        with suppress(ToolError):
            alerts = await self.page.run(replace(ops.alerts(), patience=0, timeout=_POLL_SECONDS))
            if self.seen:
                self.seen["announced"] += alerts["announced"]
            else:
                self.call.report(Consequences(announced=_lines(alerts["announced"])))
            self.call.report(Consequences(invalid_fields=_lines(alerts["invalidFields"])))


def _together(top: ops.Quiet, inner: ops.Quiet) -> ops.Quiet:
    return {
        "pauseMs": top["pauseMs"],
        "settledMs": max(top["settledMs"], inner["settledMs"]),
        "mutations": top["mutations"] + inner["mutations"],
        "edited": top["edited"] or inner["edited"],
        "undone": top["undone"] or inner["undone"],
        "opens": top["opens"] or inner["opens"],
        "selection": inner["selection"] or top["selection"],
        "pending": inner["pending"] + top["pending"],
        "announced": inner["announced"] + top["announced"],
        "opened": inner.get("opened", []) + top.get("opened", []),
        "invalidFields": inner.get("invalidFields", []) + top.get("invalidFields", []),
        "errors": inner["errors"] + top["errors"],
        "failed": inner["failed"] + top["failed"],
    }


def _lines(texts: list[str]) -> list[str] | None:
    cut = (text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…" for text in texts)
    return list(dict.fromkeys(cut))[:_MOST_LINES] or None
