"""An agent's regular expression, run where it can be stopped: in QuickJS, off the event loop."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path

from arc_core import wire
from arc_core.errors import ToolError

_SECONDS = 1
_MEMORY = 256 * 2**20
_SEARCH = Path(__file__).with_name("pattern_search.js")


class BadPattern(ToolError):
    code = "bad_regex"
    remedy = "Give the source of a JavaScript regular expression, with no slashes around it."


class PatternTooSlow(ToolError):
    code = "regex_too_slow"
    remedy = "Avoid nested repeats such as (a+)+, narrow it with selector, or use texts."


@dataclass(frozen=True)
class Pattern:
    source: str
    case_sensitive: bool

    def __str__(self) -> str:
        return f"/{self.source}/"

    async def context_in(self, text: str) -> str | None:
        """The first match with the text around it. Raises `BadPattern` whatever the text."""
        return await asyncio.to_thread(self._search, text)

    def _search(self, text: str) -> str | None:
        import quickjs

        context = quickjs.Context()
        context.set_time_limit(_SECONDS)
        context.set_memory_limit(_MEMORY)
        request = json.dumps([self.source, "" if self.case_sensitive else "i", text])
        search = context.eval(_SEARCH.read_text(encoding="utf-8"))
        try:
            found: str | None = wire.decode(search(request))
        except (quickjs.JSException, quickjs.StackOverflow) as error:
            problem = str(error).partition("\n")[0]
            if problem.startswith("SyntaxError"):
                raise BadPattern(f"The regex does not parse: {problem}.") from None
            raise PatternTooSlow("The regex takes too long on this page's text.") from None
        return found
