"""One desktop, and on it a real window of the browser for each back end in turn."""

import os

import pytest

from tests.headed.desktop import Person, start_desktop
from tests.support.agent import start_agent
from tests.support.chromium import start_chromium
from tests.support.extension import start_extension

BACKENDS = os.environ.get("TEST_BACKENDS", "devtools,extension").split(",")


@pytest.fixture(scope="session")
async def desktop(tmp_path_factory):
    async with start_desktop(tmp_path_factory.mktemp("home")) as desktop:
        yield desktop


@pytest.fixture(scope="session", params=BACKENDS)
async def browser(request, desktop):
    """A `Chromium` or an `Extension`."""
    start = {"devtools": start_chromium, "extension": start_extension}[request.param]
    async with start(display=desktop.display) as browser:
        yield browser


@pytest.fixture(scope="session")
async def running_agent(browser, desktop, site):
    environ = browser.environ(
        DISPLAY=desktop.display,
        ARC_MCP_IDLE_WAIT_MS="4000",
        ARC_MCP_BODY_ORIGINS="127.0.0.1",
    )
    async with start_agent(environ, site) as agent:
        yield agent


@pytest.fixture
async def person(browser, desktop, site):
    person = Person(desktop, getattr(browser, "chromium", browser), site)
    await person.sit_down()
    return person


@pytest.fixture
async def arc(running_agent, person):
    yield running_agent
    running_agent.opened.clear()
    for page in await person.chromium.pages():
        if page["targetId"] != person.chromium.users_tab:
            await person.chromium.close(page["targetId"])
