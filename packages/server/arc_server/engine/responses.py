"""The body of a response, where the user has allowed that."""

import base64
from collections.abc import Sequence

from arc_core import bodies
from arc_core.addresses import address_of
from arc_core.errors import ToolError
from arc_core.network_log import Request
from arc_core.origin_rules import Rule
from arc_server.devtools.session import CommandFailed
from arc_server.engine.capture import LARGEST_BODY
from arc_server.engine.engine import Captured
from arc_server.guardrails.refusals import Blocked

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


def require_any(allowed: Sequence[Rule]) -> None:
    if not allowed:
        raise Blocked(f"{_RULE} lists no origin, so no response body is read.", _RULE)


async def text_of(
    captured: Captured, request_id: str, allowed: Sequence[Rule]
) -> tuple[Request, str]:
    request = captured.capture.network.last_hop(request_id)
    if request is None:
        raise UnknownRequest(f"No captured request has the id {request_id[:80]}.")
    _require_listed(request.url, allowed)
    # The browser would give the body of the hop that follows, which was withheld.
    redirected = request.status in (301, 302, 303, 307, 308)
    if request.pending or request.status is None or redirected:
        raise NoBody("That request has failed, was redirected or is not finished.")
    if not bodies.is_text(request.mime_type or ""):
        raise NotText(f"That response is of type {request.mime_type or 'unknown'}.")
    try:
        got = await captured.tab.session.ask("Network.getResponseBody", {"requestId": request_id})
    except CommandFailed:
        raise NoBody(
            "The browser does not hold that body: the page has not read it, the tab has "
            f"navigated since, or it is over {LARGEST_BODY // 2**20} MB."
        ) from None
    text = (
        base64.b64decode(got["body"]).decode(errors="replace")
        if got["base64Encoded"]
        else got["body"]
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
