"""The variables of the `devtools`, `launch` and `extension` back ends."""

from pathlib import Path

from pydantic import Field, field_validator

from arc_server.settings import Settings


class ChromiumSettings(Settings):
    """The devtools and launch back ends."""

    cdp_port: int | None = Field(
        None, ge=1, le=65535, description="The browser's DevTools port, on 127.0.0.1."
    )
    profile_dir: Path | None = Field(
        None,
        description="The browser's data folder. devtools: where to look for its port. "
        "launch: a profile to keep, in place of a temporary one.",
    )
    executable: str | None = Field(
        None, description="launch: the browser to start. Default: the first that is installed."
    )
    headless: bool = Field(False, description="launch: 1 shows no window (also --headless).")

    @field_validator("profile_dir")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()
