"""The application that Apple Events go to, and how to start it with the flags that it needs."""

import re
from dataclasses import dataclass
from typing import Self

from pydantic import Field

from arc_server.settings import ServerSettings, Settings

_BUNDLE_ID = re.compile(r"[\w-]+(\.[\w-]+){2,}")
_USUAL = {"arc": ("Arc", ()), "dia": ("Dia", ("--enable-applescript-javascript",))}


class AppleEventSettings(Settings):
    """Apple Events."""

    app: str | None = Field(
        None, description="The application's name or bundle id. Default: Arc, or Dia."
    )


@dataclass(frozen=True)
class Launch:
    app: str
    """A name or a bundle id."""
    process: str
    flags: tuple[str, ...]

    @classmethod
    def configured(cls, settings: ServerSettings) -> Self | None:
        """None for a back end that sends no Apple Events."""
        if not (usual := _USUAL.get(settings.backend)):
            return None
        name, flags = usual
        app = (AppleEventSettings.load().app or name).strip()
        return cls(app, name if _BUNDLE_ID.fullmatch(app) else app, flags)

    def command(self, port: int | None = None) -> list[str]:
        by = "-b" if _BUNDLE_ID.fullmatch(self.app) else "-a"
        devtools = [f"--remote-debugging-port={port}"] if port else []
        return ["open", by, self.app, "--args", *devtools, *self.flags]
