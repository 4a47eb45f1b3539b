"""One headless Chromium, driven over a pipe so that it cannot outlive the simulator."""

import asyncio
import contextlib
import itertools
import json
import os
import shutil
import signal
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self

OVERRIDE = "ARC_SIM_CHROMIUM"
_COMMANDS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_MAC_APPS = ("Chromium", "Google Chrome", "Google Chrome for Testing", "Microsoft Edge")
BARE_FLAGS = (
    "--headless",
    # Preloading the toolbar's popups is more than half of the work of starting.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
)
"""For any throwaway Chromium: no screen, no keychain and no traffic of its own."""
_FLAGS = (
    *BARE_FLAGS,
    "--remote-debugging-pipe",
    # Nobody sees the toolbar, yet drawing it takes a quarter of the work of opening a tab.
    "--kiosk",
    "--screen-info={1280x800}",
    "--disable-extensions",
    "--disable-breakpad",
    "--disable-dev-shm-usage",
    "--disable-popup-blocking",
    "--mute-audio",
    # Timers stay throttled, but a busy machine must not starve a hidden tab's process.
    "--disable-renderer-backgrounding",
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP *.example ~NOTFOUND",
)

Message = dict[str, Any]


class ChromiumUnavailable(Exception):
    """Chromium is missing, or would not start."""


class ProtocolError(Exception):
    """Chromium refused a command, or the page went before it answered."""


def find_chromium(environ: Mapping[str, str] = os.environ) -> str | None:
    """The browser named by ARC_SIM_CHROMIUM, else one on PATH or in a macOS app folder."""
    if named := environ.get(OVERRIDE):
        candidates = [named]
    else:
        candidates = [*_COMMANDS] + [
            f"{folder}/{app}.app/Contents/MacOS/{app}"
            for app in _MAC_APPS
            for folder in ("/Applications", Path.home() / "Applications")
        ]
    found = (shutil.which(name, path=environ.get("PATH")) for name in candidates)
    return next(filter(None, found), None)


def require_chromium() -> str:
    if found := find_chromium():
        return found
    raise ChromiumUnavailable(
        f"No Chromium or Chrome was found. Install one, or set {OVERRIDE} to its executable."
    )


def download_to(folder: Path, profile: Path) -> None:
    """Before a throwaway profile's first start, to keep its files out of the user's downloads."""
    (profile / "Default").mkdir(parents=True, exist_ok=True)
    preferences = {"download": {"default_directory": str(folder)}}
    (profile / "Default/Preferences").write_text(json.dumps(preferences))


class Chromium:
    def __init__(
        self, process: asyncio.subprocess.Process, folder: Path, on_event: Callable[[Message], None]
    ) -> None:
        self._process = process
        self._folder = folder
        self._on_event = on_event
        self._ids = itertools.count(1)
        self._waiting: dict[int, tuple[str | None, asyncio.Future[Message]]] = {}
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def start(cls, folder: Path, on_event: Callable[[Message], None], *, port: bool) -> Self:
        flags = [*_FLAGS, f"--user-data-dir={folder}"]
        if port:
            flags.append("--remote-debugging-port=0")
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        download_to(folder / "downloads", folder)
        with (folder / "stderr.log").open("wb") as log:
            # Chromium wants its pipe on descriptors 3 and 4, which only a shell arranges simply.
            process = await asyncio.create_subprocess_exec(
                *("/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"),
                *(require_chromium(), *flags, "about:blank"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                limit=2**30,
                start_new_session=True,
            )
        return cls(process, folder, on_event)

    @property
    def pid(self) -> int:
        return self._process.pid

    async def send(self, method: str, session: str | None = None, /, **params: Any) -> Message:
        if self._reader.done():
            raise ProtocolError("Chromium has exited")
        assert self._process.stdin
        number = next(self._ids)
        message: Message = {"id": number, "method": method, "params": params}
        if session:
            message["sessionId"] = session
        reply = asyncio.get_running_loop().create_future()
        self._waiting[number] = session, reply
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        try:
            result: Message = await reply
        finally:
            del self._waiting[number]
        return result

    async def stop(self) -> None:
        # The profile is thrown away, so there is nothing for a gentle exit to save.
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        assert self._process.stdin
        self._process.stdin.close()
        await self._reader
        await self._process.wait()
        # The one thing that Chromium keeps outside the profile, and would have removed itself.
        with contextlib.suppress(OSError):
            singleton = (self._folder / "SingletonSocket").readlink()
            singleton.with_name("SingletonCookie").unlink()
            singleton.unlink()
            singleton.parent.rmdir()

    async def _read(self) -> None:
        assert self._process.stdout
        with contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                raw = await self._process.stdout.readuntil(b"\0")
                self._receive(json.loads(raw[:-1].decode(errors="replace")))
        self._abandon(lambda _: True, "Chromium has exited")

    def _receive(self, message: Message) -> None:
        if "id" not in message:
            if message.get("method") == "Target.detachedFromTarget":
                gone = message["params"]["sessionId"]
                self._abandon(lambda session: session == gone, "The page has closed")
            self._on_event(message)
        elif (waiting := self._waiting.get(message["id"])) and not waiting[1].done():
            if "error" in message:
                waiting[1].set_exception(ProtocolError(message["error"]["message"]))
            else:
                waiting[1].set_result(message["result"])

    def _abandon(self, affected: Callable[[str | None], bool], reason: str) -> None:
        for session, reply in self._waiting.values():
            if affected(session) and not reply.done():
                reply.set_exception(ProtocolError(reason))
