"""The variables of the `devtools`, `launch` and `extension` back ends."""

from pydantic import Field

from arc_server.settings import Settings, UserPath


class ChromiumSettings(Settings):
    """The devtools and launch back ends."""

    cdp_port: int | None = Field(
        None, ge=1, le=65535, description="The browser's DevTools port, on 127.0.0.1."
    )
    profile_dir: UserPath | None = Field(
        None,
        description="The browser's data folder. devtools: where to look for its port. "
        "launch: a profile to keep, in place of a temporary one.",
    )
    executable: str | None = Field(
        None, description="launch: the browser to start. Default: the first that is installed."
    )
    headless: bool = Field(False, description="launch: 1 shows no window (also --headless).")
