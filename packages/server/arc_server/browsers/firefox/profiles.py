"""Firefox's and Zen's profiles: where they are, and the preferences that agents need in one."""

import configparser
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from arc_server.sharing.files import read_json

FLAG = "--remote-debugging-port 0"
SERVER_FILE = "WebDriverBiDiServer.json"

_HOMES = {
    "firefox": (
        *("Library/Application Support/Firefox", ".mozilla/firefox", ".config/mozilla/firefox"),
        *("snap/firefox/common/.mozilla/firefox", ".var/app/org.mozilla.firefox/.mozilla/firefox"),
    ),
    "zen": (
        *("Library/Application Support/zen", ".zen", ".config/zen"),
        ".var/app/app.zen_browser.zen/.zen",
    ),
}

_SETTING = re.compile(r"""^\s*user_pref\(\s*["'](.+?)["']\s*,\s*(.+?)\s*\)\s*;""", re.MULTILINE)

Value = bool | int | str

NEEDED: Mapping[str, tuple[Value, str]] = {
    "remote.prefs.recommended": (
        False,
        "Without it, the flag turns off Safe Browsing, the popup blocker and saved passwords.",
    ),
    "dom.file.createInChild": (True, "Lets an agent upload a file."),
    "dom.successive_dialog_time_limit": (
        0,
        "A page's second dialog loses its box for blocking more. No agent could answer that one.",
    ),
    "browser.download.alwaysOpenPanel": (
        False,
        "An agent's download would open a panel that swallows your keys. Yours open none either.",
    ),
    "browser.download.panel.shown": (True, "The same, for a profile's first download."),
    "browser.link.open_newwindow.restriction": (
        0,
        "Popups open as tabs, yours too. As windows, an agent's would take your focus.",
    ),
    "browser.tabs.loadDivertedInBackground": (
        True,
        "Tabs that pages or other programs open stay in the background, yours too.",
    ),
}
"""Each with its value, and what it means for the user."""


def profiles_of(browser: str) -> list[Path]:
    """Those that the browser starts with by default come first."""
    found: list[tuple[bool, Path]] = []
    for home in (Path.home() / each for each in _HOMES[browser]):
        ini = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            ini.read(home / "profiles.ini", encoding="utf-8-sig")
        except (configparser.Error, UnicodeError):
            continue
        defaults = {ini[name].get("Default") for name in ini if name.startswith("Install")}
        paths = (ini[name]["Path"] for name in ini if "Path" in ini[name])
        found += [(path not in defaults, home / path) for path in paths]
    return [path for _, path in sorted(found, key=lambda each: each[0]) if path.is_dir()]


def address_in(profile: Path) -> str | None:
    """Where its browser listens, or did when it was killed. Only loopback is believed."""
    match read_json(profile / SERVER_FILE):
        case {"ws_host": "127.0.0.1" | "localhost" | "[::1]" as host, "ws_port": int(port)}:
            return f"ws://{host}:{port}/session"
    return None


def preferences_in(profile: Path) -> dict[str, object]:
    """What is set there. `user.js` wins, since Firefox reads it last."""
    held: dict[str, object] = {}
    for file in (profile / "prefs.js", profile / "user.js"):
        with suppress(OSError):
            for name, value in _SETTING.findall(file.read_text("utf-8-sig", errors="replace")):
                with suppress(ValueError):
                    held[name] = json.loads(value)
    return held


def as_script(preferences: Mapping[str, Value], function: str) -> str:
    return "".join(
        f"{function}({json.dumps(name)}, {json.dumps(value, ensure_ascii=False)});\n"
        for name, value in preferences.items()
    )
