"""`simulator check`."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

from arc_simulator.check import basics, port, restarting, tabs, windows
from arc_simulator.check.assumption import Assumption
from arc_simulator.check.bench import Bench, Failed, NotTried, Patience, open_bench
from arc_simulator.host import Host

ASSUMPTIONS = tuple(
    value
    for module in (basics, windows, tabs, port, restarting)
    for value in vars(module).values()
    if isinstance(value, Assumption)
)
"""In the order of their declaration, so each comes after those that it needs."""


class Verdict(StrEnum):
    HELD = "held"
    FAILED = "FAILED"
    NOT_TRIED = "not tried"


@dataclass(frozen=True)
class Finding:
    assumption: Assumption
    verdict: Verdict
    remark: str | None
    milliseconds: float = 0

    def __str__(self) -> str:
        took = "" if self.verdict is Verdict.NOT_TRIED else f"{self.milliseconds:.0f}"
        remark = f" ({' '.join(self.remark.split())})" if self.remark else ""
        return _row(self.verdict, self.assumption.name, took, self.assumption.claim + remark)


def _row(verdict: str, name: str, took: str, claim: str) -> str:
    return f"{verdict:<10}{name:<25}{took:>6}  {claim}"


async def check(host: Host, patience: Patience, *, restart: bool, grant: bool = False) -> int:
    """Prints each row as it is found. Gives the exit status."""
    print(f"{host.app} on {host.name}\n\n{_row('Result', 'Assumption', 'ms', 'Claim')}", flush=True)
    async with open_bench(host, patience, may_restart=restart, awaits_grant=grant) as bench:
        findings = await try_all(bench, ASSUMPTIONS, lambda finding: print(finding, flush=True))
    counts = Counter(finding.verdict for finding in findings)
    print("\n" + ", ".join(f"{counts[verdict]} {verdict.lower()}" for verdict in Verdict) + ".")
    if failed := [one.assumption.name for one in findings if one.verdict is Verdict.FAILED]:
        print(f"Failed: {', '.join(failed)}.")
    if bench.made and not host.simulated:
        print("No script can close a window. Close the empty one that the check made.")
    return int(bool(failed))


async def try_all(
    bench: Bench, wanted: Iterable[Assumption], report: Callable[[Finding], None]
) -> list[Finding]:
    """Tries what each one needs first."""
    found: dict[str, Finding] = {}

    async def finding_of(assumption: Assumption) -> Finding:
        if assumption.name not in found:
            needs = [await finding_of(need) for need in assumption.needs]
            found[assumption.name] = await _try(bench, assumption, needs)
            report(found[assumption.name])
        return found[assumption.name]

    try:
        for assumption in wanted:
            await finding_of(assumption)
    finally:
        await bench.close_tabs()
        await windows.put_back(bench)
    return list(found.values())


async def _try(bench: Bench, assumption: Assumption, needs: list[Finding]) -> Finding:
    if unmet := [need.assumption.name for need in needs if need.verdict is not Verdict.HELD]:
        return Finding(assumption, Verdict.NOT_TRIED, f"needs {unmet[0]}")
    began = time.perf_counter()
    try:
        verdict, remark = Verdict.HELD, await assumption.trial(bench)
    except NotTried as reason:
        verdict, remark = Verdict.NOT_TRIED, str(reason)
    except Failed as instead:
        verdict, remark = Verdict.FAILED, str(instead)
    except (LookupError, TypeError, ValueError, AttributeError) as surprise:
        verdict, remark = Verdict.FAILED, f"an answer had another form: {surprise!r}"
    # A page that is left loading must not hold up the next trial.
    bench.release()
    return Finding(assumption, verdict, remark, (time.perf_counter() - began) * 1000)
