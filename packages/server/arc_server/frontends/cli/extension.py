"""`extension install`: unpack the browser extension, and say how to load and pair it."""

import argparse
import sys
from pathlib import Path

from arc_server.browsers.chromium.extension import bundle
from arc_server.browsers.chromium.extension.pairing import TokenFile
from arc_server.config import ConfigurationError, ExtensionSettings, ServerSettings, expanded
from arc_server.installation import typed

_STEPS = """\
The extension is in {folder}

1. Open chrome://extensions (or edge://extensions, brave://extensions) and turn on Developer mode.
2. Press "Load unpacked" and choose that folder.{shortcut}
   If Arc Control is listed already, press its reload button instead.
3. Open Arc Control from the toolbar's extensions menu, and paste this pairing token:

   {token}

4. Have your MCP client run: {serve}

For upload_file, also turn on "Allow access to file URLs" under the extension's Details.\
"""
_MAC_SHORTCUT = " Cmd-Shift-G lets you paste its path."


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="arc-control-server extension")
    parser.add_argument("action", choices=["install"], help="unpack it, or update it")
    parser.add_argument("--dir", type=Path, help="where (default: in ARC_MCP_STATE_DIR)")
    parser.add_argument("--new-token", action="store_true", help="replace the pairing token")
    args = parser.parse_args(argv)

    state_dir, ports = ServerSettings.load().state_dir, ExtensionSettings.load().ports
    try:
        folder = expanded(args.dir or state_dir / "extension")
    except ValueError as error:
        parser.error(str(error))
    token_file = TokenFile(state_dir)
    try:
        if folder.exists() and any(folder.iterdir()) and not bundle.is_unpacked_in(folder):
            raise ConfigurationError(f"{folder} holds other files; give --dir an empty folder")
        token = token_file.ensure()
        bundle.unpack(folder, bundle.manifest_version(), ports)
        if args.new_token:
            token = token_file.renew()
    except OSError as error:
        raise ConfigurationError(f"cannot write {error.filename}: {error.strerror}") from None
    shortcut = _MAC_SHORTCUT if sys.platform == "darwin" else ""
    print(
        _STEPS.format(
            folder=folder, token=token, shortcut=shortcut, serve=typed("--browser extension")
        )
    )
    return 0
