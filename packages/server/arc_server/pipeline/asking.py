"""Puts a site outside the allowed list to the user, and audits what they say."""

import asyncio
from contextlib import suppress

from arc_core.audit import Entry
from arc_core.errors import ToolError
from arc_server.guardrails.consent import Answer, Asker, Question
from arc_server.guardrails.policy import Guardrails
from arc_server.guardrails.refusals import NotListed

_UNHURRIED_SECONDS = 600.0
_WORK_SECONDS = 10.0

_SAID_NO = "The user was asked, and said no."
_SILENT = "The user was asked, and gave no answer."
_UNREACHABLE = "The user cannot be asked: that takes a client with elicitation, or the extension."


async def user_allows(
    refusal: NotListed, tool: str, asker: Asker | None, guardrails: Guardrails, seconds_left: float
) -> bool:
    """If not, the refusal says why."""
    if asker is None:
        refusal.cause += f" {_UNREACHABLE}"
        return False
    answer = None
    seconds = _UNHURRIED_SECONDS if asker.between_calls else seconds_left - _WORK_SECONDS
    try:
        with suppress(TimeoutError, ToolError):
            async with asyncio.timeout(seconds):
                answer = await asker.ask(Question(refusal.origin, tool))
    finally:
        why_not = {None: _SILENT, Answer.NO: _SAID_NO}.get(answer)
        if guardrails.audit:
            said = answer.value if answer else "none"
            guardrails.audit.record(Entry("ask", None, refusal.origin, why_not, answer=said))
    if answer is None or why_not:
        refusal.cause += f" {why_not}"
        return False
    guardrails.consent.grant(refusal.origin, answer)
    return True
