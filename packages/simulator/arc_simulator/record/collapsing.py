"""Takes out of a recording whatever depends on how fast the machine was."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from arc_simulator.record.fields import KINDS
from arc_simulator.record.recorder import STANDING
from arc_simulator.transcript.file import Exchange, Step

_NAME = re.compile(rf"\b({'|'.join(KINDS)})-\d+\b")


def settled(step: Step) -> Step:
    """Of a read that was polled, only the last answer stays."""
    reads = {read.key: read for read in step.reads if not _in_passing(read)}
    match step.action:
        case Exchange({"event": "close"}):
            events = []
        case _:
            # Each domain's events come in order, but the domains race each other.
            events = sorted(step.events, key=lambda event: event["method"].partition(".")[0])
    return replace(step, reads=list(reads.values()), events=events)


def _in_passing(read: Exchange) -> bool:
    match read.request, read.outcome:
        case {"event": "loading"}, {"answer": True}:
            return True
        case {"event": "addressOnceLoaded"} | {"page": _}, {"answer": None}:
            return True
        case {"page": _}, {"answer": dict(envelope)}:
            return bool(envelope["leaving"] or envelope["ready"] != "complete")
    return not read.outcome


def with_settings_first(steps: list[Step]) -> list[Step]:
    """The server does not wait for a command with nothing to say, so it may pass an action."""
    first, *rest = steps
    settings = [read for step in rest for read in step.reads if _is_setting(read)]
    later = [replace(s, reads=[read for read in s.reads if not _is_setting(read)]) for s in rest]
    return [replace(first, reads=first.reads + settings), *later]


def _is_setting(read: Exchange) -> bool:
    return "devtools" in read.request and read.outcome == {"answer": {}}


def distilled(steps: list[Step], asked: list[list[Exchange]]) -> list[Step]:
    """Keeps the reads that a replay `asked`, each only where its answer changes.

    A replay finds every page loaded at once, so it asks the same on any machine.
    """
    state: dict[str, Exchange] = {}
    kept = []
    for step, reads in zip(steps, asked, strict=True):
        standing = [read for read in step.reads if read.request.get("event") in STANDING]
        settings = filter(_is_setting, step.reads)
        wanted = {read.key: read for read in (*reads, *standing, *settings)}
        changed = [read for key, read in wanted.items() if state.get(key) != read]
        state |= wanted
        kept.append(replace(step, reads=_sorted(changed)))
    return kept


def _sorted(reads: Iterable[Exchange]) -> list[Exchange]:
    return sorted(reads, key=lambda read: json.dumps(read.request))


def renumbered(text: str) -> str:
    """Closes the gaps that were left by ids which only passed by."""
    counts, names = Counter[str](), dict[str, str]()

    def renamed(name: re.Match[str]) -> str:
        if name[0] not in names:
            counts[name[1]] += 1
            names[name[0]] = f"{name[1]}-{counts[name[1]]}"
        return names[name[0]]

    return _NAME.sub(renamed, text)
