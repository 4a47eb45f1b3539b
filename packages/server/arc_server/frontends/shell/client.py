"""A command's side of the session's socket. It imports little, which is what makes a call quick.

Each connection carries one line of JSON each way.
"""

import json
import os
import socket
import zlib
from contextlib import chdir
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from arc_server.environment import ConfigurationError, default_state_dir, expanded, variables

VERSION = 1
FAILED = 1
MISUSED = 2

# Longer than the longest call.
_ANSWER_SECONDS = 70


class Request(TypedDict):
    """`action` is call, describe, check, status or stop."""

    action: str
    tool: NotRequired[str | None]
    arguments: NotRequired[object]


class Printout(TypedDict):
    """What to print, as `text` or as the JSON `body` of a reply, and the status to exit with."""

    status: int
    text: NotRequired[str]
    body: NotRequired[dict[str, Any]]
    warnings: NotRequired[list[str]]
    images: NotRequired[list[list[str]]]
    """Each is a MIME type, and base64."""


def failure(code: str, error: str, status: int = FAILED) -> Printout:
    return {"status": status, "body": {"ok": False, "code": code, "error": error}}


def take_shell_label() -> None:
    """Tabs pass from run to run of a label, so the shell must not share one with an agent."""
    os.environ["ARC_MCP_LABEL"] = variables().get("label", "shell")


def socket_path() -> Path:
    """Each label has a session of its own."""
    chosen = variables()
    try:
        state = expanded(Path(chosen.get("state_dir") or default_state_dir()))
    except ValueError as error:
        raise ConfigurationError(f"ARC_MCP_STATE_DIR: {error}") from None
    return state / "shell" / f"{zlib.crc32(os.fsencode(chosen['label'])):08x}.sock"


def ask(request: Request) -> Printout | None:
    """None if no session runs."""
    path = socket_path()
    if not os.path.lexists(path):
        return None
    # A request may hold a password, so it goes to no socket that another user could have put there.
    folder = path.parent.stat()
    if folder.st_uid != os.getuid() or folder.st_mode & 0o077:
        raise ConfigurationError(f"Other users have access to {path.parent}. Remove that folder.")
    envelope = {"version": VERSION, "folder": str(Path.cwd()), "settings": variables(), **request}
    with socket.socket(socket.AF_UNIX) as session:
        try:
            # By its bare name, because a socket's address may have only about 100 bytes.
            with chdir(path.parent):
                session.connect(path.name)
        except (ConnectionRefusedError, FileNotFoundError):
            return None
        session.settimeout(_ANSWER_SECONDS)
        try:
            session.sendall(json.dumps(envelope).encode() + b"\n")
            with session.makefile("rb") as lines:
                answer: Printout = json.loads(lines.readline())
        except (OSError, ValueError):
            return failure(
                "session_lost",
                "The session gave no answer. The call may have run: look at the page before you "
                "try again.",
            )
    return answer
