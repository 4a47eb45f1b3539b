"""Every setting. Each group is a subclass of `Settings`, and `Config` is all of them."""

import difflib
import inspect
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AfterValidator, Field, PlainValidator, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from arc_core.origin_rules import Rule, parse_rules
from arc_core.placement import Placement
from arc_server.calls.tool import Family
from arc_server.environment import ON as ON
from arc_server.environment import PREFIX as PREFIX
from arc_server.environment import ConfigurationError as ConfigurationError
from arc_server.environment import default_state_dir
from arc_server.environment import expanded as expanded

OFF = ("0", "false", "no", "off")
BRANDS = ("chrome", "edge", "brave")
"""As a `browser`, each stands for the extension in that browser."""
_UNKNOWN = ("Extra inputs are not permitted", "there is no such setting")


UserPath = Annotated[Path, AfterValidator(expanded)]


class Settings(BaseSettings):
    """A field `label` is read from `ARC_MCP_LABEL`; its description appears in `--help`.

    The first line of a subclass's docstring is its heading in docs/configuration.md.
    """

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        frozen=True,
        defer_build=True,
        coerce_numbers_to_str=True,
    )

    @classmethod
    def load(cls, **given: Any) -> Self:
        """`given` wins over the environment. Raises `ConfigurationError`."""
        try:
            return cls(**given)
        except ValidationError as error:
            problems = (
                f"{PREFIX}{str(problem['loc'][0]).upper()}: "
                + problem["msg"].removeprefix("Value error, ").replace(*_UNKNOWN)
                for problem in error.errors()
            )
            raise ConfigurationError("; ".join(problems)) from None

    @classmethod
    def variables(cls) -> dict[str, str]:
        return {
            PREFIX + name.upper(): field.description or ""
            for name, field in cls.model_fields.items()
            if name in inspect.get_annotations(cls)
        }


def unknown_variables(variables: Iterable[str] = os.environ) -> list[str]:
    """A sentence for each variable with our prefix that no group reads, as a misspelt guard."""
    groups = [Settings]
    for group in groups:
        groups += group.__subclasses__()
    known = sorted({name.upper() for group in groups for name in group.model_fields})
    said = []
    for variable in sorted(variables):
        name = variable.upper().removeprefix(PREFIX)
        if variable.upper().startswith(PREFIX) and name not in known:
            (nearest,) = difflib.get_close_matches(name, known, n=1, cutoff=0)
            said.append(
                f"{variable} is not a setting and has no effect. The nearest is {PREFIX}{nearest}."
            )
    return said


class ServerSettings(Settings):
    """The server."""

    browser: str = Field(
        "arc",
        description="arc (the default), dia, devtools, launch, extension, firefox or zen (also "
        "--browser). chrome, edge and brave each mean the extension in that browser.",
    )
    label: str = Field(
        "default", description="The name under which this agent owns tabs. Default: default."
    )
    state_dir: UserPath = Field(
        default_factory=default_state_dir,
        description="Where the agent window and tab ownership are recorded. "
        "Default: ~/Library/Application Support/arc-control-mcp. On Linux, unless that exists, "
        "arc-control-mcp in XDG_STATE_HOME or ~/.local/state.",
    )

    @property
    def backend(self) -> str:
        """`browser`, spelt as the back ends are named."""
        return "extension" if self.brand else self.browser.strip().lower()

    @property
    def brand(self) -> str:
        """Empty unless `browser` is one of `BRANDS`."""
        return name if (name := self.browser.strip().lower()) in BRANDS else ""


def _switch(value: str | bool) -> bool:
    word = str(value).strip().lower()
    if word not in ON + OFF:
        raise ValueError(f"{value!r} is neither on ({', '.join(ON)}) nor off ({', '.join(OFF)})")
    return word in ON


def _rules(value: str | tuple[Rule, ...]) -> tuple[Rule, ...]:
    return parse_rules(value) if isinstance(value, str) else value


Switch = Annotated[bool, PlainValidator(_switch)]
Rules = Annotated[tuple[Rule, ...], NoDecode, PlainValidator(_rules)]


