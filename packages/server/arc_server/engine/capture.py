"""Feeds a tab's console and network logs from its session."""

import time
from collections.abc import Callable, Mapping

from arc_core.console_log import ConsoleLog
from arc_core.network_log import NetworkLog
from arc_server.devtools.session import Listener, Session
from arc_server.devtools.tab import TabSession

LARGEST_BODY = 4 * 2**20

_BODIES_KEPT = 8 * LARGEST_BODY
_RELEASE_EVERY = 200


class Capture:
    """Outlives a session, so that a dropped socket loses nothing that was already heard."""

    def __init__(self, may_read: Callable[[str], bool], *, keeps_bodies: bool) -> None:
        self.console = ConsoleLog(may_read)
        self.network = NetworkLog(may_read)
        self.since = time.time()
        self._keeps_bodies = keeps_bodies
        self._session: Session | None = None
        self._calls = 0

    def follow(self, session: TabSession) -> bool:
        """Whether listening began just now."""
        if self._session is session:
            return False
        self._session = session
        self.console.resume()
        self.network.resume()
        for event, listener in self._listeners(session).items():
            session.on(event, listener)
        session.on("Runtime.consoleAPICalled", lambda _: self._count_call(session))
        session.begin("Runtime.enable")
        session.begin("Log.enable")
        buffers = {
            "maxTotalBufferSize": _BODIES_KEPT * self._keeps_bodies,
            "maxResourceBufferSize": LARGEST_BODY * self._keeps_bodies,
            "maxPostDataSize": 1,
        }
        session.begin("Network.enable", buffers)
        return True

    def _count_call(self, session: Session) -> None:
        # The page cannot free what it has logged while the session may still ask about it.
        self._calls += 1
        if self._calls % _RELEASE_EVERY == 0:
            session.begin("Runtime.releaseObjectGroup", {"objectGroup": "console"})

    def _listeners(self, session: TabSession) -> Mapping[str, Listener]:
        console, network = self.console, self.network
        return {
            "Runtime.executionContextCreated": lambda event: console.context_created(
                event, top_frame=session.main_frame
            ),
            "Runtime.executionContextDestroyed": console.context_destroyed,
            "Runtime.executionContextsCleared": console.contexts_cleared,
            "Runtime.consoleAPICalled": console.called,
            "Runtime.exceptionThrown": console.threw,
            "Log.entryAdded": console.logged,
            "Network.requestWillBeSent": network.started,
            "Network.requestWillBeSentExtraInfo": network.sent_headers,
            "Network.requestServedFromCache": network.served_from_cache,
            "Network.responseReceived": network.answered,
            "Network.responseReceivedExtraInfo": network.received_headers,
            "Network.loadingFinished": network.finished,
            "Network.loadingFailed": network.failed,
        }
