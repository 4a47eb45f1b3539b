"""One browser's part of `setup`. As it stands, it suits a browser in which nothing is changed."""

import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arc_server.frontends.cli.doctor import to_the_user
from arc_server.frontends.cli.setup.journal import Change, Journal
from arc_server.frontends.cli.setup.terminal import say


@dataclass
class BrowserSetup:
    name: str
    """As `--browser` spells it."""
    title: str
    programs: Sequence[str] = ()
    application: str = ""
    """Its name on macOS."""
    steps: str = ""
    """What only the user can do."""
    waits_out: Collection[str] = ()
    """The codes of the errors that pass once the user has done it."""

    def program(self) -> str | None:
        bundles = (folder / f"{self.application}.app" for folder in _application_folders())
        names = (self.application, self.application.lower())
        inside = (str(bundle / "Contents/MacOS" / name) for bundle in bundles for name in names)
        return next(filter(None, map(shutil.which, (*self.programs, *inside))), None)

    def installed(self) -> bool:
        return bool(self.program()) or is_application(self.application)

    def costs(self) -> str:
        """What the user must hear before choosing their own profile over a separate one."""
        return ""

    def variables(self) -> Mapping[str, str]:
        """For the server's entry."""
        return {"ARC_MCP_BROWSER": self.name}

    def changes(self, journal: Journal) -> Iterator[Change]:
        return iter(())

    def undoing(self, journal: Journal) -> Iterator[Change]:
        return iter(())

    def guide(self) -> None:
        """Called once the changes are made, before the browser is tried."""
        if self.steps:
            say(f"\n{self.steps}")

    def advise(self, code: str, error: str) -> None:
        """Called once for each kind of error with which the browser is not ready yet."""
        say(f"\n{to_the_user(error)}")


def is_application(name: str) -> bool:
    return any((folder / f"{name}.app").is_dir() for folder in _application_folders())


def _application_folders() -> tuple[Path, ...]:
    return Path("/Applications"), Path.home() / "Applications"
