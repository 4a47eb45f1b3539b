import asyncio

import pytest


@pytest.mark.parametrize(
    ("tool", "wanted"),
    [("wait_for_text", {"texts": ["Done"]}), ("hover", {"selector": "p", "wait_for": "#done"})],
)
async def test_a_long_wait_sends_progress_and_can_be_cancelled(arc, tool, wanted):
    tab = await arc.open("<p>Working</p>")
    progressed = asyncio.Event()

    async def on_progress(done, total, message):
        assert 0 < done <= total == 30000
        progressed.set()

    arguments = {"tab_id": tab.id, "timeout_ms": 30000, **wanted}
    waiting = asyncio.create_task(
        arc.client.call_tool(tool, arguments, progress_callback=on_progress)
    )
    await asyncio.wait_for(progressed.wait(), 25)
    waiting.cancel()

    with pytest.raises(asyncio.CancelledError):
        await waiting
    assert await tab.text() == "Working"


async def test_a_wait_goes_on_across_a_navigation(arc):
    tab = await arc.open(f"<a href='{arc.site.page('<h1>Arrived</h1>')}'>Leave</a>")

    waited, _ = await asyncio.gather(
        tab.call("wait_for_selector", selector="h1"), tab.click("text=Leave")
    )

    assert waited["first"]["text"] == "Arrived"
