"""`call`: one tool, through the whole pipeline, from a shell."""

import argparse
import os
import re
import sys
from pathlib import Path

from arc_core import wire
from arc_core.errors import InvalidArguments
from arc_server.environment import ON, variables
from arc_server.frontends.cli import warn_of_unknown_variables
from arc_server.frontends.shell.client import (
    MISUSED,
    Printout,
    Request,
    ask,
    failure,
    take_shell_label,
)

_NAMED = re.compile(r"([A-Za-z][\w-]*)=(.*)", re.DOTALL)
_HOW = (
    """Give name=value words, or JSON quoted for the shell, as in '{"url": "example.com"}', """
    "or pass - and send the JSON on stdin."
)


def main(argv: list[str]) -> int:
    parser = _parser()
    args = parser.parse_intermixed_args(argv)
    if args.images and not os.access(f"{args.images}{os.sep}", os.W_OK):
        parser.error(f"--images: {args.images} is not a folder that can be written to")
    if not args.tool:
        parser.print_help()
    take_shell_label()
    try:
        action = "call" if args.tool and not args.help else "describe"
        answer = _answer({"action": action, "tool": args.tool, "arguments": _arguments(args.words)})
    except InvalidArguments as error:
        answer = failure(error.code, str(error), MISUSED)
    _print(answer, args.images)
    return answer["status"] if args.tool or args.help else MISUSED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="arc-control-server call",
        description="Run one tool and print its reply, through the session if one is running. "
        "The next call carries on with the tabs that this one opened. Exits with 1 if the tool "
        "fails, 2 if the call is malformed.",
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("tool", metavar="TOOL", nargs="?")
    parser.add_argument(
        "words",
        metavar="ARGUMENT",
        nargs="*",
        help="name=value, or one JSON object; - reads that object from stdin",
    )
    parser.add_argument("--images", metavar="FOLDER", help="default: the temporary folder")
    parser.add_argument("-h", "--help", action="store_true", help="with TOOL: describe that tool")
    return parser


def _answer(request: Request) -> Printout:
    if answer := ask(request):
        for warning in answer.get("warnings", ()):
            print(f"arc-control-server: {warning}", file=sys.stderr)
        return answer
    # Only now: importing the server takes longer than a whole call through a session.
    import asyncio

    from arc_server.frontends.shell.answering import answer_alone

    warn_of_unknown_variables()
    return asyncio.run(answer_alone(request))


def _arguments(words: list[str]) -> object:
    """A value stays text, which the tool reads by its argument's type. So `007` is not 7."""
    named = [(match[1].replace("-", "_"), match[2]) for match in map(_NAMED.match, words) if match]
    others = [word for word in words if not _NAMED.match(word)]
    if len(others) > 1 or (others and named and not others[0].lstrip().startswith(("{", "-"))):
        raise InvalidArguments("A word has no name. Quote a value that has spaces.", remedy=_HOW)
    given = _json(others[0]) if others else {}
    if not isinstance(given, dict):
        return given
    for name, value in named:
        if name in given:
            raise InvalidArguments(f"{name} is given twice.", remedy="Give a list as JSON.")
        given[name] = os.fsencode(value).decode(errors="replace")
    return given


def _json(given: str) -> object:
    raw = sys.stdin.buffer.read() if given == "-" else given
    try:
        return wire.decode(raw if isinstance(raw, str) else raw.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InvalidArguments(f"The arguments are not JSON: {error}.", remedy=_HOW) from None


def _print(answer: Printout, folder: str | None) -> None:
    files = [_save(kind, data, folder) for kind, data in answer.get("images", ())]
    if "text" in answer:
        text = "\n".join([answer["text"], *(f"image: {file}" for file in files)])
    elif variables().get("compact", "0").strip().lower() in ON and answer["status"]:
        # A failure from before the pipeline, or from the session itself.
        text = "failed ({code}): {error}".format_map(answer["body"])
    else:
        text = wire.encode(answer["body"] | ({"imageFiles": files} if files else {}))
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{text}\n".encode())
    sys.stdout.flush()


def _save(mime_type: str, encoded: str, folder: str | None) -> str:
    """Under a new name, and for the owner only: it may show a page that is signed in."""
    import base64
    import tempfile

    suffix = "." + mime_type.removeprefix("image/")
    with tempfile.NamedTemporaryFile(
        prefix="arc-", suffix=suffix, dir=folder, delete=False
    ) as file:
        file.write(base64.b64decode(encoded))
    return str(Path(file.name).absolute())
