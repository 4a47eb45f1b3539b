"""Real applications, outside CI: `nox -s apps`, or `nox -s apps -- -k "wagtail and launch"`."""

from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from tests.apps import applications
from tests.apps.visitor import Stuck, Visitor
from tests.support.agent import start_agent
from tests.support.firefox import start_firefox
from tests.support.rigs import RIGS


@asynccontextmanager
async def _arc_with_no_port():
    from arc_simulator.live import Simulator

    async with Simulator(browser="arc") as sim:
        yield sim


@asynccontextmanager
async def _users_firefox():
    async with start_firefox() as firefox:
        yield SimpleNamespace(environ=firefox.environ())


BROWSERS = {
    "launch": RIGS["launch"],
    "extension": RIGS["extension"],
    "no_port": _arc_with_no_port,
    "firefox": _users_firefox,
}


@pytest.fixture(scope="session", params=BROWSERS)
def backend(request):
    return request.param


@pytest.fixture(scope="session")
async def running_agent(backend, site):
    async with BROWSERS[backend]() as browser, start_agent(browser.environ, site) as agent:
        yield agent


@pytest.fixture
async def visitor(running_agent):
    yield Visitor(running_agent)
    await running_agent.close_opened()


@pytest.fixture
async def jupyterlab(tmp_path):
    async with applications.jupyterlab(tmp_path) as application:
        yield application


@pytest.fixture
async def wagtail(tmp_path):
    async with applications.wagtail(tmp_path) as application:
        yield application


@pytest.fixture
async def streamlit(tmp_path):
    async with applications.streamlit(tmp_path) as application:
        yield application


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """On Arc with no port a job may stop, if a reply says why. A wrong result still fails."""
    try:
        return (yield)
    except Stuck as stuck:
        if item.callspec.params["backend"] == "no_port" and stuck.reason:
            pytest.xfail(stuck.reason)
        raise
