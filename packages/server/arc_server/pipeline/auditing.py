"""Which calls reach the audit log, and as what."""

from collections.abc import Sequence

from arc_core.addresses import origin_of
from arc_core.audit import Entry, loggable
from arc_server.reply import Reply
from arc_server.tool import Tool


def entry_for(
    tool: Tool,
    sent: object,
    reply: Reply,
    tab_id: str | None,
    url: str | None,
    frame_urls: Sequence[str],
) -> Entry | None:
    """None for a read that no guardrail refused. A batch's steps have entries of their own."""
    body, traits = reply.body, tool.traits
    refused = not reply.ok and body.get("blocked") is True
    if not refused and (traits.read_only or traits.runs_steps):
        return None
    error = None
    if not reply.ok:
        code, said = body.get("code", "failed"), body.get("error", "")
        values = traits.carries_values
        error = said if refused else loggable(code, said, sent, carries_values=values)
    origin = None if url is None else origin_of(url)
    frames = dict.fromkeys(filter(None, map(origin_of, frame_urls)))
    return Entry(tool.name, tab_id, origin, error, tuple(frames))
