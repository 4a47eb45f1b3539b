"""Environment variables of the Apple Events back end."""

from pydantic import Field

from arc_server.settings import Settings


class AppleEventSettings(Settings):
    """Apple Events."""

    app: str | None = Field(
        None, description="The application's name or bundle id. Default: Arc, or Dia."
    )
