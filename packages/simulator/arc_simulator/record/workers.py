"""The host's own `osascript`, which does the work that the recorder overhears."""

import asyncio
import json
from asyncio.subprocess import DEVNULL, PIPE, Process

from arc_simulator.host import Host, Refused, end
from arc_simulator.standins.worker import SERVES
from arc_simulator.transcript.file import Json

_READY_SECONDS = 20.0
_REMEDY = "`simulator check` says more."


class Workers:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._idle: list[Process] = []
        self._started: list[Process] = []

    async def ask(self, args: list[str], line: Json) -> Json:
        """One that hangs is left until the end, and the next request gets another."""
        serves = args[-1].rstrip().endswith(SERVES)
        worker = self._idle.pop() if serves and self._idle else await self._start(args, serves)
        assert worker.stdin and worker.stdout
        worker.stdin.write(json.dumps(line).encode() + b"\n")
        if not serves:
            worker.stdin.close()
        try:
            reply: Json = json.loads(await worker.stdout.readline())
        except ValueError:
            raise Refused(f"osascript gave no reply to {line['op']}. {_REMEDY}") from None
        if serves:
            self._idle.append(worker)
        return reply

    async def aclose(self) -> None:
        await asyncio.gather(*map(end, self._started))

    async def _start(self, args: list[str], serves: bool) -> Process:
        worker = await asyncio.create_subprocess_exec(
            *(self._host.osascript, *args),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=self._host.environ,
            limit=2**28,
            # Out of the reach of Ctrl-C, after which the recording's tabs are still to be closed.
            process_group=0,
        )
        self._started.append(worker)
        assert worker.stdout
        if serves:
            try:
                await asyncio.wait_for(worker.stdout.readline(), _READY_SECONDS)
            except TimeoutError:
                raise Refused(f"The osascript worker never got ready. {_REMEDY}") from None
        return worker