class GuardrailSettings(Settings):
    """Guardrails.

    A value that is not understood stops the server.
    """

    allowed_origins: Rules = Field(
        (), description="The only origins that the agent may change, with commas between."
    )
    blocked_origins: Rules = Field(
        (), description="Origins that the agent may not change. Wins over the allowed ones."
    )
    ask: Switch = Field(
        False, description="1 asks the user about a site that is not allowed, in place of refusing."
    )
    block_reads: Switch = Field(False, description="1 applies both lists to reading as well.")
    read_only: Switch = Field(False, description="1 leaves only the tools that read.")
    allow_scripts: Switch = Field(
        True, description="0 removes execute_javascript and refuses javascript: and data: URLs."
    )
    protect_secrets: Switch = Field(
        False, description="1 refuses typing into password, one-time-code and card fields."
    )
    secrets_file: UserPath | None = Field(
        None, description="An owner-only TOML file of named secrets, in place of the keychain."
    )
    audit_log: UserPath | None = Field(
        None, description="A file that gets one JSON line for each change and each refusal."
    )


T = TypeVar("T")
Value = TypeVar("Value", covariant=True)
Choice = TypeVar("Choice", bound=StrEnum)

# A call must still have time for its work after the wait.
_LONGEST_WAIT_MS = 45_000
_LONGEST_IDLE_MS = 86_400_000


class WindowMode(StrEnum):
    DEDICATED = "dedicated"
    SPACE = "space"


@dataclass(frozen=True)
class Chosen(Generic[Value]):
    value: Value
    warning: str | None = None


def warnings_of(*chosen: Chosen[object]) -> list[str] | None:
    return [one.warning for one in chosen if one.warning] or None


class DesktopSettings(Settings):
    """The agent window and the idle gate.

    A bad value falls back to its default, and `arc_status` says so.
    """

    window: str = Field(
        "dedicated",
        description="dedicated (the default): agents' tabs get one window of their own. "
        "space: they go into a space of the user's window.",
    )
    window_placement: str = Field(
        "auto",
        description="Where a new agent window goes: auto (the default), second-display, "
        "minimized or none.",
    )
    space: str = Field(
        "Agent", description="The space for agents' tabs in space mode. Default: Agent."
    )
    idle_ms: str = Field(
        "1500",
        description="The pause in the user's input that a visible change needs. Default: 1500. "
        "0 turns the gate off.",
    )
    idle_wait_ms: str = Field(
        "15000", description="How long a call waits for that pause. Default: 15000, at most 45000."
    )

    def mode(self) -> Chosen[WindowMode]:
        return _one_of("WINDOW", self.window, WindowMode.DEDICATED)

    def placement(self) -> Chosen[Placement]:
        return _one_of("WINDOW_PLACEMENT", self.window_placement, Placement.AUTO)

    def required_idle_ms(self) -> Chosen[int]:
        return _milliseconds("IDLE_MS", self.idle_ms, 1500, _LONGEST_IDLE_MS)

    def longest_wait_ms(self) -> Chosen[int]:
        return _milliseconds("IDLE_WAIT_MS", self.idle_wait_ms, 15000, _LONGEST_WAIT_MS)


def _one_of(name: str, text: str, default: Choice) -> Chosen[Choice]:
    kind = type(default)
    try:
        return Chosen(kind(text.strip().lower()))
    except ValueError:
        return _instead(name, text, f"is not one of {', '.join(kind)}", default)


def _milliseconds(name: str, text: str, default: int, most: int) -> Chosen[int]:
    try:
        number = float(text)
    except ValueError:
        number = -1
    if number > most:
        return _instead(name, text, "is too long", most)
    if number >= 0:
        return Chosen(round(number))
    return _instead(name, text, "is not a number of milliseconds", default)


def _instead(name: str, text: str, problem: str, value: T) -> Chosen[T]:
    return Chosen(value, f"{PREFIX}{name}: {text[:80]!r} {problem}; using {value}.")


class LocalDataSettings(Settings):
    """Arc's files."""

    arc_data_dir: str | None = Field(
        None, description="Arc's folder, or a copy of it. Default: where macOS or Windows keeps it."
    )
    allow_history: str = Field("", description="1 lets search_history run.")


DEFAULT_PORT = 9222


def _named_origins(value: str | tuple[Rule, ...]) -> tuple[Rule, ...]:
    if not isinstance(value, str):
        return value
    if "*" in value or any(rule.host is None for rule in parse_rules(value)):
        raise ValueError("name each origin, such as https://api.example.com. No * is taken")
    return parse_rules(value)


