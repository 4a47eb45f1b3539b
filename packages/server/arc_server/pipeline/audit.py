"""Which calls reach the audit log, and as what."""

from collections.abc import Sequence

from arc_core.addresses import origin_of
from arc_core.audit import Entry, loggable
from arc_core.errors import ToolError
from arc_server.calls.outcome import Outcome
from arc_server.calls.tool import Tool
from arc_server.guardrails.refusals import Blocked


def entry_for(
    tool: Tool,
    sent: object,
    outcome: Outcome,
    tab_id: str | None,
    url: str | None,
    frame_urls: Sequence[str],
    download_urls: Sequence[str] = (),
) -> Entry | None:
    """None for a read that no guardrail refused. A batch's steps have entries of their own."""
    traits, refused = tool.traits, outcome.blocked
    if not refused and (traits.leaves_no_trace or traits.runs_steps):
        return None
    error = None
    if outcome.error:
        code, said = outcome.error.code, str(outcome.error)
        values = traits.carries_values
        error = said if refused else loggable(code, said, sent, carries_values=values)
    origin = None if url is None else origin_of(url)
    frames = dict.fromkeys(filter(None, map(origin_of, frame_urls)))
    downloads = tuple(origin_of(each) or "" for each in download_urls)
    return Entry(tool.name, tab_id, origin, error, tuple(frames), downloads=downloads)


def link_entry(tab_id: str | None, url: str, error: ToolError | None) -> Entry:
    """For a link that the server opened in the browser's place, or would not."""
    said = None if error is None else str(error)
    if error and not isinstance(error, Blocked):
        said = loggable(error.code, str(error), {"url": url}, carries_values=False)
    return Entry("open_link", tab_id, origin_of(url), said)
