"""Finds the answer to a request. Actions match in order; reads are answered from the state that
the last action left, however often they come, so the speed of the machine makes no difference."""

import difflib
from dataclasses import dataclass, field

from arc_simulator.transcript.file import Exchange, Json, Step, Transcript, readable
from arc_simulator.transcript.requests import Chosen, Request


class Mismatch(Exception):
    pass


@dataclass(frozen=True)
class Played:
    outcome: Json
    events: list[Json] = field(default_factory=list)


class Player:
    def __init__(self, transcript: Transcript) -> None:
        self._steps = transcript.steps
        self._chosen = Chosen()
        self._at = 0
        self._state = {read.key: read for read in self._steps[0].reads}
        self._mismatch: str | None = None
        self.asked: list[list[Exchange]] = [[] for _ in self._steps]
        """The reads that were answered in each step."""

    @property
    def failure(self) -> str | None:
        """The first mismatch, or else the action before which a replay was broken off."""
        if self._mismatch is None and self._at and (step := self._next) and step.action:
            return self._difference("The command ended early", step.action.request, None)
        return self._mismatch

    @property
    def has_begun(self) -> bool:
        return self._at > 0

    def play(self, request: Request) -> Played:
        """Raises `Mismatch`, and from then on always: later answers would mean nothing."""
        if self._mismatch:
            raise Mismatch
        sent = Exchange(self._chosen.name(request.shown))
        step = self._next
        if request.acts and step and step.action and step.action.key == sent.key:
            self._at += 1
            self._state |= {read.key: read for read in step.reads}
            return Played(*self._chosen.restore([step.action.outcome, step.events]))
        if not request.acts and (read := self._state.get(sent.key)):
            self.asked[self._at].append(read)
            return Played(self._chosen.restore(read.outcome))
        self.reject(sent.request, None if request.acts else self._nearest_read(sent))
        raise Mismatch

    def reject(self, sent: Json, expected: Json | None = None) -> None:
        if expected is None and (step := self._next) and step.action:
            expected = step.action.request
        cause = "The transcript does not hold this request"
        self._mismatch = self._mismatch or self._difference(cause, expected, sent)

    @property
    def _next(self) -> Step | None:
        return self._steps[self._at + 1] if self._at + 1 < len(self._steps) else None

    def _nearest_read(self, sent: Exchange) -> Json | None:
        """One of the same operation if there is one, or else one that is still to be asked."""
        operation = next(iter(sent.request.items()))
        alike = [read for read in self._state.values() if operation in read.request.items()]
        due = [read for read in self._steps[self._at].reads if read not in self.asked[self._at]]
        by_key = {read.key: read.request for read in alike or due}
        nearest = difflib.get_close_matches(sent.key, by_key, 1, cutoff=0)
        return by_key[nearest[0]] if nearest else None

    def _difference(self, cause: str, expected: Json | None, sent: Json | None) -> str:
        sides = [readable(side).splitlines() if side else [] for side in (expected, sent)]
        lines = difflib.unified_diff(sides[0], sides[1], "recorded", "sent", n=20, lineterm="")
        diff = "\n".join(line for line in lines if not line.startswith("@@"))
        return f"{cause}, after {self._at} of {len(self._steps) - 1} actions.\n{diff}"
