"""Runs page_js through `execute`, which hangs where it should fail."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, replace

from arc_core import urls
from arc_core.errors import ToolError
from arc_server.browsers import page_script
from arc_server.browsers.apple.application import Application
from arc_server.browsers.apple.errors import EventFailed, JavaScriptOff, WorkerDied
from arc_server.browsers.apple.routes import Routes
from arc_server.browsers.errors import NoAnswer, TabAsleep, TabInternal, TabLoading, TabNotFound
from arc_server.browsers.page_script import PageCall, PageReply
from arc_server.clock import Clock

_WARM_SECONDS = 30.0
_PROBE_SECONDS = (2.0, 1.5)
# A probe that falls into the start of a navigation is lost, so there the first ones are brief.
_NAVIGATING_PROBE_SECONDS = (0.4, 1.0, 2.0)
# After a navigation is asked for, `loading` may read false and `url` may be the new-tab page's.
_NAVIGATING_SECONDS = 1.5
_LOADING_SHOWS_SECONDS = 0.15
_WATCH_AFTER_SECONDS = 2.5
_REPLY_IN_TRANSIT_SECONDS = 0.5
_MOST_SENDS = 4
_LOOK_FIRST = (
    "Do not repeat it, or reload the tab, before you have read the page. If the tab goes on giving "
    "no answer, ask the user to look for a dialog in it."
)


class NothingRan(Exception):
    """The tab turned out to be loading."""


class Lost(Exception):
    """No reply will come, and nobody knows whether the call ran."""


class NeverArrived(Lost):
    """The document that it was meant for has since answered that it never saw the call."""


@dataclass
class _Condition:
    """What is known of one tab's page."""

    location: str = "unpinned"
    answered_at: float = float("-inf")
    navigating_since: float = float("-inf")
    seen_loading: bool = False
    document: str | None = None

    def cool(self) -> None:
        self.answered_at = float("-inf")


