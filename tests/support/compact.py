"""Compact mode, as an agent meets it, and what its text must keep of the JSON."""

import re

from arc_server.formats.json import Reply
from arc_server.formats.text import TextFormat

_FENCE = re.compile(r"^<page (\w+)>\n(.*?)\n</page \1>$", re.MULTILINE | re.DOTALL)
# Written apart from the formatter's own tables, so that a mistake there cannot excuse itself.
_SENTENCES = {
    "error",
    "code",
    "warning",
    "note",
    "nextCursor",
    "coveredBy",
    "auditWarning",
    "newRef",
    "focusRestoreError",
    "profileNote",
    "path",
}
_EVENTS = {
    "announced",
    "opened",
    "invalidFields",
    "pageErrors",
    "pending",
    "downloads",
    "newTabs",
    "invalid",
    "blockedPopups",
    "failedRequests",
}
_FLAGS = {"truncated", "nodeLimitHit", "depthLimited", "reResolved", "heldBefore"}
_FIGURES = {"httpStatus", "nextOffset", "blockedCount", "hiddenFrames"}
_DENIALS = {"settled", "loaded", "met", "submitted", "focusRestored"}


class Text(str):
    """A reply in compact mode."""

    @property
    def page(self):
        """What is fenced."""
        return "\n".join(found[2] for found in _FENCE.finditer(self))

    @property
    def ours(self):
        """The lines outside the fences."""
        return [line for line in _FENCE.sub("", self).split("\n") if line]

    def ref(self, role, name):
        return re.search(rf'{role} "{re.escape(name)}"[^|\n]*? (@e\d+)', self)[1]


async def say(agent, tool, /, ok=True, **arguments):
    result = await agent.client.call_tool(tool, arguments)
    text = Text(result.content[0].text)
    assert bool(result.is_error) != ok, text
    return text


def assert_nothing_is_dropped(tool, body):
    """Every reply of the suite passes through here, so each tool's text is tried on real ones."""
    text = TextFormat(lambda tab_id: tab_id)(tool, Reply(body), ["max_chars"])
    letters = _letters(text)
    assert text.strip()
    for wanted in _what_must_be_said(body):
        assert _letters(str(wanted))[:60] in letters, (wanted, text)


def _letters(text):
    """Quoting and escaping may differ."""
    return re.sub(r"\\[nrt]|\\u\w{4}|[^A-Za-z0-9]", "", text)


def _what_must_be_said(body):
    for key, value in body.items():
        if key in _SENTENCES | _FIGURES and value:
            yield value
        elif (key in _FLAGS and value is True) or (key in _DENIALS and value is False):
            yield key
        elif key in _EVENTS and value:
            yield key
            yield from (item for item in value if isinstance(value, list) and isinstance(item, str))
        elif key == "dialog" and value:
            yield from (value["type"], value["message"])
        elif key == "after" and value:
            yield from _what_must_be_said(value)
        elif key == "fields" or (key == "results" and "ran" in body):
            for row in value:
                yield from _what_must_be_said(row.get("result", row))
