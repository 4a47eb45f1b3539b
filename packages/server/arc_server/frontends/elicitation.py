"""Asks the user through their MCP client, in whichever form its revision has."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

import mcp_types as types
from mcp.server.context import ServerRequestContext
from mcp.shared.exceptions import MCPError

from arc_server.formats.json import Reply
from arc_server.guardrails.consent import Answer, Asker, Question
from arc_server.pipeline.pipeline import Progress

Context = ServerRequestContext[Any]
Work = Callable[[Progress, Asker | None], Awaitable[Reply]]

_FIRST_WITHOUT_REQUESTS = "2026-07-28"
_MOST_SUSPENDED = 32
_KEY = "answer"


def _form(question: Question) -> types.ElicitRequestFormParams:
    choice = {"type": "string", "title": "Allow it?", "enum": [each.value for each in Answer]}
    return types.ElicitRequestFormParams(
        message=f"The agent wants to use {question.origin} in your browser ({question.tool}). "
        "That site is not on your allowed list.",
        requested_schema={"type": "object", "properties": {_KEY: choice}, "required": [_KEY]},
    )


def _answer_in(response: object) -> Answer | None:
    if isinstance(response, types.ElicitResult):
        if response.action == "decline":
            return Answer.NO
        if response.action == "accept":
            return next((one for one in Answer if one == (response.content or {}).get(_KEY)), None)
    return None


async def _ask_within_call(context: Context, question: Question) -> Answer | None:
    form = _form(question)
    with suppress(MCPError, ValueError):
        session, request = context.session, context.request_id
        return _answer_in(await session.elicit_form(form.message, form.requested_schema, request))
    return None


class _Suspendable:
    """A call that rests while its client asks, so that nothing it has done is done again."""

    def __init__(self, params: types.CallToolRequestParams, work: Work) -> None:
        self.call = (params.name, params.arguments or {})
        self.question: Question | None = None
        """The latest that its client was given."""
        self._context: Context | None = None
        self._questions: asyncio.Queue[Question] = asyncio.Queue()
        self._answer: asyncio.Future[Answer | None] | None = None
        self.task = asyncio.ensure_future(work(self._tell, Asker(self._ask, between_calls=True)))

    async def _tell(self, done: float, total: float) -> None:
        if self._context:
            await self._context.session.report_progress(done, total)

    async def _ask(self, question: Question) -> Answer | None:
        # An earlier question of a batch is still open, and its answer is not this one's.
        if self._context is None:
            return None
        self._answer = asyncio.get_running_loop().create_future()
        self._questions.put_nowait(question)
        return await self._answer

    async def go_on(self, context: Context, answer: Answer | None) -> Reply | Question:
        self._context = context
        if self._answer and not self._answer.done():
            self._answer.set_result(answer)
        asked = asyncio.create_task(self._questions.get())
        try:
            await asyncio.wait([self.task, asked], return_when=asyncio.FIRST_COMPLETED)
        except asyncio.CancelledError:
            self.task.cancel()
            raise
        finally:
            self._context = None
            asked.cancel()
        return self.task.result() if self.task.done() else asked.result()


class Elicitation:
    def __init__(self, *, asks: bool) -> None:
        self._asks = asks
        self._suspended: dict[str, _Suspendable] = {}

    async def run(
        self, context: Context, params: types.CallToolRequestParams, work: Work
    ) -> Reply | types.InputRequiredResult:
        session = context.session
        if params.request_state is not None:
            call, response = self._resumed(params), (params.input_responses or {}).get(_KEY)
            if response is None and call.question and not call.task.done():
                return self._suspend(call, call.question)
            return await self._go_on(call, context, _answer_in(response))
        offered = session.client_capabilities and session.client_capabilities.elicitation
        # A client that names no mode has forms.
        if self._asks and offered and (offered.form is not None or offered.url is None):
            if session.protocol_version >= _FIRST_WITHOUT_REQUESTS:
                return await self._go_on(_Suspendable(params, work), context, None)
            if session.can_send_request:
                asker = Asker(partial(_ask_within_call, context))
                return await work(session.report_progress, asker)
        return await work(session.report_progress, None)

    def _resumed(self, params: types.CallToolRequestParams) -> _Suspendable:
        """A state is good once, and only for the call that it was given to."""
        state = params.request_state or ""
        found = self._suspended.get(state)
        if found is None or found.call != (params.name, params.arguments or {}):
            raise MCPError(types.INVALID_PARAMS, "No question is open for this call. Call it anew.")
        return self._suspended.pop(state)

    async def _go_on(
        self, call: _Suspendable, context: Context, answer: Answer | None
    ) -> Reply | types.InputRequiredResult:
        reached = await call.go_on(context, answer)
        return reached if isinstance(reached, Reply) else self._suspend(call, reached)

    def _suspend(self, call: _Suspendable, question: Question) -> types.InputRequiredResult:
        call.question = question
        if len(self._suspended) >= _MOST_SUSPENDED:
            self._suspended.pop(next(iter(self._suspended))).task.cancel()
        self._suspended[state := secrets.token_urlsafe(24)] = call
        request = types.ElicitRequest(params=_form(question))
        return types.InputRequiredResult(input_requests={_KEY: request}, request_state=state)
