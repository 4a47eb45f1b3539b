"""`simulator replay`."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from arc_simulator.child import run_child
from arc_simulator.host import Refused
from arc_simulator.replay.replayer import Replayer
from arc_simulator.transcript.file import Transcript, load

_NOTHING_PLAYED = (
    "The command played no action. If it starts the server, it must pass its environment on."
)


async def replay(path: Path, command: Sequence[str]) -> int:
    """Gives the command's exit status, or 1 if it succeeded in spite of a mismatch."""
    transcript = load(path)
    if command:
        replayer = Replayer(transcript)
        async with replayer.serving(os.environ) as environ:
            status = await run_child(command, environ)
        failure = replayer.player.failure
        if not (status or failure or replayer.player.has_begun):
            print(f"simulator: {path}: {_NOTHING_PLAYED}", file=sys.stderr)
    else:
        failure, status = await _replay_scenario(transcript), 0
    if failure:
        print(f"simulator: {path}: {failure}", file=sys.stderr)
        return status or 1
    if not command:
        print(f"{path}: {len(transcript.steps) - 1} actions matched ({transcript.source})")
    return status


async def _replay_scenario(transcript: Transcript) -> str | None:
    from arc_simulator.record.performing import perform_again
    from arc_simulator.record.scenarios import SCENARIOS

    if transcript.scenario not in SCENARIOS:
        raise Refused(f"There is no scenario {transcript.scenario!r}. Give a command after --.")
    _, failure = await perform_again(SCENARIOS[transcript.scenario], transcript, os.environ)
    return failure
