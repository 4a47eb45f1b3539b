"""Firefox and Zen: the preferences that make remote control harmless, in the user's own profile."""

import os
import re
import shlex
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arc_server.browsers.firefox.profiles import FLAG, NEEDED, as_script, profiles_of
from arc_server.browsers.firefox.running import NotListening
from arc_server.config import Config, ConfigurationError
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.journal import Change, Journal, preview
from arc_server.frontends.cli.setup.terminal import say

_COSTS = """\
Agents can work in your own {title} profile. That is experimental, and has these costs:
  - You must restart {title} with a flag, and start it that way whenever agents are to work.
  - The address bar then has red stripes.
  - Every site can see that the browser is automated (navigator.webdriver), in your own tabs too.
  - {title} opens a port with no password. Any program or user on this computer can take control.
  - {count} preferences are set, and some change your own browsing. They are shown before that.
A separate profile (--separate-profile) leaves yours as it is, but has none of your sign-ins."""

_MARK = " // set by arc-control-server setup"
_OUR_LINE = re.compile(rf"^(.*){_MARK}\r?$\n?", re.MULTILINE)
_STRING_OR_COMMENT = re.compile(
    r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?://|#)[^\n]*|/\*.*?\*/""", re.DOTALL
)


@dataclass
class FirefoxSetup(BrowserSetup):
    waits_out: Collection[str] = (NotListening.code,)

    def costs(self) -> str:
        return _COSTS.format(title=self.title, count=len(NEEDED))

    def variables(self) -> Mapping[str, str]:
        return {**super().variables(), "ARC_MCP_PROFILE_DIR": str(self._profile())}

    def changes(self, journal: Journal) -> Iterator[Change]:
        ours = self._profile() / "user.js"
        old, new = preview(ours, _with_our_lines)
        if new == old:
            return

        def write() -> None:
            journal.keep(self.name, ours.with_name("prefs.js"))
            journal.edit(self.name, ours, _with_our_lines)

        details = [
            line
            for name, (value, why) in NEEDED.items()
            for line in (f"+ {as_script({name: value}, 'user_pref').strip()}", f"    {why}")
        ]
        yield Change(f"{self.title}: set these preferences in {ours}", details, write)

    def undoing(self, journal: Journal) -> Iterator[Change]:
        for profile in dict.fromkeys(path.parent for path in journal.paths(self.name)):
            self._require_closed(profile)
            details = [
                *(f"- {name}" for name in NEEDED),
                f"Never start {self.title} with {FLAG} after this: without these",
                "preferences, that flag turns off Safe Browsing.",
            ]
            title = f"{self.title}: put these preferences back as they were in {profile}"
            yield Change(title, details, partial(self._undo, journal, profile))

    def guide(self) -> None:
        # With the profile named: in any other, the flag would turn off Safe Browsing.
        on_mac = sys.platform == "darwin"
        start = ["open", "-a", self.title, "--args"] if on_mac else [self.program() or self.name]
        command = shlex.join([*start, "--profile", str(self._profile()), *FLAG.split()])
        say(f"\nQuit {self.title}, and start it like this whenever agents are to use it:")
        say(f"  {command}")

    def advise(self, code: str, error: str) -> None:
        """The guide has said it."""

    def _profile(self) -> Path:
        chosen = Config.load().profile_dir
        for profile in [chosen] if chosen else profiles_of(self.name):
            if (profile / "prefs.js").is_file():
                return profile
        raise ConfigurationError(
            f"no {self.title} profile was found{f' in {chosen}' if chosen else ''}. Start "
            f"{self.title} once, or set ARC_MCP_PROFILE_DIR to the folder that about:support names."
        )

    def _undo(self, journal: Journal, profile: Path) -> None:
        """Firefox copies what `user.js` sets into `prefs.js`, where it would stay."""
        self._require_closed(profile)
        for name, restored in (("prefs.js", _with_former_values), ("user.js", _without_our_lines)):
            if (path := profile / name) in journal.paths(self.name):
                journal.undo(path, partial(restored, original=journal.original(path)))

    def _require_closed(self, profile: Path) -> None:
        try:
            with (profile / ".parentlock").open("rb") as lock:
                os.lockf(lock.fileno(), os.F_TEST, 0)
        except FileNotFoundError:
            pass
        except (BlockingIOError, PermissionError):
            raise ConfigurationError(
                f"quit {self.title} first, or it would write the preferences back into {profile}."
            ) from None


def _with_our_lines(text: str) -> str:
    """At the end, where they win over the user's lines for the same preferences."""
    theirs = _OUR_LINE.sub("", text)
    code = _STRING_OR_COMMENT.sub("", theirs).strip("\ufeff \t\r\n")
    if "/*" in code or code[-1:] not in ("", ";"):
        raise ValueError("its last setting or comment is unfinished, and would swallow ours")
    lines = as_script({name: value for name, (value, _) in NEEDED.items()}, "user_pref")
    ending = "\r\n" if "\r\n" in theirs else "\n"
    gap = "" if theirs[-1:] in ("", "\n") else ending
    return theirs + gap + lines.replace("\n", _MARK + ending)


def _without_our_lines(text: str, original: str) -> str:
    return original if text == _with_our_lines(original) else _OUR_LINE.sub("", text)


def _with_former_values(text: str, original: str) -> str:
    """Firefox writes `prefs.js` itself, one setting to a line and always in the same form."""
    for name, (value, _) in NEEDED.items():
        former = re.search(rf'^user_pref\("{re.escape(name)}",.*\n', original, re.MULTILINE)
        ours = as_script({name: value}, "user_pref")
        if ours in text:
            text = text.replace(ours, former[0] if former else "")
        elif former and text and f'"{name}"' not in text:
            # Firefox dropped the user's line, since our value is its default.
            text += former[0]
    return text
