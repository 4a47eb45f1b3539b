"""Environment variables. Each part of the server declares its own as a subclass of `Settings`."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

PREFIX = "ARC_MCP_"
ON = ("1", "true", "yes", "on")
OFF = ("0", "false", "no", "off")


class ConfigurationError(Exception):
    """A setting that the server must not start with. The message names the variable."""


def expanded(path: Path) -> Path:
    """Raises ValueError."""
    try:
        return path.expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"{path} begins with a home folder that does not exist") from None


UserPath = Annotated[Path, AfterValidator(expanded)]


class Settings(BaseSettings):
    """A field `label` is read from `ARC_MCP_LABEL`; its description appears in `--help`.

    The first line of a subclass's docstring is its heading in docs/configuration.md.
    """

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, defer_build=True
    )

    @classmethod
    def load(cls) -> Self:
        try:
            return cls()
        except ValidationError as error:
            problems = (
                f"{PREFIX}{str(problem['loc'][0]).upper()}: "
                + problem["msg"].removeprefix("Value error, ")
                for problem in error.errors()
            )
            raise ConfigurationError("; ".join(problems)) from None

    @classmethod
    def variables(cls) -> dict[str, str]:
        return {
            PREFIX + name.upper(): field.description or ""
            for name, field in cls.model_fields.items()
        }


class ServerSettings(Settings):
    """The server."""

    browser: str = Field(
        "arc", description="arc (the default), dia, devtools, launch or extension (also --browser)."
    )
    label: str = Field(
        "default", description="The name under which this agent owns tabs. Default: default."
    )
    state_dir: UserPath = Field(
        Path("~/Library/Application Support/arc-control-mcp"),
        description="Where the agent window and tab ownership are recorded. "
        "Default: ~/Library/Application Support/arc-control-mcp.",
    )

    @property
    def backend(self) -> str:
        """`browser`, spelt as the back ends are named."""
        return self.browser.strip().lower()
