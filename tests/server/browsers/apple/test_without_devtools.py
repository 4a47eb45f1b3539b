"""What Apple Events alone cannot reach is said, and never passed over."""

import asyncio

import pytest
from aiohttp import web

from tests.support.long_list import labels, long_list, texts


async def test_a_frame_of_another_origin_is_reported_as_not_read(agent, site):
    inner = site.page("<button>Pay</button>", host="localhost")
    tab = await agent.open(f"<iframe src='{inner}?token=abc123'></iframe>")

    page, found = await tab.snapshot(interactive_only=True), await tab.call("find", query="Pay")
    (frame,) = (await tab.call("list_frames"))["frames"]
    text = await tab.fails("get_page_content", selector=f"ref={frame['ref']}")

    assert page["snapshot"].endswith("(cross-origin, contents not inspected: it takes DevTools)")
    assert "not searched: it takes DevTools" in found["note"]
    assert (frame["readable"], frame["reason"]) == (False, "it takes DevTools")
    assert frame["url"].startswith(inner) and "abc123" not in frame["url"]
    assert text["code"] == "frame_unreachable"


async def test_each_of_1000_virtual_rows_comes_once_from_a_background_tab(agent, simulator):
    tab = await agent.open(long_list(1000, "scroll"))
    await tab.call("scroll", selector="#list", amount=5000)
    before = simulator.stats.apple_events

    reply = await tab.call("extract", selector=".row", scroll=True, wait_ms=0)

    assert simulator.stats.apple_events - before < 100
    assert (texts(reply), reply["stoppedReason"]) == (labels(1000), "end")
    assert await tab.evaluate("document.hidden")


@pytest.mark.parametrize(("by", "drawn"), [("frame", 32), ("observer", 60)])
async def test_a_list_that_waits_to_be_seen_has_stalled_and_not_ended(agent, by, drawn):
    tab = await agent.open(long_list(1000, by))

    reply = await tab.call("extract", selector=".row", scroll=True, wait_ms=50)

    assert (texts(reply), reply["stoppedReason"]) == (labels(drawn), "stalled")
    assert "DevTools" in reply["note"]


async def test_an_action_whose_handler_outlasts_the_wait_is_said_to_have_maybe_run(agent, site):
    release = asyncio.Event()

    async def slow(request):
        await release.wait()
        return web.Response(text="!")

    tab = await agent.open(
        f"""<button onclick="const asking = new XMLHttpRequest();
          asking.open('GET', '{site.route(slow)}', false); asking.send();
          this.append(asking.responseText)">Pay</button>"""
    )

    reply = await tab.fails("click", selector="button")
    release.set()

    assert reply["code"] == "no_answer"
    assert "may have run" in reply["error"] and "Do not repeat" in reply["error"]
    assert await tab.text() == "Pay!"
