"""One browser and one agent serve most tests. Each test leaves the settings as it found them."""

import pytest

from tests.support.agent import start_agent
from tests.support.extension import start_extension
from tests.support.framing import SIBLINGS

# Like a password manager, it puts a frame of its own in a page whose field gets the pointer.
MANIFEST = """{
  "manifest_version": 3, "name": "Passwords", "version": "1",
  "content_scripts": [
    {"matches": ["http://127.0.0.1/*"], "js": ["menu.js"], "run_at": "document_start"}
  ],
  "web_accessible_resources": [{"matches": ["<all_urls>"], "resources": ["menu.html"]}]
}"""
MENU = """document.addEventListener("click", ({ target }) => {
  if (target.id !== "wants-menu") return;
  const src = chrome.runtime.getURL("menu.html");
  document.body.append(Object.assign(document.createElement("iframe"), { src }));
});"""


@pytest.fixture(scope="package")
async def running_extension(tmp_path_factory):
    other = tmp_path_factory.mktemp("passwords")
    for name, text in {"manifest.json": MANIFEST, "menu.js": MENU, "menu.html": "Menu"}.items():
        (other / name).write_text(text)
    async with start_extension(other, ports=4, flags=[SIBLINGS]) as extension:
        yield extension


@pytest.fixture(scope="package")
async def running_agent(running_extension, site):
    async with start_agent(running_extension.environ(ARC_MCP_LABEL="writer"), site) as agent:
        yield agent


@pytest.fixture
async def extension(running_extension):
    yield running_extension
    await running_extension.choose(
        token=running_extension.token,
        profileName="",
        enabled=True,
        scripts=True,
        everywhere=True,
        sites=[],
        idleSeconds=60,
    )


@pytest.fixture
async def arc(running_agent, extension):
    yield running_agent
    await extension.choose(enabled=True, token=extension.token)
    await running_agent.close_opened()


@pytest.fixture
async def link(extension):
    """A paired server that sends whatever a test likes."""
    async with extension.link() as link:
        yield link
