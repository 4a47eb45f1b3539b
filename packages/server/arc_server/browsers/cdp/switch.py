"""A setting of a session that is on only while something needs it."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from arc_server.browsers.cdp.session import CLOSED
from arc_server.browsers.cdp.tab import TabSession


class Switch:
    """On while it is held, and for a while after it was renewed."""

    def __init__(self, session: TabSession, turn: Callable[[bool], object]) -> None:
        self._turn = turn
        self._holders = 0
        self._expiry: asyncio.TimerHandle | None = None
        session.on(CLOSED, lambda _: self._expiry.cancel() if self._expiry else None)

    def renew(self, seconds: float) -> bool:
        """Never shortens an earlier renewal. True if that had run out."""
        loop = asyncio.get_running_loop()
        ends = loop.time() + seconds
        if earlier := self._expiry:
            earlier.cancel()
            ends = max(ends, earlier.when())
        else:
            self.hold()
        self._expiry = loop.call_at(ends, self._expire)
        return earlier is None

    def restart(self) -> None:
        if self._holders:
            self._turn(False)
            self._turn(True)

    def hold(self) -> None:
        self._holders += 1
        if self._holders == 1:
            self._turn(True)

    @contextmanager
    def held(self) -> Iterator[None]:
        self.hold()
        try:
            yield
        finally:
            self._release()

    def _expire(self) -> None:
        self._expiry = None
        self._release()

    def _release(self) -> None:
        self._holders -= 1
        if not self._holders:
            self._turn(False)
