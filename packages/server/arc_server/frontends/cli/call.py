"""`call`: one tool, through the whole pipeline, from a shell."""

import argparse
import asyncio
import base64
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from arc_core import wire
from arc_core.errors import InvalidArguments
from arc_server.app import application
from arc_server.browsers.backends import END_WITH_THE_SERVER
from arc_server.calls.results import Image
from arc_server.config import Config
from arc_server.formats.json import Reply
from arc_server.frontends.cli.carry_over import carried_over
from arc_server.pipeline.pipeline import UnknownTool

_FAILED = 1
_MISUSED = 2
_NOTHING_LASTS = "This browser and its tabs end with the call. For several steps, call batch."


def main(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.images and not os.access(f"{args.images}{os.sep}", os.W_OK):
        parser.error(f"--images: {args.images} is not a folder that can be written to")
    if not args.tool:
        parser.print_help()
    # Tabs pass from run to run of a label, so the shell must not share one with an agent.
    os.environ["ARC_MCP_LABEL"] = os.environ.get("ARC_MCP_LABEL") or "shell"
    return asyncio.run(_run(args))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arc-control-server call",
        description="Run one tool and print its reply. The next call carries on with the tabs "
        "that this one opened. Exits with 1 if the tool fails, 2 if the call is malformed.",
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("tool", metavar="TOOL", nargs="?")
    parser.add_argument(
        "json", metavar="JSON", nargs="?", default="{}", help="the arguments; - reads stdin"
    )
    parser.add_argument("--images", metavar="FOLDER", help="default: the temporary folder")
    parser.add_argument("-h", "--help", action="store_true", help="with TOOL: describe that tool")
    return parser


async def _run(args: argparse.Namespace) -> int:
    async with application(config := Config.load()) as pipeline:
        if not args.tool:
            print(f"\ntools: {', '.join(pipeline.offered)}")
            return 0 if args.help else _MISUSED
        try:
            tool = pipeline.tool(args.tool)
            arguments = _arguments(args.json)
        except (UnknownTool, InvalidArguments) as error:
            return _finish(Reply.of_error(error), args.images)
        if args.help:
            _print(f"{tool.description}\n\n{json.dumps(tool.arguments.flat_schema(), indent=2)}")
            return 0
        if pipeline.browser.name in END_WITH_THE_SERVER:
            reply = await pipeline.call(tool, arguments)
            if pipeline.ownership.owned and not tool.traits.runs_steps:
                print(_NOTHING_LASTS, file=sys.stderr)
        else:
            async with carried_over(pipeline, config.state_dir):
                reply = await pipeline.call(tool, arguments)
        return _finish(reply, args.images)


def _arguments(given: str) -> object:
    raw = sys.stdin.buffer.read() if given == "-" else given
    try:
        return wire.decode(raw if isinstance(raw, str) else raw.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InvalidArguments(
            f"The arguments are not JSON: {error}.",
            remedy="""Quote them for the shell, as in '{"url": "example.com"}', or pass - and """
            "send them on stdin.",
        ) from None


def _finish(reply: Reply, folder: str | None) -> int:
    body: dict[str, Any] = reply.body
    if reply.images:
        body = body | {"imageFiles": [_save(image, folder) for image in reply.images]}
    _print(wire.encode(body))
    if reply.ok:
        return 0
    return _MISUSED if body.get("code") in (UnknownTool.code, InvalidArguments.code) else _FAILED


def _save(image: Image, folder: str | None) -> str:
    """Under a new name, and for the owner only: it may show a page that is signed in."""
    suffix = "." + image.mime_type.removeprefix("image/")
    with tempfile.NamedTemporaryFile(
        prefix="arc-", suffix=suffix, dir=folder, delete=False
    ) as file:
        file.write(base64.b64decode(image.base64))
    return str(Path(file.name).absolute())


def _print(text: str) -> None:
    sys.stdout.buffer.write(f"{text}\n".encode())
    sys.stdout.flush()
