"""Each back end, started for the one tool suite."""

import os
from contextlib import asynccontextmanager
from functools import partial

from tests.support.agent import start_agent
from tests.support.chromium import start_chromium
from tests.support.extension import start_extension
from tests.support.firefox import start_firefox
from tests.support.person import in_chromium, in_simulator

NO_PORT = "arc_no_port"
"""Arc as `setup` sets it up: Apple Events, and no DevTools."""
FIREFOX = "firefox"


@asynccontextmanager
async def on_simulator(browser, site, devtools=True):
    from arc_simulator.live import Simulator

    async with (
        Simulator(browser=browser, devtools=devtools) as sim,
        start_agent(sim.environ, site) as agent,
    ):
        agent.has_devtools = devtools
        agent.person_at = partial(in_simulator, sim)
        yield agent


@asynccontextmanager
async def on_devtools(site):
    async with start_chromium() as chromium, start_agent(chromium.environ(), site) as agent:
        agent.person_at = partial(in_chromium, chromium)
        yield agent


@asynccontextmanager
async def on_extension(site):
    async with start_extension() as extension, start_agent(extension.environ(), site) as agent:
        agent.person_at = partial(in_chromium, extension.chromium)
        yield agent


@asynccontextmanager
async def on_firefox(site):
    async with start_firefox() as firefox, start_agent(firefox.environ(), site) as agent:
        agent.person_at = firefox.person_at
        yield agent


BACKENDS = {
    "arc": partial(on_simulator, "arc"),
    NO_PORT: partial(on_simulator, "arc", devtools=False),
    "dia": partial(on_simulator, "dia"),
    "devtools": on_devtools,
    "extension": on_extension,
    FIREFOX: on_firefox,
}


def chosen_backends():
    """Those that TEST_BACKENDS lists, or else all that need no other browser than Chromium."""
    usual = ",".join(name for name in BACKENDS if name != FIREFOX)
    return os.environ.get("TEST_BACKENDS", usual).split(",")
