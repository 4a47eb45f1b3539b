"""Puts a player's answers into the words of the worker and of DevTools."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager

from arc_simulator.replay.player import Mismatch, Player
from arc_simulator.transcript import images, requests
from arc_simulator.transcript.file import Json, Transcript
from arc_simulator.transcript.front import Send, front

_NOT_RECORDED = "simulator: the transcript does not hold this request"
_SCRIPT_ERROR = -2700
_SERVER_ERROR = -32000


class Replayer:
    def __init__(self, transcript: Transcript) -> None:
        self.player = Player(transcript)
        self._cassette = transcript.discovery
        self._send: Send | None = None

    def serving(self, outer: Mapping[str, str]) -> AbstractAsyncContextManager[dict[str, str]]:
        """Gives the environment for a command."""
        return front(self, outer, self._cassette)

    async def work(self, args: list[str], line: Json) -> Json:
        request = requests.of_worker(line)
        try:
            outcome = await self._play(request)
        except Mismatch:
            outcome = {"error": {"number": _SCRIPT_ERROR, "text": _NOT_RECORDED}}
        if not outcome:
            await asyncio.Event().wait()
        if "error" in outcome:
            return {"id": line["id"], **outcome}
        value = outcome["answer"]
        if "page" in request.shown:
            # The server's watchdog asks whether a call that is slow to answer has arrived at all.
            if value and request.shown["page"] == "ping":
                value["value"] = '\\"seen\\":' in line["args"]["source"]
            value = {"text": json.dumps(value and json.dumps(value))}
        return {"id": line["id"], "value": value}

    async def converse(self, commands: AsyncIterator[Json], send: Send) -> None:
        self._send = send
        async for command in commands:
            request = requests.of_devtools(command)
            try:
                outcome = await self._play(request)
            except Mismatch:
                outcome = {"error": {"code": _SERVER_ERROR, "message": _NOT_RECORDED}}
            if "answer" in outcome:
                outcome = {"result": _result(request.shown, outcome["answer"])}
            if outcome:
                await send({k: command[k] for k in ("id", "sessionId") if k in command} | outcome)

    def stray(self, what: str) -> Json:
        self.player.reject({"command": what})
        return {"error": _NOT_RECORDED}

    async def _play(self, request: requests.Request) -> Json:
        """An action's events go out before its answer, so the server finds all of it over."""
        played = self.player.play(request)
        for event in played.events:
            if self._send:
                await self._send(event)
        return played.outcome


def _result(request: Json, answer: Json) -> Json:
    if "page" in request:
        return {"result": {"type": "string", "value": json.dumps(answer)}}
    if request["devtools"] == "Page.captureScreenshot":
        return {"data": images.drawn(answer["data"])}
    return answer
