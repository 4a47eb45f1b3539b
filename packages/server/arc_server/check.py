"""One requirement, as `doctor` reports it. Each back end supplies its own."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from arc_core.errors import ToolError


class Verdict(StrEnum):
    MET = "ok"
    LACKING = "FAIL"
    LIMITED = "warn"
    """The server works without it, but not in full."""
    UNTESTED = "skip"


@dataclass(frozen=True)
class Check:
    requirement: str
    verdict: Verdict
    found: str = ""
    fix: str = ""

    @classmethod
    def failed(cls, requirement: str, error: ToolError, verdict: Verdict = Verdict.LACKING) -> Self:
        """With the remedy that an agent would be given, so that each is written once."""
        return cls(requirement, verdict, error.cause, error.remedy)
