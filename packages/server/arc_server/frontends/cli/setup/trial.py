"""The end of `setup`: wait for the browser, then open and read a page as an agent would."""

import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import TypeVar

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from arc_server.clock import Clock
from arc_server.config import ConfigurationError
from arc_server.frontends.cli.doctor import to_the_user
from arc_server.frontends.cli.setup.browser import BrowserSetup
from arc_server.frontends.cli.setup.terminal import say
from arc_server.frontends.python import BrowserHandle, connect
from arc_server.frontends.python_replies import ToolFailed
from arc_server.guardrails.refusals import Blocked

T = TypeVar("T")

_HOST = "127.0.0.1"
_RETRY_SECONDS = 1.0


async def try_browser(setup: BrowserSetup, seconds: float) -> None:
    """Raises `ConfigurationError` if the browser does not work within that time."""
    words = f"This is test page {secrets.token_hex(4)}."
    say("\nWaiting for the browser. Ctrl-C stops the wait, and keeps what is set up.")
    async with _served(words) as url, connect(label="setup", tools="all", ask=False) as browser:
        try:
            await _until_ready(browser.list_tabs, setup, seconds)
            if profile := (await browser.arc_status()).arc.profile:
                say(f"The browser profile {profile} is connected.")
            text = await _until_ready(lambda: _read(browser, url), setup, seconds)
        except ToolFailed as failure:
            if failure.code != Blocked.code:
                cause = to_the_user(str(failure))
                raise ConfigurationError(f"no test page was read. {cause}") from None
            say("The browser answers. Your guardrails refused the test page, so none was read.")
            return
    if words not in text:
        raise ConfigurationError(f"the browser opened {url}, but showed something else.")
    say("The browser opened a test page in the background, read it and closed it.")


async def _until_ready(step: Callable[[], Awaitable[T]], setup: BrowserSetup, seconds: float) -> T:
    clock, advised = Clock(), set()
    deadline = clock.now() + seconds
    while True:
        try:
            return await step()
        except ToolFailed as failure:
            if clock.now() >= deadline or failure.code not in setup.waits_out:
                raise
            if failure.code not in advised:
                advised.add(failure.code)
                setup.advise(failure.code, str(failure))
        await clock.sleep(_RETRY_SECONDS)


async def _read(browser: BrowserHandle, url: str) -> str:
    async with await browser.open_url(url) as tab:
        return (await tab.read_page()).markdown


@asynccontextmanager
async def _served(words: str) -> AsyncIterator[str]:
    """On loopback, so that the trial needs no network and tells no site about it."""

    def page(peer: ServerConnection, request: Request) -> Response:
        response = peer.respond(HTTPStatus.OK, f"<title>Arc Control</title><main>{words}</main>")
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/html"
        return response

    async with serve(ServerConnection.wait_closed, _HOST, 0, process_request=page) as server:
        yield f"http://{_HOST}:{next(iter(server.sockets)).getsockname()[1]}/"
