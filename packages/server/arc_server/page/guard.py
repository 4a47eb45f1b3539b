"""The guardrails as they apply to one call on one tab."""

from dataclasses import dataclass, replace

from arc_core import urls
from arc_server.browsers.page_script import PING, PageCall, PageReply
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.refusals import Paused

ANY_SITE = "*"
"""Approves whatever a tab shows, except a file: each of those is looked at by itself."""

_NO_SITE = "unvetted:"


@dataclass
class Approval:
    """Kept between calls, so that only the first on a file costs a second trip."""

    address: str = ANY_SITE


class PageGuard:
    """Every operation carries the approved address, and a page that is elsewhere runs nothing."""

    def __init__(self, rules: Guardrails, tab_id: str, kept: Approval, *, changes: bool) -> None:
        self.rules = rules
        self.origin_rule = rules.origin_rule(changes=changes)
        """The variable that limits where this call may work, if any does."""
        self._tab_id = tab_id
        self._changes = changes
        self._approval = Approval(_NO_SITE) if self.origin_rule else kept

    def approve(self, url: str) -> str:
        """What a document at this URL is to hold its own address against. Raises `Blocked`."""
        self.rules.require_page(url, changes=self._changes, tab_id=self._tab_id)
        limited = self.origin_rule or urls.scheme(url) == "file"
        return url or urls.BLANK if limited else ANY_SITE

    def permit(self, url: str) -> None:
        """`approve`, for the tab's own document."""
        self._approval.address = self.approve(url)

    def heard(self, reply: PageReply, *, in_frame: bool = False) -> None:
        """Note which of the document's fields would be secrets in an address."""
        source = f"{self._tab_id}/frame" if in_frame else self._tab_id
        self.rules.secret_addresses.learn(source, reply.tab.url, reply.secret_parameters)

    def bind(self, call: PageCall, address: str | None = None) -> PageCall:
        """The call with its limits, for the tab's document or a frame's `address`."""
        if self.rules.pause.on:
            raise Paused(under_way=True)
        self.rules.handed_over.require_back(self._tab_id)
        if call.op == PING.op:
            return call
        return replace(
            call,
            origin=address or self._approval.address,
            origin_rule=self.origin_rule,
            protect_secrets=self.rules.protects_secrets,
        )
