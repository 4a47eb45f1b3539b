"""The variables of the `extension` back end."""

import re

from pydantic import Field, field_validator

from arc_server.settings import Settings

_MOST_PORTS = 32


def _ports(text: str) -> list[int]:
    ports: list[int] = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{4,5})(?:-([0-9]{4,5}))?\s*", part)
        first, last = (int(match[1]), int(match[2] or match[1])) if match else (0, 0)
        if not 1024 <= first <= last < 2**16:
            raise ValueError("give ports from 1024 up, as a range (17420-17429) or with commas")
        ports += range(first, last + 1)
        if len(ports) > _MOST_PORTS:
            raise ValueError(f"give at most {_MOST_PORTS} ports")
    return sorted(set(ports))


class ExtensionSettings(Settings):
    """The extension."""

    extension_ports: str = Field(
        "17420-17429",
        description="extension: loopback ports, one for each agent. Set the same for "
        "`extension install`.",
    )

    @field_validator("extension_ports")
    @classmethod
    def _readable(cls, text: str) -> str:
        _ports(text)
        return text

    @property
    def ports(self) -> list[int]:
        return _ports(self.extension_ports)
