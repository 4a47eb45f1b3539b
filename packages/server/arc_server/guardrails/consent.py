"""The sites outside the allowed list that the user has allowed when asked."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from enum import StrEnum


class Answer(StrEnum):
    ONCE = "this once"
    RUN = "for this run"
    NO = "no"


@dataclass(frozen=True)
class Question:
    """It holds no words of the agent's or of a page's, which could plead their own case."""

    origin: str
    tool: str


@dataclass(frozen=True)
class Asker:
    """A way to reach the user. `ask` gives None if they did not answer."""

    ask: Callable[[Question], Awaitable[Answer | None]]
    between_calls: bool = False
    """Whether the client asks while no call of its own is waiting, so that there is no hurry."""


class Consent:
    def __init__(self, *, asks: bool) -> None:
        self.asks = asks
        self.for_run: set[str] = set()
        self._for_call: ContextVar[set[str]] = ContextVar("for_call")
        self._unused: set[str] = set()

    def covers(self, origin: str) -> bool:
        return origin in self.for_run or origin in self._for_call.get(())

    @contextmanager
    def during_call(self, *, changes: bool) -> Iterator[None]:
        """A consent for this once ends with the block, even in tasks that outlive it."""
        origins = set(self._unused)
        if changes:
            self._unused.clear()
        token = self._for_call.set(origins)
        try:
            yield
        finally:
            origins.clear()
            self._for_call.reset(token)

    def grant(self, origin: str, answer: Answer) -> None:
        (self.for_run if answer is Answer.RUN else self._for_call.get()).add(origin)

    def keep_for_next_change(self, origin: str) -> None:
        """For a consent that came too late for its own call."""
        self._unused.add(origin)
