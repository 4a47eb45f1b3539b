"""Stands between the server and the browser, and keeps all that passes, in memory only."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from arc_simulator.host import Host, Refused
from arc_simulator.record.territory import SENT_ELSEWHERE, Territory
from arc_simulator.record.workers import Workers
from arc_simulator.tasks import Tasks
from arc_simulator.transcript import requests
from arc_simulator.transcript.file import Exchange, Json, Step
from arc_simulator.transcript.front import Send
from arc_simulator.transcript.requests import NOT_INSTALLED, Request

STANDING = ("windows", "activeTabId")
"""Reads that the server makes only when an answer is slow. The recorder makes them by itself."""

# The server may take these in the middle of a change, and never again.
_ASKED_AGAIN = ("windowIds", "listing", "tab", "tabsBesides")
_ACTION_SECONDS = 20.0
_CLOSING_SECONDS = 5.0
_SCRIPT_ERROR = -2700


class Recorder:
    def __init__(self, host: Host, socket_url: str | None) -> None:
        self.steps = [Step()]
        self.territory = Territory()
        self.during: str | None = None
        self.failure: str | None = None
        self._host = host
        self._socket_url = socket_url
        self._workers = Workers(host)
        self._worker_args: list[str] = []
        self._stage_changed = True
        self._to_ask_again: dict[str, Json] = {}

    async def work(self, args: list[str], line: Json) -> Json:
        self._worker_args = self._worker_args or args
        request = requests.of_worker(line)
        try:
            exchange = await self._note(request)
            if line["op"] in _ASKED_AGAIN:
                self._to_ask_again[exchange.key] = line
            reply = await self._workers.ask(args, line)
        except Refused as refusal:
            self.failure = self.failure or str(refusal)
            return {"id": line["id"], "error": {"number": _SCRIPT_ERROR, "text": str(refusal)}}
        value = reply.get("value")
        if "error" in reply:
            self._conclude(exchange, request, {"error": reply["error"]})
        elif "page" not in request.shown:
            self._conclude(exchange, request, {"answer": value})
        elif value is None:
            self._strike(exchange)
        else:
            self._conclude_page(exchange, request, json.loads(value["text"] or "null"))
        return reply

    async def converse(self, commands: AsyncIterator[Json], send: Send) -> None:
        assert self._socket_url
        waiting: dict[int, tuple[Exchange, Request]] = {}
        free, tasks = asyncio.Event(), Tasks()
        try:
            async with connect(self._socket_url, proxy=None, max_size=None) as browser:
                tasks.start(self._listen(browser, send, waiting, free))
                async for command in commands:
                    request = requests.of_devtools(command)
                    waiting[command["id"]] = await self._note(request), request
                    free.clear()
                    await browser.send(json.dumps(command))
                    # One action at a time, so that it is plain which one an event follows.
                    if request.acts:
                        await asyncio.wait_for(free.wait(), _ACTION_SECONDS)
        except Refused as refusal:
            self.failure = self.failure or str(refusal)
        except (OSError, WebSocketException):
            self.failure = self.failure or "The DevTools socket dropped or stopped answering."
        finally:
            await tasks.cancel()

    def stray(self, what: str) -> Json:
        """No value hands a command such as `ioreg` to the host's own."""
        return {"value": None}

    async def aclose(self) -> None:
        """Closes the tabs that a scenario has left behind, as one that fails does."""
        with suppress(Refused, TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self._look_around()
                for tab in self._open_tabs():
                    if not await self._is_elsewhere(tab):
                        await self._unheard("close", tab)
        await self._workers.aclose()

    def _open_tabs(self) -> list[str]:
        closed = [step.action.request for step in self.steps if step.action]
        return [
            tab
            for tab in self.territory.tabs
            if {"event": "close", "args": {"tabId": tab}} not in closed
        ]

    async def _is_elsewhere(self, tab: str) -> bool:
        """The user may have typed an address into it, and then it is theirs."""
        read = (await self._unheard("tab", tab)).get("value") or {}
        return self.territory.is_elsewhere(read.get("url"))

    async def _unheard(self, op: str, tab: str) -> Json:
        route = {"windowId": self.territory.window, "tabId": tab}
        return await self._workers.ask(self._worker_args, self._line(op, route))

    async def _listen(
        self,
        browser: ClientConnection,
        send: Send,
        waiting: dict[int, tuple[Exchange, Request]],
        free: asyncio.Event,
    ) -> None:
        with suppress(WebSocketException):
            async for text in browser:
                message = json.loads(text)
                if "id" not in message:
                    self.steps[-1].events.append(message)
                    # The browser withholds the answer to whatever opened the dialog.
                    if message["method"] == "Page.javascriptDialogOpening":
                        free.set()
                else:
                    exchange, request = waiting.pop(message["id"])
                    self._conclude_command(exchange, request, message)
                    if exchange is self.steps[-1].action:
                        free.set()
                await send(message)

    async def _note(self, request: Request) -> Exchange:
        self.territory.admit(request)
        exchange = Exchange(request.shown)
        if request.acts:
            await self._look_around()
            for tab in self._open_tabs():
                if await self._is_elsewhere(tab):
                    raise Refused(SENT_ELSEWHERE)
            self._stage_changed = "event" in request.shown
            self.steps.append(Step(exchange, self.during))
        else:
            self.steps[-1].reads.append(exchange)
        return exchange

    async def _look_around(self) -> None:
        """Ends a step with how things stand once its action has run its course."""
        for line in list(self._to_ask_again.values()):
            await self.work(self._worker_args, line)
        self._to_ask_again.clear()
        if self._stage_changed and self._worker_args:
            self._stage_changed = False
            window = self.territory.window
            await self.work(self._worker_args, self._line("windows", {"agentWindowId": window}))
            if window:
                await self.work(self._worker_args, self._line("activeTabId", {"windowId": window}))

    def _line(self, op: str, args: Json) -> Json:
        return {"id": 0, "op": op, "app": self._host.app, "args": args}

    def _conclude_command(self, exchange: Exchange, request: Request, message: Json) -> None:
        if "error" in message:
            self._conclude(exchange, request, {"error": message["error"]})
        elif "page" in request.shown:
            self._conclude_page(exchange, request, message["result"]["result"].get("value"))
        else:
            self._conclude(exchange, request, {"answer": message["result"]})

    def _conclude_page(self, exchange: Exchange, request: Request, result: Any) -> None:
        text = result[0] if isinstance(result, list) else result
        if text == NOT_INSTALLED:
            self._strike(exchange)
        else:
            self._conclude(exchange, request, {"answer": json.loads(text or "null")})

    def _conclude(self, exchange: Exchange, request: Request, outcome: Json) -> None:
        self.territory.learn(request.shown, outcome.get("answer"))
        # Once another action has begun, the server has given this one up.
        if not request.acts or exchange is self.steps[-1].action:
            exchange.outcome = outcome

    def _strike(self, exchange: Exchange) -> None:
        """Nothing ran, because the tab was loading or lacked page_js. The server asks again."""
        if exchange is self.steps[-1].action:
            struck = self.steps.pop()
            self.steps[-1].reads += struck.reads
            self.steps[-1].events += struck.events
