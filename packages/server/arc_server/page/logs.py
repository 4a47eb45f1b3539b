"""A tab's console and requests, and a response's body where the user has allowed that."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from arc_core import bodies
from arc_core.addresses import address_of
from arc_core.console_log import ConsoleLog
from arc_core.errors import ToolError
from arc_core.network_log import NetworkLog, Request
from arc_core.origin_rules import Rule
from arc_server.browsers.driver import LARGEST_BODY, TabDriver
from arc_server.browsers.errors import Disconnected
from arc_server.browsers.retries import again_if_disconnected
from arc_server.guardrails.refusals import Blocked
from arc_server.page.page import Page

_MOST_GAPS = 5
_RULE = "ARC_MCP_BODY_ORIGINS"


class UnknownRequest(ToolError):
    code = "unknown_request"
    remedy = "Take the id from network_requests on the same tab."


class NotText(ToolError):
    code = "not_text"
    remedy = "Only text is returned."


class NoBody(ToolError):
    code = "no_body"
    remedy = "Make the page ask for it again, and read it once it has arrived."


@dataclass
class TabLogs:
    """Outlives a driver, so that a dropped connection loses nothing that was already heard."""

    console: ConsoleLog
    network: NetworkLog
    since: float
    driver: TabDriver
    just_begun: bool = True
    """Whether capture began in this call."""
    gaps: tuple[tuple[float, float], ...] = ()
    """The latest times, from and to, at which no driver fed them."""


@dataclass
class _Kept:
    logs: TabLogs | None = None


@dataclass
class HandOverTimes:
    """When the tab was in the user's hands, in seconds since 1970."""

    spans: list[tuple[float, float]] = field(default_factory=list)

    def strike_from(self, logs: TabLogs) -> None:
        """Before each reading, since a browser tells of old messages when capture begins."""
        for began, ended in self.spans:
            for message in [one for one in logs.console.messages if began <= one.at <= ended]:
                logs.console.messages.remove(message)
                logs.console.withheld += 1
            for sent in [one for one in logs.network.requests if began <= one.started_at <= ended]:
                logs.network.requests.remove(sent)
                logs.network.withheld += 1


async def logged_driver(page: Page) -> TabLogs:
    """The tab's driver, with focus emulated, and its logs. Works while a dialog blocks the tab."""
    return await again_if_disconnected(lambda: _logged_driver(page))


async def _logged_driver(page: Page) -> TabLogs:
    driver, kept, rules = await page.driver(), page.remembered(_Kept), page.guard.rules
    if driver.state.closed:
        raise Disconnected("The debugger was detached from the tab.", sent=False)
    earlier = kept.logs
    if earlier is None:
        logs = TabLogs(ConsoleLog(rules.may_read), NetworkLog(rules.may_read), time.time(), driver)
        _feed(logs, page)
    else:
        logs = _resumed(earlier, driver, page)
    kept.logs = logs
    if driver.emulate_focus() or earlier is None or earlier.driver is not driver:
        await driver.catch_up()
    return logs


async def resume_capture(page: Page) -> None:
    """At the start of any call on a tab that lost its driver, as an idle one does."""
    kept = page.remembered(_Kept)
    if kept.logs and kept.logs.driver.state.closed:
        with suppress(ToolError):
            if driver := await page.driver_at_hand():
                kept.logs = _resumed(kept.logs, driver, page)


def _resumed(earlier: TabLogs, driver: TabDriver, page: Page) -> TabLogs:
    logs = replace(earlier, driver=driver, just_begun=False)
    if earlier.driver is not driver:
        now = time.time()
        logs.gaps = (*logs.gaps, (earlier.driver.state.closed_at or now, now))[-_MOST_GAPS:]
        _feed(logs, page)
    return logs


def _feed(logs: TabLogs, page: Page) -> None:
    logs.console.resume()
    logs.network.resume()
    keeps_bodies = bool(page.guard.rules.body_origins)
    logs.driver.logs.feed(logs.console, logs.network, keeps_bodies=keeps_bodies)


def require_any(allowed: Sequence[Rule]) -> None:
    if not allowed:
        raise Blocked(f"{_RULE} lists no origin, so no response body is read.", _RULE)


async def text_of(logs: TabLogs, request_id: str, allowed: Sequence[Rule]) -> tuple[Request, str]:
    request = logs.network.last_hop(request_id)
    if request is None:
        raise UnknownRequest(f"No captured request has the id {request_id[:80]}.")
    _require_listed(request.url, allowed)
    # The browser would give the body of the hop that follows, which was withheld.
    redirected = request.status in (301, 302, 303, 307, 308)
    if request.pending or request.status is None or redirected:
        raise NoBody("That request has failed, was redirected or is not finished.")
    if not bodies.is_text(request.mime_type or ""):
        raise NotText(f"That response is of type {request.mime_type or 'unknown'}.")
    if (text := await logs.driver.logs.body(request_id)) is None:
        raise NoBody(
            "The browser does not hold that body: the page has not read it, the tab has "
            f"navigated since, or it is over {LARGEST_BODY // 2**20} MB."
        )
    if "\0" in text:
        raise NotText("That response holds binary data, whatever its type says.")
    return request, text


def _require_listed(url: str, allowed: Sequence[Rule]) -> None:
    address = address_of(url)
    if address and bodies.is_restricted(address.host):
        cause = f"{address.origin} is a bank, a wallet or a password manager, or is named like one."
        raise Blocked(f"{cause} No setting allows reading its responses.", "restricted_hosts")
    if not (address and any(rule.matches(address) for rule in allowed)):
        raise Blocked(
            f"{_RULE} does not list {address.origin if address else 'its origin'}.", _RULE
        )
