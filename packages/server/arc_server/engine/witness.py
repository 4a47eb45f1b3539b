"""The server's end of a witness in the page, which sees where real input goes."""

import secrets
from collections.abc import Mapping
from typing import Any

from arc_core.errors import ToolError
from arc_server.devtools.world import KeepsNavigating
from arc_server.engine.attached import Attached
from arc_server.page.targets import Target

UNSEEN = "It went to a frame of another origin, so its arrival could not be checked."

_MOST_PREPARATIONS = 3


class NotReceived(ToolError):
    code = "input_not_received"
    remedy = "Look at the page before you try again."


class Witness:
    def __init__(self, tab: Attached, *, of_typing: bool = False) -> None:
        self._tab = tab
        # Only the back end's own world remembers that a field was once a password field.
        self._reader = tab.page if of_typing else tab
        self._token = secrets.token_hex(12)

    async def post(self, op: str, target: Target | None, args: Mapping[str, object]) -> Any:
        """Run the operation that prepares for input. Its document is still there on return."""
        tab, reader, args = self._tab, self._reader, {**args, "token": self._token}
        for _ in range(_MOST_PREPARATIONS):
            value = await (reader.inspect(op, target, args) if target else reader.read(op, args))
            if value.get("foreignFrames") and not tab.moved_on:
                await tab.redraw()
            if not tab.moved_on:
                return value
            await tab.ready()
        raise KeepsNavigating

    async def ask(self, question: str = "outcome", *, last: bool = True) -> dict[str, Any] | None:
        """None if the input has opened a dialog, or replaced the document and the witness."""
        args = {"token": self._token, "question": question, "last": last}
        answer: dict[str, Any] | None = await self._tab.afterwards("askWitness", args)
        return answer
