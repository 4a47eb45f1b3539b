"""Calls of the functions in `in_page/`, and BiDi's way of writing values."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from arc_server.browsers.errors import PageUnreachable
from arc_server.browsers.firefox.connection import Json

SANDBOX = "arc-control"
CALL = "script.callFunction"


class ScriptThrew(PageUnreachable):
    code = "script_failed"


@cache
def source(name: str) -> str:
    text = (Path(__file__).with_name("in_page") / f"{name}.js").read_text(encoding="ascii")
    return text.partition("export default ")[2].rstrip()


def calling(function: str, context: str, *arguments: object, main_world: bool = False) -> Json:
    """The parameters of `CALL`. A dict is a value in BiDi's own form; all else goes as text."""
    return {
        "functionDeclaration": function,
        "target": {"context": context} | ({} if main_world else {"sandbox": SANDBOX}),
        "arguments": [_local(argument) for argument in arguments],
        "awaitPromise": True,
        "serializationOptions": {"maxDomDepth": 0},
    }


def helping(name: str, context: str, *arguments: object) -> Json:
    """For one of the functions of `in_page/sandbox.js`."""
    return calling(source("sandbox"), context, name, json.dumps(arguments))


def value_of(answer: Json) -> Any:
    """Nodes and windows stay in BiDi's form, in which they can be passed back."""
    if answer["type"] == "exception":
        thrown = answer["exceptionDetails"]["text"][:300]
        raise ScriptThrew(f"The page could not run the script: {thrown}")
    return plain(answer["result"])


def _local(argument: object) -> object:
    return argument if isinstance(argument, dict) else {"type": "string", "value": argument}


def plain(remote: Json) -> Any:
    if remote["type"] == "array":
        return [plain(item) for item in remote.get("value", ())]
    if remote["type"] == "number":
        return float(remote["value"]) if isinstance(remote["value"], str) else remote["value"]
    return remote if remote["type"] in ("node", "window") else remote.get("value")
