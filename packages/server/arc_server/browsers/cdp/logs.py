"""`Logs` from the events of the Runtime, Log and Network domains."""

import base64
from collections.abc import Mapping

from arc_core.console_log import ConsoleLog
from arc_core.network_log import NetworkLog
from arc_server.browsers.cdp.session import EventListener
from arc_server.browsers.cdp.switch import Switch
from arc_server.browsers.cdp.tab import TabSession
from arc_server.browsers.driver import LARGEST_BODY
from arc_server.browsers.errors import CommandFailed

_BODIES_KEPT = 8 * LARGEST_BODY
_RELEASE_EVERY = 200


class CdpLogs:
    def __init__(self, session: TabSession, network: Switch) -> None:
        self._network = network
        self._session = session
        self._calls = 0

    def feed(self, console: ConsoleLog, network: NetworkLog, *, keeps_bodies: bool) -> None:
        session = self._session
        for event, listener in self._listeners(console, network).items():
            session.on(event, listener)
        session.on("Runtime.consoleAPICalled", lambda _: self._count_call())
        session.begin("Runtime.enable")
        session.begin("Log.enable")
        buffers = {
            "maxTotalBufferSize": _BODIES_KEPT * keeps_bodies,
            "maxResourceBufferSize": LARGEST_BODY * keeps_bodies,
            "maxPostDataSize": 1,
        }
        self._network.hold()
        session.begin("Network.enable", buffers)

    async def body(self, request_id: str) -> str | None:
        try:
            got = await self._session.ask("Network.getResponseBody", {"requestId": request_id})
        except CommandFailed:
            return None
        body: str = got["body"]
        return base64.b64decode(body).decode(errors="replace") if got["base64Encoded"] else body

    def _count_call(self) -> None:
        # The page cannot free what it has logged while the session may still ask about it.
        self._calls += 1
        if self._calls % _RELEASE_EVERY == 0:
            self._session.begin("Runtime.releaseObjectGroup", {"objectGroup": "console"})

    def _listeners(self, console: ConsoleLog, network: NetworkLog) -> Mapping[str, EventListener]:
        of_message, of_request = self._session.sources.of_message, self._session.sources.of_request
        return {
            "Runtime.consoleAPICalled": lambda event: console.called(event, of_message(event)),
            "Runtime.exceptionThrown": lambda event: console.threw(event, of_message(event)),
            "Log.entryAdded": lambda event: console.logged(event, of_message(event)),
            "Network.requestWillBeSent": lambda event: network.started(event, of_request(event)),
            "Network.requestWillBeSentExtraInfo": network.sent_headers,
            "Network.requestServedFromCache": network.served_from_cache,
            "Network.responseReceived": network.answered,
            "Network.responseReceivedExtraInfo": network.received_headers,
            "Network.loadingFinished": network.finished,
            "Network.loadingFailed": network.failed,
        }
