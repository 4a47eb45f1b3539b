"""What calls cost in commands of the protocol."""

import pytest

from arc_server.browsers.cdp.connection import Connection
from arc_server.browsers.page_script import library
from tests.support.agent import agent_in_process


@pytest.fixture
def sent(monkeypatch):
    commands, post = [], Connection._post

    def recorded(self, method, params, session_id):
        commands.append((method, params or {}))
        return post(self, method, params, session_id)

    monkeypatch.setattr(Connection, "_post", recorded)
    return commands


async def test_a_synthetic_click_by_ref_takes_at_most_two_commands(chromium, site, sent):
    async with agent_in_process(chromium.environ(), site) as agent:
        tab = await agent.open("<button onclick='this.textContent = 1'>Go</button>")
        ref = (await tab.snapshot()).ref("button", "Go")
        sent.clear()

        await tab.click(ref, input="synthetic")

        assert len(sent) <= 2, [method for method, _ in sent]
        assert await tab.text() == "1"
        await agent.close_opened()


async def test_page_js_is_installed_once_in_a_document(chromium, site, sent):
    async with agent_in_process(chromium.environ(), site) as agent:
        tab = await agent.open("<button>Go</button>")
        sent.clear()

        await tab.snapshot()
        await tab.call("screenshot")
        await tab.call("trusted_click", selector="button")
        await tab.call("list_frames")
        first_document = installs(sent)
        await tab.call("reload_tab")
        await tab.call("screenshot")

        assert (first_document, installs(sent)) == (0, 1)
        await agent.close_opened()


def installs(sent):
    return sum(library().modules in params.get("functionDeclaration", "") for _, params in sent)
