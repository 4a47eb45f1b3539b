"""How a guardrail says no. A refusal names the rule and the origin, and nothing on the page."""

from arc_core.errors import ToolError
from arc_server.installation import typed


class Blocked(ToolError):
    """`rule` is the variable that forbids the call, or the name of a rule that is always on."""

    code = "blocked"
    remedy = "The user set this limit. Do not look for a way round it: tell them what you need."

    def __init__(self, cause: str, rule: str) -> None:
        super().__init__(cause, blocked=True, rule=rule)


class NotListed(Blocked):
    """A site that the allowed list lacks, and that the user may be asked about."""

    def __init__(self, origin: str, rule: str) -> None:
        super().__init__(f"{rule} does not list {origin}.", rule)
        self.origin = origin


class SensitiveFile(Blocked):
    remedy = "No setting allows it. If the user wants it shared, they can copy it elsewhere."

    def __init__(self) -> None:
        cause = "That path may hold credentials or private records, so it is never opened."
        super().__init__(cause, "sensitive_paths")


class Paused(Blocked):
    code = "paused"

    def __init__(self, *, under_way: bool = False) -> None:
        cut_short = " This call was cut short, and may have acted." if under_way else ""
        super().__init__(f"The user has paused every agent's browser access.{cut_short}", "pause")
        self.remedy = f"Stop and tell them. Only they should end it, with `{typed('resume')}`."


class AuditUnwritable(Blocked):
    code = "audit_unwritable"
    remedy = "Ask the user to make the file writable, or to free some disk space."

    def __init__(self, error: OSError) -> None:
        cause = f"ARC_MCP_AUDIT_LOG cannot be written ({error.strerror}), so nothing was changed."
        super().__init__(cause, "ARC_MCP_AUDIT_LOG")
