"""The variables that set the guardrails. A value that is not understood stops the server."""

from typing import Annotated

from pydantic import Field, PlainValidator
from pydantic_settings import NoDecode

from arc_core.origin_rules import Rule, parse_rules
from arc_server.settings import OFF, ON, Settings, UserPath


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
    """Guardrails."""

    allowed_origins: Rules = Field(
        (), description="The only origins that the agent may change, with commas between."
    )
    blocked_origins: Rules = Field(
        (), description="Origins that the agent may not change. Wins over the allowed ones."
    )
    block_reads: Switch = Field(False, description="1 applies both lists to reading as well.")
    read_only: Switch = Field(False, description="1 leaves only the tools that read.")
    allow_scripts: Switch = Field(
        True, description="0 removes execute_javascript and refuses javascript: and data: URLs."
    )
    protect_secrets: Switch = Field(
        False, description="1 refuses typing into password, one-time-code and card fields."
    )
    audit_log: UserPath | None = Field(
        None, description="A file that gets one JSON line for each change and each refusal."
    )
