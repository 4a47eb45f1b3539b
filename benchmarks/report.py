"""Holds the figures against their targets, and writes them into docs/performance.md."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.chart import Bar, chart
from benchmarks.entrants import NAMES, PEER_NAMES
from benchmarks.pages import REQUEST_MS
from benchmarks.work import Figure

Results = Mapping[str, Mapping[str, Figure]]
"""By contender, then by work."""

_DOCS = Path(__file__).parents[1] / "docs"
_MEASURED = re.compile(r"(?<=<!-- measured -->\n).*(?=<!-- /measured -->)", re.DOTALL)


@dataclass(frozen=True)
class Row:
    title: str
    work: str
    target: str = ""
    most: float | None = None
    """The most that ours may be, as a share of the best peer's figure or of `against`."""
    against: tuple[str, str] | None = None
    """A contender and its work."""
    unit: str = "ms"
    first: bool = False
    """Whether to give the first round, and not the median."""
    limit: float | None = None
    """The most that ours may be, whatever the peers' figures."""

    def figure(self, results: Results, name: str) -> Figure | None:
        figure = results.get(name, {}).get(self.work)
        if figure and figure.value is not None and self.unit == "chars":
            return None if figure.chars is None else replace(figure, value=figure.chars, failures=0)
        return replace(figure, value=figure.first) if figure and self.first else figure

    def best_peer(self, results: Results) -> float | None:
        figures = (self.figure(results, name) for name in PEER_NAMES)
        return min((figure.value for figure in figures if figure and figure.value), default=None)

    def met(self, results: Results) -> bool | None:
        """None if there is no target, or if this run lacks a figure for it."""
        ours = self.figure(results, "ours")
        if ours is None or (self.most is None and self.limit is None):
            return None
        if ours.value is None or ours.failures:
            return False
        if self.most is None:
            return self.limit is not None and ours.value <= self.limit
        if self.against:
            other = results.get(self.against[0], {}).get(self.against[1])
            return ours.value <= self.most * other.value if other and other.value else None
        if best := self.best_peer(results):
            return ours.value <= self.most * best
        return all(self.figure(results, name) for name in PEER_NAMES) or None


def _faster(title: str, work: str, times: int, more: str = "") -> Row:
    return Row(title, work, f"{times} times faster{more}", 1 / times)


def _near_bare(title: str, work: str) -> Row:
    return Row(title, work, "at most 3 times bare", 3, ("bare", work))


ROWS = (
    _faster("Evaluate, waits off", "evaluate", 3),
    _faster("Click, waits off", "click", 8),
    _faster("Fill, waits off", "fill", 4),
    _faster("Click, default waits", "click-waits", 5),
    Row("Fill, default waits", "fill-waits", "faster", 1),
    Row(
        "Click whose request takes 1 s, until the result is read",
        "slow-click",
        "within 100 ms of the request",
        limit=REQUEST_MS + 100,
    ),
    _faster("Trusted click, background tab", "trusted-click", 15, ", never failing"),
    _faster("Screenshot, background tab", "screenshot", 3, ", never failing"),
    Row("Whole snapshot of stdtypes.html, first", "manual", first=True),
    _faster("Whole snapshot of stdtypes.html, again", "manual", 3),
    _faster("Whole snapshot of stdtypes.html, changed", "manual-changing", 3),
    Row("Whole snapshot of 5,000 rows, first", "table", first=True),
    _faster("Whole snapshot of 5,000 rows, again", "table", 3),
    _faster("Whole snapshot of 5,000 rows, changed", "table-changing", 3),
    Row(
        "First part of 50,000 rows, changed",
        "huge-table",
        "within our 5,000 rows",
        1,
        ("ours", "table-changing"),
    ),
    _near_bare("`text=` click on 50,000 rows, changed", "huge-text-click"),
    _near_bare("`find` on 50,000 rows, changed", "huge-find"),
    _faster("Sign in, default waits", "sign-in-waits", 6),
    Row("Sign in, waits off", "sign-in"),
    Row("Peak memory of the server", "memory", "at most 0.6 times", 0.6, unit="MB"),
    Row("Start to tools/list", "start"),
    Row("Size of tools/list", "start", "at most 16,000", unit="chars", limit=16_000),
    Row("Size of a click's reply", "click", "at most 60", unit="chars", limit=60),
    Row("Size of all replies of the sign-in", "sign-in", "at most 400", unit="chars", limit=400),
    Row("Size of the stdtypes.html snapshot", "manual", "no longer", 1, unit="chars"),
    Row("Size of the 5,000-row snapshot", "table", "at most half", 0.5, unit="chars"),
)


def cell(figure: Figure | None, unit: str) -> str:
    if figure is None:
        return ""
    if figure.value is None:
        return "fails"
    number = f"{figure.value:,.{1 if figure.value < 20 and unit == 'ms' else 0}f}"
    failed = f", {figure.failures} of {figure.rounds} fail" if figure.failures else ""
    return f"{number}{'' if unit == 'chars' else f' {unit}'}{failed}"


def _standing(row: Row, results: Results) -> str:
    ours, best = row.figure(results, "ours"), row.best_peer(results)
    if not (ours and ours.value and best):
        return ""
    better, worse = ("faster", "slower") if row.unit == "ms" else ("smaller", "larger")
    if ours.value <= best:
        return f"{best / ours.value:.1f}× {better}"
    return f"**{ours.value / best:.1f}× {worse}**"


def table(results: Results) -> str:
    head = [
        "Work",
        *(NAMES[name] for name in results),
        "Ours to the best peer",
        "Target",
        "Verdict",
    ]
    lines = [head, ["---", *["--:"] * len(results), "---", "---", "---"]]
    for row in ROWS:
        cells = [cell(row.figure(results, name), row.unit) for name in results]
        verdict = {True: "met", False: "**missed**", None: ""}[row.met(results)]
        if any(cells):
            lines.append([row.title, *cells, _standing(row, results), row.target, verdict])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def missed(results: Results) -> bool:
    return any(row.met(results) is False for row in ROWS)


def publish(results: Results, setting: str) -> None:
    panels = {
        row.title: [
            Bar(name, NAMES[name], figure.value, cell(figure, row.unit))
            for name in results
            if name != "bare" and (figure := row.figure(results, name))
        ]
        for row in ROWS
        if row.unit != "chars"
    }
    (_DOCS / "performance.svg").write_text(chart(panels), encoding="utf-8")
    page = _DOCS / "performance.md"
    measured = f"\n{table(results)}\n\n{textwrap.fill(setting, 100, break_on_hyphens=False)}\n\n"
    text = _MEASURED.sub(lambda _: measured, page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
