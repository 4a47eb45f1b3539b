"""With blocked reads, what is heard from a tab is judged by the frame that it came from."""

from html import escape

import pytest

from tests.support.agent import agent_in_process, eventually
from tests.support.framing import Framing, Origin
from tests.support.site import serve_site


@pytest.fixture(scope="module")
async def origins(site):
    """Two ports of one host, whose frames share a process."""
    async with serve_site() as second:
        yield Origin(site), Origin(second)


@pytest.fixture(params=["allowed", "blocked"])
async def arc(request, chromium, site, origins):
    ours, theirs = origins
    rule = ours.rule if request.param == "allowed" else f"{theirs.rule},localhost"
    limits = {f"{request.param}_origins": rule, "block_reads": 1, "body_origins": ours.rule}
    async with agent_in_process(chromium.environ(), site, **limits) as agent:
        yield agent
        await agent.close_opened()


async def test_the_pages_own_lines_and_requests_are_shown_and_the_frames_are_counted(arc, origins):
    framing = Framing(*origins)
    tab = await arc.open(framing.url)
    await framing.spoken()
    replayed = await tab.call("console_messages", clear=True)
    await tab.call("reload_tab")
    await framing.spoken()

    lines = await tab.call("console_messages")
    requests = await tab.call("network_requests", include_headers=True, include_query=True)

    for reply in (replayed, lines, requests):
        assert "hush" not in reply.raw and reply["withheld"] > 5
        assert "own-page" in reply.raw and "own-srcdoc" in reply.raw
    for reply in (replayed, lines):
        assert origins[1].rule not in reply.raw
    # Only the page, its two beacons, its redirect and its icon were asked for by the page itself.
    assert len([row for row in requests["entries"] if "favicon" not in row["url"]]) == 4
    assert sum("404" in row["text"] for row in lines["entries"]) <= 3


@pytest.mark.parametrize("whose", ["own", "sibling", "other site"])
async def test_a_blank_frames_dialog_belongs_to_the_site_around_it(arc, origins, whose):
    ours, sibling = origins
    around = {"own": ours, "sibling": sibling, "other site": Origin(ours.site, "localhost")}[whose]
    asks = "<script>onmessage = () => top.postMessage(confirm('Sure?'), '*')</script>"
    inner = around.page(f'<iframe srcdoc="{escape(asks)}"></iframe>')
    tab = await arc.open(ours.page(f'<iframe src="{inner}"></iframe>'))
    await tab.attempt("execute_javascript", code="frames[0][0].postMessage(1, '*')")

    async def blocked():
        return (await tab.attempt("execute_javascript", code="1")).get("dialog")

    dialog, answer = await eventually(blocked), await tab.attempt("handle_dialog", action="accept")

    own = whose == "own"
    assert (dialog["message"], answer.ok) == ("Sure?" if own else "", own)
    assert own or (answer["blocked"] and await blocked())
