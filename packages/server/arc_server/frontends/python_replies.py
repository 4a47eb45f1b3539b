"""What a method of the Python API returns, and what it raises."""

import base64
import inspect
from typing import Any

from arc_core.errors import ToolError
from arc_server.formats.json import Reply


class ToolReply:
    """Each key of the reply is an attribute, in snake case. One that was left out is None."""

    json: dict[str, Any]
    """The reply as an MCP client gets it."""
    images: tuple[bytes, ...]

    def __init__(self, reply: Reply) -> None:
        outcome = reply.outcome
        assert outcome
        values: dict[str, object] = {"tab": outcome.tab} if outcome.tab else {}
        for part in filter(None, (outcome.result, *outcome.reports)):
            for name, field in type(part).model_fields.items():
                if not field.exclude and values.get(name) is None:
                    values[name] = getattr(part, name)
        # Several parts may each have added a sentence.
        values |= {name: reply.body[name] for name in ("note", "warning") if name in reply.body}
        declared = inspect.get_annotations(type(self))
        vars(self).update(dict.fromkeys(declared) | values)
        self.json = reply.body
        self.images = tuple(base64.b64decode(image.base64) for image in reply.images)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.json!r})"


class ToolFailed(ToolError):
    """A reply with `ok: false`. `code` says which failure it is, and `json` is the whole reply."""

    def __init__(self, reply: Reply) -> None:
        assert reply.outcome and reply.outcome.error
        error = reply.outcome.error
        super().__init__(error.cause, remedy=error.remedy)
        self.code = error.code
        self.details = error.details
        self.json = reply.body
