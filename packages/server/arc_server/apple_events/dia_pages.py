"""Dia's `execute`, which drops a call that comes soon after another and answers with nothing.

A script whose page goes away under it answers with nothing too. So an action is sent again only
under the same id and to the same document, where page_js knows whether it has already run.
"""

from arc_server import page_script
from arc_server.apple_events.application import Application
from arc_server.apple_events.errors import JavaScriptOff
from arc_server.apple_events.pacing import Pacer
from arc_server.apple_events.pages import Lost, NothingRan, Pages
from arc_server.apple_events.routes import Routes
from arc_server.browser import NoAnswer, PageCall, PageReply
from arc_server.clock import Clock

_RETRY_SECONDS = 2.0
_PROBE_RETRY_SECONDS = 1.0
_SHORTEST_PAUSE = 0.005
_LONGEST_PAUSE = 0.3
_MOST_DOCUMENTS = 3


class MayHaveRun(NoAnswer):
    def __init__(self) -> None:
        super().__init__(
            "The tab gave no answer: it may be asleep, or have begun to load. "
            "The action may have run, but not twice."
        )


class DiaPages(Pages):
    def __init__(
        self, app: Application, routes: Routes, clock: Clock, pacer: Pacer, remedy: str
    ) -> None:
        super().__init__(app, routes, clock)
        self._pacer = pacer
        self._remedy = remedy
        # Nobody has measured the pause that Dia needs, so it is learnt from what gets dropped.
        self._pause = 0.0

    async def _execute(
        self, tab_id: str, call: PageCall, call_id: str, seconds: float, *, install: bool = False
    ) -> PageReply:
        document = self.last_document(tab_id) if call.acts else None
        for _ in range(_MOST_DOCUMENTS):
            if call.acts and document is None:
                document = (await self._ping(tab_id, _RETRY_SECONDS)).document
            reply = await self._insist(tab_id, call, call_id, seconds, install, document)
            if reply and document in (None, reply.document):
                return reply
            # The tab has navigated since its last answer, and the new document ran nothing.
            document, install, call_id = None, True, f"{call_id}+" if reply else call_id
        raise NothingRan

    async def _insist(
        self,
        tab_id: str,
        call: PageCall,
        call_id: str,
        seconds: float,
        install: bool,
        document: str | None,
    ) -> PageReply | None:
        probe = call.op == page_script.PING.op
        # Only our own pauses count, and not the wait while other calls have their turn.
        patience = min(seconds, _PROBE_RETRY_SECONDS if probe else _RETRY_SECONDS)
        pause, in_doubt = self._pause, False
        while True:
            try:
                async with self._pacer.after(pause):
                    reply = await self._send(tab_id, call, call_id, seconds, install, document)
            except Lost:
                in_doubt = call.acts
            except NothingRan:
                if in_doubt:
                    raise MayHaveRun from None
                raise
            else:
                if in_doubt and (reply and reply.document) != document:
                    raise MayHaveRun
                self._pause = pause if pause > self._pause else self._pause * 0.98
                return reply
            pause = min(max(pause * 2, _SHORTEST_PAUSE), _LONGEST_PAUSE)
            if (patience := patience - pause) < 0:
                # For a probe this is how an unloaded tab shows: it never answers.
                raise MayHaveRun if in_doubt else TimeoutError if probe else Lost

    async def _evaluate(
        self, tab_id: str, source: str, seconds: float, *, repeatable: bool
    ) -> str | list[str]:
        try:
            return await super()._evaluate(tab_id, source, seconds, repeatable=repeatable)
        except JavaScriptOff as error:
            error.remedy = self._remedy
            raise
