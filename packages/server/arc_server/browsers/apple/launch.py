"""The application that Apple Events go to, and how to start it with the flags that it needs."""

import re
from dataclasses import dataclass
from typing import Self

from arc_server.config import Config

_BUNDLE_ID = re.compile(r"[\w-]+(\.[\w-]+){2,}")
_USUAL = {"arc": ("Arc", ()), "dia": ("Dia", ("--enable-applescript-javascript",))}


@dataclass(frozen=True)
class Launch:
    app: str
    """A name or a bundle id."""
    process: str
    flags: tuple[str, ...]

    @classmethod
    def configured(cls, settings: Config) -> Self | None:
        """None for a back end that sends no Apple Events."""
        if not (usual := _USUAL.get(settings.backend)):
            return None
        name, flags = usual
        app = (settings.app or name).strip()
        return cls(app, name if _BUNDLE_ID.fullmatch(app) else app, flags)

    def command(self, port: int | None = None) -> list[str]:
        by = "-b" if _BUNDLE_ID.fullmatch(self.app) else "-a"
        devtools = [f"--remote-debugging-port={port}"] if port else []
        return ["open", by, self.app, "--args", *devtools, *self.flags]
