import asyncio
import socket

import pytest
from aiohttp import web


async def test_open_url_waits_for_the_page_at_the_end_of_a_redirect(arc, site):
    landing = site.page("<title>Landing</title>")

    async def redirect(request):
        raise web.HTTPFound(landing)

    tab = await arc.open(site.route(redirect))

    assert (tab.opened["loaded"], tab.opened["ready"]) == (True, "complete")
    assert (tab.opened["tab"]["url"], tab.opened["tab"]["title"]) == (landing, "Landing")


@pytest.mark.parametrize("url", ["example.com", "localhost:3000/app", "", "http://"])
async def test_a_url_must_be_absolute(arc, url):
    reply = await arc.fails("open_url", url=url)

    assert reply["code"] == "invalid_url"
    assert (await arc.call("list_tabs", scope="own"))["count"] == 0


@pytest.mark.parametrize(
    ("url", "text"), [("data:text/html,<p>Inline", "Inline"), ("about:blank", "")]
)
async def test_urls_that_arc_will_not_make_a_tab_with_open_all_the_same(arc, url, text):
    tab = await arc.open(url)

    assert tab.opened["loaded"]
    assert await tab.evaluate("[location.href, document.body.innerText]") == [url, text]


async def test_a_page_that_cannot_be_loaded_is_a_failure_that_names_its_tab(arc):
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistened.getsockname()[1]}/"
        reply = await arc.fails("open_url", url=url)
    arc.opened.append(reply["tab"]["id"])

    assert (reply["code"], reply["tab"]["url"]) == ("load_failed", url)


async def test_a_load_that_never_ends_is_reported_and_can_be_stopped(arc, site):
    asked = asyncio.Event()

    async def never(request):
        asked.set()
        await site.closing.wait()
        return web.Response()

    page = f"<p>Partial</p><iframe src='{site.route(never)}'></iframe>"
    tab = await arc.open(page, timeout_ms=1500)
    assert tab.opened["loaded"] is False
    await asyncio.wait_for(asked.wait(), 30)

    waited = await tab.fails("wait_for_load", timeout_ms=100)
    stopped = await tab.call("stop_loading")

    assert waited["timedOut"] and "stop_loading" in waited["error"]
    assert (stopped["wasLoading"], stopped["loading"]) == (True, False)
    assert "Partial" in await tab.text()


async def test_a_tab_moves_through_its_history(arc, site):
    first, second = site.page("<title>One</title>"), site.page("<title>Two</title>")
    tab = await arc.open(first)
    moved = await tab.call("open_url", url=second, new_tab=False)
    assert (moved["action"], moved["tab"]["title"]) == ("navigated existing tab", "Two")

    back = await tab.call("go_back")
    assert (back["from"], back["to"]) == (second, first)
    assert await tab.evaluate("document.title") == "One"

    forward = await tab.call("go_forward")
    assert (forward["from"], forward["to"]) == (first, second)

    stuck = await tab.fails("go_forward", timeout_ms=200)
    assert (stuck["code"], stuck["from"]) == ("did_not_navigate", second)


async def test_a_move_that_does_not_wait_for_the_load_still_says_where_it_went(arc, site):
    first, second = site.page("<title>One</title>"), site.page("<title>Two</title>")
    tab = await arc.open(first)
    await tab.call("open_url", url=second, new_tab=False)

    for step, start, end in [("go_back", second, first), ("go_forward", first, second)]:
        moved = await tab.call(step, wait_until_loaded=False)
        assert (moved["from"], moved["to"], moved["tab"]["url"]) == (start, end, end)
        await tab.call("wait_for_load")


async def test_going_back_from_a_failed_load_names_the_address_that_failed(arc, site):
    tab = await arc.open(first := site.page("<title>One</title>"))
    with socket.socket() as unlistened:
        unlistened.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistened.getsockname()[1]}/"
        await tab.fails("open_url", url=url, new_tab=False)

    back = await tab.call("go_back")

    assert (back["from"], back["to"]) == (url, first)


async def test_history_within_one_document_counts_too(arc, site):
    url = site.page("<p>Long page")
    tab = await arc.open(url)
    await tab.call("open_url", url=url + "#end", new_tab=False)

    back = await tab.call("go_back")

    assert (back["from"], back["to"]) == (url + "#end", url)


@pytest.mark.parametrize("tool", ["reload_tab", "open_url"])
async def test_loading_the_same_url_again_gives_a_new_document(arc, site, tool):
    url = site.page("<title>Fresh</title>")
    tab = await arc.open(url)
    await tab.evaluate("document.title = 'Used'")

    reply = await tab.call(tool, **({"url": url, "new_tab": False} if tool == "open_url" else {}))

    assert reply["loaded"] and reply["tab"]["title"] == "Fresh"


async def test_an_address_that_leaves_the_page_in_place_is_not_a_navigation(arc, site):
    async def no_content(request):
        return web.Response(status=204)

    tab = await arc.open("<title>Stays</title>")

    reply = await tab.fails("open_url", url=site.route(no_content), new_tab=False)

    assert (reply["code"], reply["tab"]["title"]) == ("did_not_navigate", "Stays")


async def test_wait_for_load_waits_for_the_url_that_it_is_given(arc, site):
    target = site.page("<title>Done</title>")
    tab = await arc.open("<title>Start</title>")
    missed = await tab.fails("wait_for_load", url_contains="?done", timeout_ms=50)
    await tab.evaluate(f"void (location.href = '{target}?done')")

    reply = await tab.call("wait_for_load", url_contains="?done")

    assert missed["ready"] == "complete"
    assert (reply["url"], reply["tab"]["title"]) == (target + "?done", "Done")
