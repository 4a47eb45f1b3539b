"""Chrome, Edge, Brave and Chromium: the extension, unpacked with its pairing token in it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arc_server.browsers.chromium.extension import bundle, profiles
from arc_server.browsers.chromium.extension.errors import (
    ExtensionUnavailable,
    NotConnected,
    Outdated,
    ProfileNotConnected,
    WrongToken,
)
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.config import ConfigurationError, ExtensionSettings, ServerSettings
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.journal import Change, Journal
from arc_server.frontends.cli.setup.terminal import say

_PART = "extension"
_STEPS = """
Load the extension, in the browser profile that agents are to use:
  1. Open {page} and turn on Developer mode.
  2. Press "Load unpacked" and choose this folder:
     {folder}
     {hint}"""


@dataclass
class ExtensionSetup(BrowserSetup):
    waits_out: Collection[str] = tuple(
        error.code for error in (NotConnected, Outdated, WrongToken, ProfileNotConnected)
    )
    _is_new = False
    _guided = False

    @property
    def _page(self) -> str:
        return f"{self.name if self.name in ('edge', 'brave') else 'chrome'}://extensions"

    def changes(self, journal: Journal) -> Iterator[Change]:
        state_dir, ports = ServerSettings.load().state_dir, ExtensionSettings.load().ports
        folder, token = _folder(), TokenFile(state_dir)
        self._is_new = not bundle.is_unpacked_in(folder)
        if self._is_new and folder.exists() and any(folder.iterdir()):
            raise ConfigurationError(f"{folder} holds other files. Move them away first.")
        with suppress(ExtensionUnavailable):
            if bundle.is_current_in(folder, ports, token.read()):
                return

        def unpack() -> None:
            # One that `extension install` unpacked is not for `--remove` to take away.
            if self._is_new:
                journal.note(_PART, folder)
            if not token.path.exists():
                journal.note(_PART, token.path)
            bundle.unpack(folder, bundle.manifest_version(), ports, token.ensure())

        yield Change(f"Unpack the extension, already paired, into {folder}", (), unpack)

    def undoing(self, journal: Journal) -> Iterator[Change]:
        paths = journal.paths(_PART)

        def delete() -> None:
            for path in paths:
                if bundle.is_unpacked_in(path):
                    shutil.rmtree(path)
                elif path.is_file():
                    path.unlink()
                    path.with_name(profiles.RECORD).unlink(missing_ok=True)
                journal.forget(path)

        # Each brand has a part of its own here, and they share one folder.
        if paths and self.name == _PART:
            by_hand = f"Then press Remove on Arc Control at {self._page} yourself."
            yield Change("Delete the extension's files", [*map(str, paths), by_hand], delete)

    def guide(self) -> None:
        if self._is_new:
            self._show_steps()

    def advise(self, code: str, error: str) -> None:
        if code in (Outdated.code, WrongToken.code):
            say(f"\nPress the reload button of Arc Control at {self._page}.")
        elif code != NotConnected.code:
            super().advise(code, error)
        elif not self._guided:
            say("\nThe extension has not connected. Start the browser, if it is closed.")
            self._show_steps()

    def _show_steps(self) -> None:
        self._guided = True
        hint = "In that dialog, Ctrl-L lets you type the path. Then click Open."
        if sys.platform == "darwin":
            hint = "In that dialog, Cmd-Shift-G lets you type the path."
        say(_STEPS.format(page=self._page, hint=hint, folder=_folder()))
        _reveal(_folder())


def _folder() -> Path:
    return ServerSettings.load().state_dir / "extension"


def _reveal(folder: Path) -> None:
    if sys.platform == "darwin":
        script = 'open "$1"'
    elif os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        # With no file manager, xdg-open would start a web browser.
        script = '[ -n "$(xdg-mime query default inode/directory)" ] && xdg-open "$1"'
    else:
        return
    # In the background, since the opener may last as long as the window that it opens.
    command = ["/bin/sh", "-c", f"({script}) >/dev/null 2>&1 &", "sh", str(folder)]
    subprocess.run(command, stdin=subprocess.DEVNULL, start_new_session=True)
