"""One thing that is taken to be true of a Mac."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from arc_simulator.check.bench import Bench

Trial = Callable[[Bench], Awaitable[str | None]]
"""Raises `Failed` or `NotTried`. It may give a remark, such as a figure."""


@dataclass(frozen=True)
class Assumption:
    name: str
    claim: str
    needs: tuple["Assumption", ...]
    trial: Trial


def assumes(*needs: Assumption) -> Callable[[Trial], Assumption]:
    """Decorates a trial, whose docstring is the claim. It is tried only if its `needs` held."""

    def declare(trial: Trial) -> Assumption:
        return Assumption(trial.__name__.replace("_", "-"), trial.__doc__ or "", needs, trial)

    return declare
