"""The server opens a plain link's new tab, since the browser would raise the window for it."""

import pytest
from aiohttp import web

from tests.support.agent import eventually
from tests.support.links import check_link_requests

STOPS = "onclick='event.stopPropagation()'"


@pytest.fixture(autouse=True)
async def focus_as_it_was(extension):
    """A headless window does not regain the focus after the browser has opened a tab."""
    front = (await extension.evaluate("chrome.windows.getLastFocused()"))["id"]
    yield
    for focused in ("false", "true"):
        await extension.evaluate(f"chrome.windows.update({front}, {{ focused: {focused} }})")


@pytest.fixture
def referers():
    return []


@pytest.fixture
def target(site, referers):
    async def page(request):
        referers.append(request.headers.get("Referer"))
        return web.Response(text="<title>Target</title>", content_type="text/html")

    return site.route(page)


@pytest.mark.parametrize(
    ("html", "by_server"),
    [
        ("<a href={} target=_blank><b>Open</b></a>", True),
        (f"<base target=_blank><p {STOPS}><a href={{}}><b>Open</b></a>", True),
        ("<a href=/old target=_blank onclick=\"href = '{}'\"><b>Open</b></a>", True),
        ("<a href={} target=_blank rel=opener><b>Open</b></a>", False),
    ],
)
async def test_a_link_opens_once_as_the_agents_tab(arc, target, referers, html, by_server):
    tab = await arc.open(html.format(target))

    reply = await tab.call("click", selector="b")
    (new,) = reply["newTabs"]
    arc.opened.append(new["id"])

    assert (new["url"], new["mine"], reply.get("warning")) == (target, True, None)
    assert referers == [reply["tab"]["url"]]
    assert ("focusRestored" not in reply) == by_server
    assert (await arc.call("get_page_info"))["tab"]["id"] == tab.id


async def test_a_links_request_is_one_that_a_click_could_send(arc, extension, site):
    await extension.choose(everywhere=False, sites=["127.0.0.1", "localhost"], scripts=False)
    await check_link_requests(arc, site)


async def test_a_click_that_the_page_cancels_opens_nothing(arc, target, referers):
    cancels = "<script>addEventListener('click', (event) => event.preventDefault())</script>"
    tab = await arc.open(f"{cancels}<a href={target} target=_blank>Open</a>")

    assert "newTabs" not in await tab.call("click", selector="a")
    assert referers == []


async def test_a_link_that_a_dialog_follows_has_opened_or_is_warned_of(arc, target):
    tab = await arc.open(f"<a href={target} target=_blank onclick='setTimeout(alert)'>Open</a>")

    reply = await tab.call("click", selector="a")
    await tab.call("close_tab")
    listed = (await arc.call("list_tabs", scope="own"))["tabs"]
    arc.opened += [row["id"] for row in listed]

    assert [row["url"] for row in listed] == [target] or "open_url" in reply["warning"]


async def test_a_link_opens_though_the_page_shows_a_dialog(arc, target, referers):
    tab = await arc.open(f"<a href={target} target=_blank onclick='return confirm()'>Open</a>")

    assert "dialog" in await tab.call("click", selector="a")
    await tab.call("handle_dialog", action="accept")

    async def listed():
        return (await arc.call("list_tabs", query="Target"))["tabs"]

    (new,) = await eventually(listed)
    await arc.call("close_tab", tab_id=new["id"])
    assert len(referers) == 1


async def test_a_link_to_a_forbidden_site_is_not_loaded(arc, extension, target, referers):
    await extension.choose(everywhere=False, sites=["127.0.0.1"])
    forbidden = target.replace("127.0.0.1", "localhost")
    tab = await arc.open(f"<a href={forbidden} target=_blank>Open</a>")

    reply = await tab.call("click", selector="a")

    assert "was not opened" in reply["warning"] and "newTabs" not in reply
    assert referers == []
