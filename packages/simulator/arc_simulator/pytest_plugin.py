"""Fixtures. Load with `-p arc_simulator.pytest_plugin`; needs a session-wide `anyio_backend`."""

from collections.abc import AsyncIterator

import pytest

from arc_simulator.live import Simulator


@pytest.fixture(scope="session")
async def shared_simulator() -> AsyncIterator[Simulator]:
    """One simulator, and so one Chromium, for the whole run."""
    async with Simulator() as running:
        yield running


@pytest.fixture
async def simulator(shared_simulator: Simulator) -> AsyncIterator[Simulator]:
    """The simulator in its starting state. The test fails if it uses a form not on record."""
    await shared_simulator.reset()
    yield shared_simulator
    if shared_simulator.refusals:
        pytest.fail("\n".join(shared_simulator.refusals))