class Pages:
    def __init__(self, app: Application, routes: Routes, clock: Clock) -> None:
        self._app = app
        self._routes = routes
        self._clock = clock
        self._conditions: dict[str, _Condition] = {}

    def expect_navigation(self, tab_id: str) -> None:
        condition = self._condition(tab_id)
        condition.cool()
        condition.navigating_since = self._clock.now()
        condition.seen_loading, condition.document = False, None

    def forget(self, tab_id: str) -> None:
        self._conditions.pop(tab_id, None)

    def is_warm(self, tab_id: str) -> bool:
        return self._clock.now() - self._condition(tab_id).answered_at <= _WARM_SECONDS

    def last_document(self, tab_id: str) -> str | None:
        """The document that answered last, unless the tab has been sent elsewhere since."""
        return self._condition(tab_id).document

    async def probe(self, tab_id: str, seconds: float, patience: float) -> PageReply:
        """One harmless call, even to a warm tab. Raises `TabAsleep` if no answer comes."""
        self._condition(tab_id).cool()
        patient_until = self._clock.now() + patience
        return await self._probe_until_answered(tab_id, page_script.PING, patient_until, (seconds,))

    async def run(self, tab_id: str, call: PageCall) -> PageReply:
        try:
            return await self._run(tab_id, call, self._clock.now() + call.patience)
        except TabNotFound:
            self.forget(tab_id)
            raise
        except BaseException:
            self._condition(tab_id).cool()
            raise

    async def _run(self, tab_id: str, call: PageCall, patient_until: float) -> PageReply:
        if call.op == page_script.PING.op:
            return await self._probe_until_answered(tab_id, call, patient_until)
        condition = self._condition(tab_id)
        call_id, second_try = page_script.new_call_id(), False
        for _ in range(_MOST_SENDS):
            if not self.is_warm(tab_id):
                await self._probe_until_answered(tab_id, page_script.PING, patient_until)
            try:
                return await self._work(tab_id, call, call_id)
            except NothingRan:
                condition.cool()
            except (Lost, WorkerDied) as loss:
                # Under the same id, which a document runs once, should the first yet arrive.
                if isinstance(loss, NeverArrived) and not second_try:
                    second_try = True
                    continue
                condition.cool()
                call_id = page_script.new_call_id()
                if call.acts:
                    await self._raise_if_scripts_are_off(tab_id)
                    raise NoAnswer(
                        "The tab gave no answer, perhaps because it began to load. "
                        "The action may have run; it was not sent again."
                    ) from None
        raise TabLoading

    async def _probe_until_answered(
        self,
        tab_id: str,
        ping: PageCall,
        patient_until: float,
        seconds: tuple[float, ...] = _PROBE_SECONDS,
    ) -> PageReply:
        """`loading` reveals neither a sleeping tab nor an internal one. A probe is disposable."""
        condition = self._condition(tab_id)
        limits = iter(_NAVIGATING_PROBE_SECONDS if self._navigating(tab_id) else seconds)
        limit: float | None = next(limits)
        empty_before = False
        while limit:
            await self._wait_until_loaded(tab_id, patient_until)
            try:
                reply = await self._ping(tab_id, limit, ping)
            except NothingRan:
                condition.seen_loading = True
            except Lost:
                # A page that goes away under a script answers nothing too, but not twice running.
                if empty_before:
                    raise await self._cause_of_silence(tab_id) from None
                empty_before = True
            except (TimeoutError, WorkerDied):
                self._routes.doubt(tab_id)
                limit = next(limits, None)
            else:
                if not reply.leaving or self._clock.now() >= patient_until:
                    return reply
                await self._clock.sleep(0.05)
        await self._wait_until_loaded(tab_id, self._clock.now())
        raise TabAsleep

    async def _wait_until_loaded(self, tab_id: str, patient_until: float) -> None:
        condition = self._condition(tab_id)
        shows_by = condition.navigating_since + _LOADING_SHOWS_SECONDS
        seconds = max(patient_until, shows_by) - self._clock.now()
        async for _ in self._clock.polls(seconds, longest_pause=0.1):
            address = await self._routes.ask("addressOnceLoaded", tab_id)
            if address is None:
                condition.seen_loading = True
                if self._clock.now() >= patient_until:
                    break
                continue
            condition.location, url = address["location"], address["url"] or ""
            if urls.is_internal(url) and not self._navigating(tab_id):
                raise TabInternal(url)
            if not url or urls.is_internal(url):
                continue
            if condition.seen_loading or self._clock.now() >= shows_by:
                return
        raise TabLoading

    async def _work(self, tab_id: str, call: PageCall, call_id: str) -> PageReply:
        """Real work gets the time that it needs, while a watch looks for a sign that it is lost."""
        document = self.last_document(tab_id)
        work = asyncio.create_task(self._execute(tab_id, call, call_id, call.timeout))
        watch = asyncio.create_task(self._until_lost(tab_id, call_id))
        try:
            await asyncio.wait([work, watch], return_when=asyncio.FIRST_COMPLETED)
            if work.done():
                return work.result()
            raise NeverArrived if watch.result() == (document or "") else Lost
        except TimeoutError:
            ran = " The action may have run; it was not sent again." if call.acts else ""
            raise NoAnswer(
                f"The page did not answer in {call.timeout:.0f} s: a dialog may be open, "
                f"or a script is still running.{ran}",
                remedy=_LOOK_FIRST if call.acts else None,
            ) from None
        finally:
            for task in (work, watch):
                if not task.cancel() and not task.cancelled():
                    task.exception()

    async def _until_lost(self, tab_id: str, call_id: str) -> str | None:
        """Returns if the page loads, or with a document that says it has not seen the call."""
        ping = replace(page_script.PING, args={"seen": call_id})
        pause, document = _WATCH_AFTER_SECONDS, None
        await self._clock.sleep(pause)
        while True:
            address = await self._routes.ask("addressOnceLoaded", tab_id)
            if address is None or urls.is_internal(address["url"] or ""):
                break
            with suppress(TimeoutError, NothingRan, Lost, WorkerDied):
                if not (reply := await self._ping(tab_id, pause, ping)).value:
                    document = None if reply.leaving else reply.document
                    break
            await self._clock.sleep(_REPLY_IN_TRANSIT_SECONDS)
            pause *= 2
        await self._clock.sleep(_REPLY_IN_TRANSIT_SECONDS)
        return document

    async def _raise_if_scripts_are_off(self, tab_id: str) -> None:
        with suppress(TimeoutError, NothingRan, WorkerDied):
            try:
                await self._ping(tab_id, _REPLY_IN_TRANSIT_SECONDS)
            except Lost:
                raise await self._cause_of_silence(tab_id) from None

    async def _cause_of_silence(self, tab_id: str) -> ToolError:
        """A sleeping tab is only thought to hang. If another tab answers, scripts are not off."""
        warm = [other for other in self._conditions if other != tab_id and self.is_warm(other)]
        if warm:
            with suppress(ToolError, TimeoutError, NothingRan, Lost):
                await self._ping(warm[-1], _PROBE_SECONDS[0])
                return TabAsleep()
        return JavaScriptOff(self._app.name, "The tab may also be asleep: switch_to_tab wakes it.")

    async def _ping(
        self, tab_id: str, seconds: float, ping: PageCall = page_script.PING
    ) -> PageReply:
        return await self._execute(tab_id, ping, page_script.new_call_id(), seconds, install=True)

    async def _execute(
        self, tab_id: str, call: PageCall, call_id: str, seconds: float, *, install: bool = False
    ) -> PageReply:
        reply = await self._send(tab_id, call, call_id, seconds, install)
        return reply or await self._execute(tab_id, call, call_id, seconds, install=True)

    async def _send(
        self,
        tab_id: str,
        call: PageCall,
        call_id: str,
        seconds: float,
        install: bool,
        document: str | None = None,
    ) -> PageReply | None:
        """None from a document that lacks page_js."""
        source = page_script.expression(call, call_id, install=install, document=document)
        text = await self._evaluate(tab_id, source, seconds, repeatable=not call.acts)
        if text == page_script.NOT_INSTALLED:
            return None
        condition = self._condition(tab_id)
        reply = page_script.read_envelope(text, tab_id, condition.location)
        if not reply.leaving:
            condition.answered_at, condition.document = self._clock.now(), reply.document
        elif call.acts or not self._navigating(tab_id):
            self.expect_navigation(tab_id)
        return reply

    async def _evaluate(
        self, tab_id: str, source: str, seconds: float, *, repeatable: bool
    ) -> str | list[str]:
        try:
            outcome = await self._routes.reach(
                tab_id,
                lambda route: self._app.send(
                    "execute", route | {"source": source}, seconds, repeatable=repeatable
                ),
            )
        except EventFailed as error:
            # What Arc says while the setting is off is not known, so any refusal may mean that.
            raise JavaScriptOff(self._app.name, error.cause) from None
        if outcome is None:
            raise NothingRan
        # The result is the JSON of the value. An empty one may be "", null or the text `null`.
        with suppress(ValueError):
            if isinstance(text := json.loads(outcome["text"] or "null"), str | list) and text:
                return text
        raise Lost

    def _condition(self, tab_id: str) -> _Condition:
        return self._conditions.setdefault(tab_id, _Condition())

    def _navigating(self, tab_id: str) -> bool:
        return self._clock.now() - self._condition(tab_id).navigating_since < _NAVIGATING_SECONDS
