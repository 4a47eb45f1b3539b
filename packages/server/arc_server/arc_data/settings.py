"""The variables that say where Arc's files are and which of them may be read."""

from pydantic import Field

from arc_server.settings import Settings


class LocalDataSettings(Settings):
    """Arc's files."""

    arc_data_dir: str | None = Field(
        None, description="Arc's folder, or a copy of it. Default: where macOS or Windows keeps it."
    )
    allow_history: str = Field("", description="1 lets search_history run.")
