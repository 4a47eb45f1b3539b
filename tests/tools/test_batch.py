import asyncio

import pytest

from tests.support.agent import eventually


def script(code, **more):
    return {"tool": "execute_javascript", "args": {"code": code, **more}}


@pytest.fixture
async def tab(arc):
    return await arc.open("<input><button onclick='location.hash = 2'>Next</button>")


async def test_steps_run_in_order_with_progress_and_the_tab_is_given_once(arc, tab):
    steps = [
        {"tool": "fill", "args": {"selector": "input", "value": "Ely", "settle_ms": 0}},
        {"tool": "click", "args": {"selector": "button", "settle_ms": 0}},
        script("A.one('input').value"),
        {"tool": "list_tabs"},
    ]
    told = []

    async def note(done, total, message):
        told.append((done, total))

    await arc.client.call_tool("batch", {"steps": [script("1")] * 2}, progress_callback=note)
    reply = await tab.call("batch", steps=steps)

    assert told == [(1, 2), (2, 2)]
    assert (reply["ran"], reply["total"], reply["results"][2]["result"]["result"]) == (4, 4, "Ely")
    assert reply["tab"]["url"].endswith("#2")
    assert ["tab" in row for row in reply["results"]] == [True, False, False, False]
    assert (await tab.call("batch", steps=[]))["results"] == []


async def test_a_failure_or_a_flood_of_results_ends_it(tab):
    steps = [script("null.x"), script("7")]

    stopped = await tab.fails("batch", steps=steps)
    went_on = await tab.fails("batch", steps=steps, continue_on_error=True)
    flooded = await tab.fails("batch", steps=[script("'x'.repeat(40000)")] * 3)

    assert (stopped["ran"], stopped["total"]) == (1, 2)
    assert [row["ok"] for row in went_on["results"]] == [False, True]
    assert "TypeError" in went_on["results"][0]["error"]
    assert (flooded["ran"], flooded["truncated"]) == (2, True)


async def test_a_mistake_in_any_step_keeps_the_first_from_running(tab):
    mistakes = [{"tool": "clik"}, {"tool": "batch"}, {"tool": "click", "args": {"selectr": "a"}}]

    reply = await tab.fails("batch", steps=[script("document.title = 'Ran'"), *mistakes])

    assert (reply["ran"], [row["index"] for row in reply["results"]]) == (0, [1, 2, 3])
    assert await tab.evaluate("document.title") != "Ran"


async def test_with_continue_on_error_a_mistake_fails_only_its_own_step(tab):
    mistakes = [{"tool": "clik"}, {"tool": "batch"}, {"tool": "click", "args": {"selectr": "a"}}]
    steps = [*mistakes, script("document.title = 'Ran'")]

    reply = await tab.fails("batch", steps=steps, continue_on_error=True)

    assert [row["ok"] for row in reply["results"]] == [False, False, False, True]
    assert await tab.evaluate("document.title") == "Ran"


async def test_a_step_waits_for_its_target(arc):
    tab = await arc.open("""<button onclick="setTimeout(() => (this.outerHTML = '<input>'), 200)">
        Edit</button>""")
    edit = {"tool": "click", "args": {"selector": "button", "settle_ms": 0}}
    fill = {"tool": "fill", "args": {"selector": "input", "value": "Ada", "settle_ms": 0}}

    await tab.call("batch", steps=[edit, fill])

    assert await tab.evaluate("A.one('input').value") == "Ada"


async def test_a_cancelled_batch_runs_no_further_step(arc, tab):
    other = await arc.open("<title>Untouched</title>")
    waits = script("document.title = 'Waiting'; await new Promise(r => onhashchange = r)")
    steps = [waits, script("document.title = 'Ran'", tab_id=other.id)]
    running = asyncio.create_task(tab.call("batch", steps=steps))

    async def waiting():
        return "Waiting" in (await arc.call("list_tabs")).raw

    await eventually(waiting)
    running.cancel()
    await asyncio.wait([running])
    await tab.click("button")

    assert await other.evaluate("document.title") == "Untouched"
