"""The variables of the DevTools engine."""

from typing import Annotated

from pydantic import Field, PlainValidator
from pydantic_settings import NoDecode

from arc_core.origin_rules import Rule, parse_rules
from arc_server.settings import OFF, Settings

DEFAULT_PORT = 9222


def _named_origins(value: str | tuple[Rule, ...]) -> tuple[Rule, ...]:
    if not isinstance(value, str):
        return value
    if "*" in value or any(rule.host is None for rule in parse_rules(value)):
        raise ValueError("name each origin, such as https://api.example.com. No * is taken")
    return parse_rules(value)


class EngineSettings(Settings):
    """The DevTools engine.

    The port is kept as text: a bad one turns the engine off, and other tools still work.
    """

    cdp: str | None = Field(None, description="0 turns the DevTools tools off.")
    cdp_port: str | None = Field(
        None, description="The browser's DevTools port on 127.0.0.1. For Arc and Dia: 9222."
    )
    body_origins: Annotated[tuple[Rule, ...], NoDecode, PlainValidator(_named_origins)] = Field(
        (), description="The only origins whose responses response_body reads. Default: none."
    )

    @property
    def turned_off(self) -> bool:
        return (self.cdp or "").strip().lower() in OFF

    @property
    def port(self) -> int | None:
        """None if the engine is off, or the variable holds no port number."""
        text = (self.cdp_port or "").strip() or str(DEFAULT_PORT)
        valid = text.isascii() and text.isdigit() and len(text) < 6 and 0 < int(text) < 2**16
        return int(text) if valid and not self.turned_off else None

    @property
    def port_source(self) -> str:
        if self.turned_off:
            return "ARC_MCP_CDP"
        return "ARC_MCP_CDP_PORT" if self.cdp_port else "default"
