"""Several tools in one call."""

from collections import Counter
from contextlib import AsyncExitStack
from typing import Any

from pydantic import Field

from arc_core import wire
from arc_core.errors import InvalidArguments, ToolError
from arc_core.tabs import Tab
from arc_server.calls.arguments import Arguments, selectors_in
from arc_server.calls.call import Call
from arc_server.calls.results import Image, Result, TabSummary
from arc_server.calls.tool import Effect, Family, tool
from arc_server.formats.json import Reply
from arc_server.page.observing import Observation, Observing
from arc_server.page.targets import Target

_MOST_STEPS = 200
_MOST_CHARACTERS = 60_000
_MOST_PICTURES = 10
_MOST_PICTURE_CHARACTERS = 12_000_000
_SECONDS_FOR_A_STEP = 3.0
_TARGET_SECONDS = 2.0
_MOST_MISTAKES = 10


class Step(Arguments):
    tool: str
    args: dict[str, Any] | None = None


class Batch(Observing):
    """Run tools in order in one call, stopping at the first failure. tab_id is each step's
    default."""

    steps: list[Step]
    continue_on_error: bool = False


class Ran(Result):
    ran: int
    total: int
    results: list[dict[str, Any]]
    truncated: bool | None = None
    note: str | None = None
    tab: Any = None
    """As a step's reply has it, or a `TabSummary` if the batch looked at the tab afterwards."""
    pictures: tuple[Image, ...] = Field((), exclude=True)

    def images(self) -> tuple[Image, ...]:
        return self.pictures


class BatchIncomplete(ToolError):
    code = "batch_incomplete"
    remedy = "The steps in `results` have run: do not send those that passed again."


@tool("Batch", Family.SCRIPTING, Effect.CHANGES_PAGE, destructive=True, runs_steps=True)
async def batch(args: Batch, call: Call) -> Ran:
    total = len(args.steps)
    if total > _MOST_STEPS:
        raise InvalidArguments(f"Invalid arguments for batch. steps: at most {_MOST_STEPS}.")
    if not args.continue_on_error:
        _check(args, call)
    observation = Observation(args, call)
    await _look_before(args, call, observation)
    rows: list[dict[str, Any]] = []
    pictures: list[Image] = []
    size, cut_short = 0, None
    for index, step in enumerate(args.steps):
        if size >= _MOST_CHARACTERS:
            cut_short = f"The results passed {_MOST_CHARACTERS} characters"
        elif call.seconds_left < _SECONDS_FOR_A_STEP:
            cut_short = "Time ran out"
        if cut_short:
            break
        # After a failure, what the next step wants is most likely missing for good.
        patience = _TARGET_SECONDS if not rows or rows[-1]["ok"] else 0
        row = {"index": index, "tool": step.tool} | await _run(step, args, call, pictures, patience)
        rows.append(row)
        size += len(wire.encode(row))
        await call.progress(len(rows), total)
        if not (row["ok"] or args.continue_on_error):
            break
    note = cut_short and f"{cut_short}, so the steps from {len(rows)} on did not run."
    last_tab = next((row["tab"]["id"] for row in reversed(rows) if row.get("tab")), args.tab_id)
    tab = _hoist_tab(rows)
    truncated = True if cut_short else None
    ran = Ran(
        ran=len(rows),
        total=total,
        results=rows,
        truncated=truncated,
        note=note,
        tab=tab,
        pictures=tuple(pictures),
    )
    failed = [f"{row['index']} ({row['tool'][:80]})" for row in rows if not row["ok"]]
    if failed or note:
        call.report(ran)
        raise BatchIncomplete(f"Failed: step {', '.join(failed)}." if failed else str(note))
    now = await _look_after(last_tab, call, observation) if args.looks_after else None
    if tab and now and now.id == tab["id"]:
        return ran.model_copy(update={"tab": TabSummary(**vars(now), mine=tab["mine"])})
    return ran


async def _look_after(tab_id: str | None, call: Call, observation: Observation) -> Tab | None:
    try:
        async with call.page(tab_id) as page:
            await observation.after(page)
            return page.tab
    except ToolError as error:
        observation.fail(error)
        return None


async def _look_before(args: Batch, call: Call, observation: Observation) -> None:
    if args.wait_for is None and args.observe != "diff":
        return
    async with AsyncExitStack() as stack:
        try:
            page = await stack.enter_async_context(call.page(args.tab_id))
        except ToolError:
            # A step may be about to open the tab.
            return
        await observation.before(page)


def _check(args: Batch, call: Call) -> None:
    """A mistake in the last step must not leave a form half sent."""
    rows = []
    for index, step in enumerate(args.steps):
        try:
            given = _given(step, args, call)
            parsed = call.tool(step.tool).arguments.parse(step.tool, given)
            for selector in selectors_in(parsed):
                Target(selector).for_page()
        except ToolError as error:
            rows.append({"index": index, "tool": step.tool} | Reply.of_error(error).body)
    if rows:
        call.report(Ran(ran=0, total=len(args.steps), results=rows[:_MOST_MISTAKES]))
        first = f"step {rows[0]['index']}: {rows[0]['error']}"
        raise BatchIncomplete(f"No step ran, because of {first}", remedy="Send all of it again.")


def _given(step: Step, whole: Batch, call: Call) -> dict[str, Any]:
    if step.tool == batch.name:
        raise InvalidArguments("A batch cannot hold a batch.", remedy="List its steps here.")
    arguments = dict(step.args or {})
    takes_tab = "tab_id" in call.tool(step.tool).arguments.model_fields
    if takes_tab and arguments.get("tab_id") is None:
        arguments["tab_id"] = whole.tab_id
    return arguments


async def _run(
    step: Step, whole: Batch, call: Call, pictures: list[Image], patience: float
) -> dict[str, Any]:
    try:
        reply = await call.step(step.tool, _given(step, whole, call), patience)
    except ToolError as error:
        return Reply.of_error(error).body
    result = dict(reply.body)
    for image in reply.images:
        size = sum(len(each.base64) for each in (*pictures, image))
        if len(pictures) == _MOST_PICTURES or size > _MOST_PICTURE_CHARACTERS:
            result["imageOmitted"] = "The batch has no room for it: call the tool on its own."
        else:
            result["image"] = len(pictures)
            pictures.append(image)
    row = {"ok": reply.ok, "result": result, "tab": result.pop("tab", None)}
    return row if reply.ok else row | {"error": result["error"]}


def _hoist_tab(rows: list[dict[str, Any]]) -> dict[str, Any] | None:
    """Give the commonest tab, and leave a row its own only where that differs."""

    def place(tab: dict[str, Any]) -> tuple[object, object]:
        return tab.get("id"), tab.get("url")

    tabs: list[dict[str, Any]] = [row["tab"] for row in reversed(rows) if row.get("tab")]
    counts = Counter(map(place, tabs))
    usual = max(tabs, key=lambda tab: counts[place(tab)], default=None)
    for row in rows:
        if not row.get("tab") or (usual and place(row["tab"]) == place(usual)):
            row.pop("tab", None)
    return usual
