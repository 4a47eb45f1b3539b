"""A finished call, before it has been put into any format."""

from dataclasses import dataclass

from arc_core.errors import ToolError
from arc_server.calls.results import Address, Dialog, Image, NamedTab, Result, TabSummary


class NewTab(NamedTab):
    mine: bool | None = None
    note: str | None = None


class Consequences(Result):
    """What an action led to."""

    navigated: bool | None = None
    new_tabs: list[NewTab] | None = None
    blocked_popups: list[Address] | None = None
    dialog: Dialog | None = None
    announced: list[str] | None = None
    selection: str | None = None
    opened: list[str] | None = None
    invalid_fields: list[str] | None = None
    page_errors: list[str] | None = None
    http_status: int | None = None
    failed_requests: list[str] | None = None
    warning: str | None = None


@dataclass(frozen=True)
class Outcome:
    """It has both a result and an error when a guardrail refused the page that the call reached."""

    result: Result | None = None
    error: ToolError | None = None
    reports: tuple[Result, ...] = ()
    """What was given to `Call.report`, one of each type: consequences, an observation, waits."""
    tab: TabSummary | None = None
    says_ok: bool = True

    @property
    def blocked(self) -> bool:
        return self.error is not None and self.error.details.get("blocked") is True

    @property
    def images(self) -> tuple[Image, ...]:
        """A batch that failed reports the steps that passed, each screened by itself."""
        parts = (*filter(None, [None if self.error else self.result]), *self.reports)
        return tuple(image for part in parts for image in part.images())


def updated(earlier: Result, later: Result) -> Result:
    """A second report of one type replaces the fields that it gives, and adds to a warning."""
    fields = type(later).model_fields
    given = {
        name: joined_prose(getattr(earlier, name), value) if name == "warning" else value
        for name, value in later
        if value is not None or fields[name].is_required()
    }
    return earlier.model_copy(update=given)


def joined_prose(first: str | None, second: str) -> str:
    return second if first is None or first in second else f"{first} {second}"
