"""The guardrails as they apply to one call on one tab."""

from dataclasses import dataclass

from arc_core import urls
from arc_server.guardrails.policy import Guardrails

ANY_SITE = "*"
"""Approves whatever a tab shows, except a file: each of those is looked at by itself."""


@dataclass(frozen=True)
class Vetting:
    guardrails: Guardrails
    tab_id: str
    changes: bool

    @property
    def origin_rule(self) -> str | None:
        """The variable that limits where this call may work, if any does."""
        return self.guardrails.origin_rule(changes=self.changes)

    def approve(self, url: str) -> str:
        """What the page is to hold its own address against. Raises `Blocked`."""
        self.guardrails.require_page(url, changes=self.changes, tab_id=self.tab_id)
        if self.origin_rule or urls.scheme(url) == "file":
            return url or urls.BLANK
        return ANY_SITE
