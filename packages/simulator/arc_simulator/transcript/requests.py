"""A request as a transcript has it: an operation and its arguments, and never script source."""

import json
import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

from arc_simulator.transcript.file import Json

NOT_INSTALLED = "not installed"

_EVENTS_THAT_ACT = frozenset(
    {
        *("launch", "activate", "quit", "makeWindow", "focusSpace", "pushTab", "pushLittleTab"),
        *("execute", "navigate", "reload", "stop", "select", "close"),
        *("bringToFront", "focusWindow", "moveWindow", "minimizeWindow"),
    }
)
# Those that start a flow of events count too, so that the events have a place in the order.
_COMMANDS_THAT_ACT = re.compile(
    r"Input\.(dispatch|insert).*|\w+\.enable|DOM\.setFileInputFiles|Browser\.close"
    r"|Page\.(navigate|reload|stopLoading|handleJavaScriptDialog|bringToFront)"
    r"|Target\.(setAutoAttach|(attachTo|create|close|activate)Target)"
)
# What the server happens to know, or how long it has waited, is no part of what it asks.
_INCIDENTAL = ("source", "agentWindowId", "known", "expression", "functionDeclaration")
_INCIDENTAL_IN_PAGE = {"ping": "seen", "quiet": "last", "outcome": "id", "drawn": "afresh"}
_CALL_BEGINS = '"{\\"id\\":'


@dataclass(frozen=True)
class Request:
    shown: Json
    acts: bool


def of_worker(line: Json) -> Request:
    op, args = line["op"], dict(line["args"])
    if op == "execute" and (start := args["source"].find(_CALL_BEGINS)) >= 0:
        call, _ = json.JSONDecoder().raw_decode(args["source"], start)
        return _of_page(call, {"tabId": args["tabId"]})
    # Any window leads to a tab, and which one the server tries depends on earlier delays.
    if "tabId" in args and op != "select":
        del args["windowId"]
    return Request({"event": op, **_arguments(args)}, op in _EVENTS_THAT_ACT)


def of_devtools(command: Json) -> Request:
    method, params = command["method"], dict(command.get("params", {}))
    where = {"sessionId": command["sessionId"]} if "sessionId" in command else {}
    match params:
        case {"objectId": world, "arguments": [_, {"value": str(call)}]}:
            return _of_page(call, where | {"objectId": world})
        case {"files": list(files)}:
            params["files"] = [PurePath(file).name for file in files]
    shown = {"devtools": method, **where, **_arguments(params)}
    # Requests are listened for, with nothing kept, whenever a tab is in use. Nothing awaits that.
    listens = method == "Network.enable" and params.get("maxTotalBufferSize") == 0
    return Request(shown, bool(_COMMANDS_THAT_ACT.fullmatch(method)) and not listens)


def _of_page(text: str, where: Json) -> Request:
    call = json.loads(text)
    op, args, acts = call.pop("op"), call.pop("args"), call.pop("acts")
    args.pop(_INCIDENTAL_IN_PAGE.get(op), None)
    limits = {name: value for name, value in call.items() if name != "id" and value}
    if limits.get("origin") == "*":
        del limits["origin"]
    return Request({"page": op, **where, **({"args": args} if args else {}), **limits}, acts)


def _arguments(args: Json) -> Json:
    telling = {name: value for name, value in args.items() if name not in _INCIDENTAL}
    return {"args": telling} if telling else {}


class Chosen:
    """Names for what the server's side picks anew on each run: nonces, and the site's port."""

    _PICKED = re.compile(r"(?<=127\.0\.0\.1:)(?P<PORT>\d+)|\b(?P<NONCE>[0-9a-f]{24,32})\b")
    _NAME = re.compile(r"\b(PORT|NONCE)-\d+\b")

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def name(self, value: Any) -> Any:
        """Names them in the order in which they first occur."""

        def named(found: re.Match[str]) -> str:
            kind = str(found.lastgroup)
            number = 1 + sum(name.startswith(kind) for name in self._names.values())
            return self._names.setdefault(found[0], f"{kind}-{number}")

        return json.loads(self._PICKED.sub(named, json.dumps(value)))

    def name_known(self, value: Any) -> Any:
        text = self._PICKED.sub(lambda it: self._names.get(it[0], it[0]), json.dumps(value))
        return json.loads(text)

    def restore(self, value: Any) -> Any:
        picked = {name: original for original, name in self._names.items()}
        return json.loads(self._NAME.sub(lambda it: picked.get(it[0], it[0]), json.dumps(value)))