def _is_port(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 6 and 0 < int(text) < 2**16


class DevToolsSettings(Settings):
    """DevTools.

    The port is kept as text: on Arc a bad one turns DevTools off, and other tools still work.
    """

    cdp: str | None = Field(None, description="0 turns the DevTools tools off.")
    cdp_port: str | None = Field(
        None, description="The browser's DevTools port on 127.0.0.1. For Arc and Dia: 9222."
    )
    download_paths: Switch = Field(
        True,
        description="0: on Arc and Dia, do not ask where downloads are saved. Asking turns off "
        "the browser's checks on all downloads until it quits.",
    )
    body_origins: Annotated[tuple[Rule, ...], NoDecode, PlainValidator(_named_origins)] = Field(
        (), description="The only origins whose responses response_body reads. Default: none."
    )

    @property
    def turned_off(self) -> bool:
        return (self.cdp or "").strip().lower() in OFF

    @property
    def port(self) -> int | None:
        """None if DevTools is off, or the variable holds no port number."""
        text = (self.cdp_port or "").strip() or str(DEFAULT_PORT)
        return int(text) if _is_port(text) and not self.turned_off else None

    @property
    def chosen_port(self) -> int | None:
        """The port that the variable names, if it is set."""
        return int(self.cdp_port) if self.cdp_port else None

    def why_no_devtools(self, *, needs_port: bool) -> str | None:
        if self.turned_off:
            return "ARC_MCP_CDP turns the DevTools tools off."
        bad_port = needs_port and self.port is None
        return "ARC_MCP_CDP_PORT is not a port number from 1 to 65535." if bad_port else None

    @property
    def port_source(self) -> str:
        if self.turned_off:
            return "ARC_MCP_CDP"
        return "ARC_MCP_CDP_PORT" if self.cdp_port else "default"


class ChromiumSettings(DevToolsSettings):
    """The devtools, launch and firefox back ends."""

    profile_dir: UserPath | None = Field(
        None,
        description="The browser's data folder. devtools, firefox and zen: where to look for its "
        "port. launch: a profile to keep, in place of a temporary one.",
    )
    executable: str | None = Field(
        None, description="launch: the browser to start. Default: the first that is installed."
    )
    headless: bool = Field(False, description="launch: 1 shows no window (also --headless).")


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
        description="extension: loopback ports, one for each agent. Default: 17420-17429. "
        "Set the same for `extension install`.",
    )
    profile: str = Field(
        "",
        description="extension: the browser profile to use, by the name given in the popup. "
        "Default: the one that was paired first.",
    )

    @field_validator("extension_ports")
    @classmethod
    def _readable(cls, text: str) -> str:
        _ports(text)
        return text

    @property
    def ports(self) -> list[int]:
        return _ports(self.extension_ports)


class ToolsetSettings(Settings):
    """The choice of tools, and the form of their replies."""

    compact: Switch = Field(
        False,
        description="1 lists few tools and replies in short text, for agents (also --compact).",
    )
    tools: str = Field(
        "all",
        description="The tools to serve: all (the default), lean, or a comma-separated list of "
        f"those, tool names and families ({', '.join(Family)}).",
    )


class FileSettings(Settings):
    """Files."""

    output_dir: UserPath = Field(
        Path("~/Downloads/arc-control"),
        description="The only folder in which files are saved, and where launch downloads to. "
        "Default: ~/Downloads/arc-control.",
    )


class AppleEventSettings(Settings):
    """Apple Events."""

    app: str | None = Field(
        None, description="The application's name or bundle id. Default: Arc, or Dia."
    )


SETTINGS: tuple[type[Settings], ...] = (
    *(ServerSettings, ToolsetSettings, GuardrailSettings, AppleEventSettings, DesktopSettings),
    *(FileSettings, LocalDataSettings, ChromiumSettings, ExtensionSettings, DevToolsSettings),
)
"""In the order of the manual."""


class Config(
    ServerSettings,
    ToolsetSettings,
    GuardrailSettings,
    AppleEventSettings,
    DesktopSettings,
    FileSettings,
    LocalDataSettings,
    ChromiumSettings,
    ExtensionSettings,
):
    """`Config(browser="launch", headless=True)`. What is not given comes from the environment."""

    def check(self) -> None:
        """Raises `ConfigurationError` for what is wrong only on the chosen back end."""
        if self.profile.strip() and self.backend != "extension":
            raise ConfigurationError(
                f"ARC_MCP_PROFILE: only the extension can choose a profile, not {self.backend}"
            )
        port = (self.cdp_port or "").strip()
        if self.backend in ("devtools", "launch") and self.cdp_port and not _is_port(port):
            raise ConfigurationError("ARC_MCP_CDP_PORT: give a port number from 1 to 65535")
