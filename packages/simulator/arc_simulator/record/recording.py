"""`simulator record`."""

import asyncio
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arc_simulator.host import Host, Refused
from arc_simulator.record import collapsing
from arc_simulator.record.performing import perform, perform_again, unconfigured
from arc_simulator.record.recorder import Recorder
from arc_simulator.record.scenarios import SCENARIOS, Scenario
from arc_simulator.record.scrubbing import scrubbed
from arc_simulator.transcript import discovery, file
from arc_simulator.transcript.file import Json, Transcript
from arc_simulator.transcript.front import front


class Unavailable(Refused):
    """This machine lacks something that one scenario needs."""


async def record_all(host: Host, names: Sequence[str], folder: Path) -> int:
    """Every scenario that can run here, unless `names` says which. Gives the exit status."""
    if unknown := [name for name in names if name not in SCENARIOS]:
        raise Refused(f"There is no scenario {unknown[0]!r}. Choose from: {', '.join(SCENARIOS)}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refused(f"{folder} cannot be made: {error.strerror}. Name another.") from None
    status = 0
    for name in dict.fromkeys(names or SCENARIOS):
        try:
            text = await record(host, name, SCENARIOS[name])
        except Refused as refusal:
            print(f"simulator: {name} was not recorded. {refusal}", file=sys.stderr)
            status |= bool(names) or not isinstance(refusal, Unavailable)
            continue
        draft = folder / f".{name}.new"
        draft.write_text(text, encoding="utf-8")
        print(draft.replace(folder / f"{name}{file.SUFFIX}"), flush=True)
    if not host.simulated:
        print("No script can close a window. Close the empty ones that the scenarios made.")
    return status


async def record(host: Host, name: str, scenario: Scenario) -> str:
    """The transcript's text. It has been replayed once by then."""
    heard = await _overhear(host, name, scenario)
    replayer, failure = await perform_again(scenario, heard, host.environ)
    if failure:
        raise Refused(f"It does not replay, so it depends on timing. Record it again.\n{failure}")
    steps = collapsing.distilled(heard.steps, replayer.player.asked)
    return collapsing.renumbered(file.dumps(replace(heard, steps=steps)))


async def _overhear(host: Host, name: str, scenario: Scenario) -> Transcript:
    if isinstance(scenario.job, Path) and not scenario.job.exists():
        raise Unavailable(f"It runs examples/{scenario.job.name}. Record it from a checkout.")
    cassette, socket_url = await _discover(host) if scenario.devtools else (None, None)
    recorder, tools = Recorder(host, socket_url), set()

    def on_call(tool: str) -> None:
        recorder.during = tool
        tools.add(tool)

    try:
        async with front(recorder, unconfigured(host.environ), cassette) as environ:
            failure = await perform(scenario, environ, on_call)
    finally:
        await recorder.aclose()
    if failure := recorder.failure or failure:
        raise Refused(failure)
    steps = collapsing.with_settings_first(scrubbed(recorder.steps, recorder.territory))
    return Transcript(name, host.name, sorted(tools), steps, cassette)


async def _discover(host: Host) -> tuple[Json, str]:
    remedy = "Start Arc with --remote-debugging-port, or `simulator live` with --devtools."
    if host.port is None:
        raise Unavailable(f"It needs DevTools, which ARC_MCP_CDP turns off. {remedy}")
    try:
        return await asyncio.to_thread(discovery.record, host.port)
    except OSError:
        raise Unavailable(f"No browser answers on port {host.port}. {remedy}") from None
