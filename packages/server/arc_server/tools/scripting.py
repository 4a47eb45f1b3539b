"""The agent's own JavaScript."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from arc_core import wire
from arc_server.calls.arguments import Saving, TimeoutMs
from arc_server.calls.call import Call, WaitTimedOut
from arc_server.calls.results import Result
from arc_server.calls.tool import Effect, Family, Saves, tool
from arc_server.page import ops, syntax
from arc_server.page.page import Page

_LONGEST_CODE = 2_000_000


class ExecuteJavascript(Saving):
    """Run JavaScript in a tab and return its value as JSON; a promise is awaited. It sees the
    page's DOM but not the page's variables. `A` has all(selector), one(selector), and for an
    element click, setValue, key, describe and visible."""

    code: str = Field(
        max_length=_LONGEST_CODE, description="An expression, or statements with a return."
    )
    timeout_ms: TimeoutMs = Field(30000, description="How long to await a promise.")


class Evaluated(Result):
    form: str
    result: Any
    note: str | None = None


@tool(
    "Execute JavaScript",
    Family.SCRIPTING,
    Effect.CHANGES_PAGE,
    destructive=True,
    carries_values=True,
    runs_scripts=True,
    saves=Saves("result", ".json"),
)
async def execute_javascript(args: ExecuteJavascript, call: Call) -> Evaluated:
    script = syntax.checked(args.code)
    async with call.page(args.tab_id) as page:
        op = ops.run_script(numbering=page.refs.for_script())
        outcome = await page.run(replace(op, script=script.function))
        if "pending" in outcome:
            outcome = await _settled(page, call, outcome, args.timeout_ms)
    note = None
    if outcome["opaque"]:
        note = f"A {outcome['opaque']} has no JSON form. Return plain data or A.describe(element)."
    elif outcome["undefined"] and script.form == "statement":
        note = "The statements returned nothing. End them with a return to get a value."
    return Evaluated(form=script.form, result=wire.decode(outcome["json"]), note=note)


async def _settled(page: Page, call: Call, promise: dict[str, Any], timeout_ms: float) -> Any:
    waited = 0
    async for waited in call.polls(timeout_ms):  # noqa: B007
        outcome = await page.run(ops.script_outcome(pending=promise["pending"]))
        if "pending" not in outcome:
            return outcome
    raise WaitTimedOut(
        "The code ran, but its promise did not settle in time.",
        "In a background tab, timers are slow and animation frames never come.",
        waited,
    )
