"""Reaching a port, and losing it, with a go-between that a test controls."""

import asyncio
from contextlib import asynccontextmanager, suppress

import pytest

from arc_server.browsers.base import OpenRequest
from arc_server.browsers.chromium.agent_window import SharedWindow
from arc_server.browsers.chromium.browser import ChromiumBrowser
from arc_server.browsers.chromium.port import AwaitingApproval, NoDebuggingPort, PortSource
from arc_server.browsers.chromium.targets import TargetLink
from arc_server.browsers.errors import Disconnected
from arc_server.browsers.page_script import PING, PageCall
from arc_server.clock import Clock
from arc_server.config import ChromiumSettings
from arc_server.page.targets import Target
from tests.support.agent import eventually


class GoBetween:
    """Like a port opened by the browser's own switch: no HTTP, and each socket needs approval."""

    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.approved = asyncio.Event()
        self.sockets = 0
        self.drop_at = None

    async def serve(self, reader, writer):
        with suppress(ConnectionError):
            head = await reader.readuntil(b"\r\n\r\n")
            if head.startswith(b"GET /json"):
                writer.write(b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n")
            else:
                self.sockets += 1
                await self.approved.wait()
                await self.relay(head, reader, writer)
        writer.close()

    async def relay(self, head, reader, writer):
        answers, browser = await asyncio.open_connection("127.0.0.1", self.endpoint.port)
        browser.write(head.replace(b"/devtools/browser", self.endpoint.path.encode()))

        async def pump(source, sink):
            while data := await source.read(2**20):
                if source is answers and self.drop_at and self.drop_at in data:
                    self.drop_at = None
                    break
                sink.write(data)
            writer.close()
            browser.close()

        await asyncio.gather(pump(reader, browser), pump(answers, writer), return_exceptions=True)


@asynccontextmanager
async def browser_with(tmp_path, approval_seconds=60, **settings):
    source = PortSource(ChromiumSettings(**settings), approval_seconds)
    browser = ChromiumBrowser(TargetLink(source, SharedWindow(tmp_path, Clock())), Clock())
    try:
        yield browser
    finally:
        await browser.aclose()


@pytest.fixture
async def between(chromium):
    between = GoBetween(chromium.endpoint)
    async with await asyncio.start_server(between.serve, "127.0.0.1", 0) as server:
        between.port = server.sockets[0].getsockname()[1]
        yield between


async def test_a_connection_that_waits_for_approval_is_asked_for_once(between, tmp_path):
    async with browser_with(tmp_path, 0.01, cdp_port=between.port) as browser:
        for _ in range(3):
            with pytest.raises(AwaitingApproval):
                await browser.windows()
        between.approved.set()

        async def windows():
            with suppress(AwaitingApproval):
                return await browser.windows()

        await eventually(windows)
    assert between.sockets == 1


async def test_after_a_drop_a_read_is_sent_again_and_an_action_is_not(
    between, chromium, tmp_path, site, monkeypatch
):
    monkeypatch.setattr("arc_server.browsers.chromium.targets._TIDYING_SECONDS", 60)
    between.approved.set()
    url = site.page("<title>n</title><button onclick='document.title += `!`'>Go</button>")
    async with browser_with(tmp_path, cdp_port=between.port) as browser:
        tab_id = (await browser.open_tab(OpenRequest(url))).tab.id

        async def loaded():
            return (await browser.run(tab_id, PING)).tab.title == "n"

        await eventually(loaded)
        click = PageCall("click", {"target": Target("button").for_page()}, acts=True)
        between.drop_at = b"n!"
        with pytest.raises(Disconnected, match="may have run"):
            await browser.run(tab_id, click)

        between.drop_at = b"n!"
        assert (await browser.run(tab_id, PING)).tab.title == "n!"
        await browser.close_tab(tab_id)
    assert between.sockets == 3

    async def only_the_users_tab_is_left():
        return len(await chromium.pages()) == 1

    assert await eventually(only_the_users_tab_is_left)


@pytest.mark.parametrize("record", [None, "", "port\n/devtools/browser/x", "70000\n/x", "\xff"])
async def test_a_missing_or_damaged_record_of_the_port_names_the_remedy(tmp_path, record):
    if record is not None:
        (tmp_path / "DevToolsActivePort").write_text(record, encoding="latin-1")

    async with browser_with(tmp_path, profile_dir=tmp_path) as browser:
        with pytest.raises(NoDebuggingPort, match="chrome://inspect"):
            await browser.windows()


async def test_a_port_that_is_not_a_browsers_is_left_alone(tmp_path, site):
    async with browser_with(tmp_path, cdp_port=site.port) as browser:
        with pytest.raises(NoDebuggingPort, match=str(site.port)):
            await browser.windows()
