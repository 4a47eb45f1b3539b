"""The guardrails, as the pipeline and the tools ask them."""

from arc_server.results import Result


class GuardrailStatus(Result):
    read_only: bool
    allowed_origins: list[str]
    blocked_origins: list[str]
    block_reads: bool
    audit: bool


class Guardrails:
    def may_read(self, url: str) -> bool:
        """Whether a row that names this URL may be shown."""
        return True

    def status(self) -> GuardrailStatus:
        return GuardrailStatus(
            read_only=False, allowed_origins=[], blocked_origins=[], block_reads=False, audit=False
        )
