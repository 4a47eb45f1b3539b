import pytest

from tests.support.agent import agent_in_process


@pytest.fixture
def environ(simulator, tmp_path):
    return simulator.environ | {"ARC_MCP_STATE_DIR": str(tmp_path)}


@pytest.fixture
def serving(environ, site):
    """Starts a new server with these ARC_MCP_ settings."""

    def start(environ=environ, /, **settings):
        return agent_in_process(environ, site, **settings)

    return start


@pytest.fixture
async def agent(serving):
    async with serving() as agent:
        yield agent
