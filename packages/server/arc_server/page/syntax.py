"""Parses an agent's code, without running it, before it becomes source.

The parser is a bare QuickJS context and never `osascript`, which has a shell.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from arc_core.errors import ToolError

_PARSED = "parsed"
# These cannot be handed to the parser. U+FFFD is legal in just the places where they are.
_UNSENDABLE = re.compile("[\0\ud800-\udfff]")


class BadScript(ToolError):
    code = "syntax_error"
    remedy = "Nothing ran. Give an expression, or statements that end in a return."


@dataclass(frozen=True)
class Script:
    form: Literal["expression", "statement"]
    function: str
    """Takes `A` and gives the function that runs the code."""


def checked(code: str) -> Script:
    if not code.strip():
        raise BadScript("The code is empty.")
    parser = _parser()
    # An async function always gives a promise, which costs a poll, so it is used only if needed.
    head = "async " if re.search(r"\bawait\b", code) else ""
    bare = code.rstrip("; \t\r\n")
    expression = f"return ({bare}\n)"
    # Two kinds of bracket, so that `a), (b` is not taken for an expression.
    if not (parser.problem(head, expression) or parser.problem(head, f"return [{bare}\n]")):
        return Script("expression", _function(head, expression))
    if problem := parser.problem(head, code):
        # Text that closed its function early may have declared names in the context.
        _parser.cache_clear()
        raise BadScript(f"The code does not parse: {problem}.")
    return Script("statement", _function(head, code))


def _function(head: str, body: str) -> str:
    return f"function(A){{return {head}function(){{{body}\n}}}}"


class _Parser:
    def __init__(self) -> None:
        import quickjs

        self._failure = quickjs.JSException
        self._context = quickjs.Context()
        self._context.set_time_limit(2)
        self._context.set_memory_limit(256 * 2**20)

    def problem(self, head: str, body: str) -> str | None:
        """Why `body` is not the body of one function, if it is not.

        Text that closes the function early must go on with `,` or `}` after a method, and with
        neither after a declaration, so it cannot pass as both.
        """
        for source in (f"{head}function f(){{{body}\n}}", f"({{{head}f(){{{body}\n}}}})"):
            try:
                # The whole script is parsed before its first statement runs.
                self._context.eval(f"throw '{_PARSED}';" + _UNSENDABLE.sub("\ufffd", source))
            except self._failure as error:
                message, _, where = str(error).partition("\n")
                if message != _PARSED:
                    line = re.search(r":(\d+)", where)
                    return f"{message} (line {line[1]})" if line else message
        return None


@cache
def _parser() -> _Parser:
    """Making one takes longer than parsing an ordinary script."""
    return _Parser()
