"""`launch`, when the program is a Firefox."""

from pathlib import Path

import psutil
import pytest

from arc_server.browsers.firefox.profiles import NEEDED, preferences_in
from tests.support.agent import eventually, start_agent
from tests.support.firefox import launching


def browser_among(others):
    (server,) = set(psutil.Process().children()) - others
    (supervisor,) = server.children()
    (browser,) = (each for each in supervisor.children() if "--no-remote" in each.cmdline()[:3])
    words = browser.cmdline()
    return server, browser, Path(words[words.index("--profile") + 1])


@pytest.fixture
def environ(tmp_path):
    return launching(tmp_path)


async def test_it_downloads_to_the_output_folder_and_goes_when_its_server_is_killed(environ, site):
    others = set(psutil.Process().children())
    async with start_agent(environ, site) as agent:
        tab = await agent.open("<a download=note.txt href='data:text/plain,Hallo'>Save</a>")
        await tab.click("a")
        (download,) = (await agent.call("list_downloads", wait=True))["downloads"]
        assert Path(download["path"]) == Path(environ["ARC_MCP_OUTPUT_DIR"], "note.txt")
        assert (await agent.call("read_download", path="note.txt"))["text"] == "Hallo"
        server, browser, profile = browser_among(others)

        server.kill()

        async def gone():
            return not (browser.is_running() or profile.exists())

        await eventually(gone)


async def test_a_kept_profile_keeps_a_sign_in_and_none_of_our_preferences(environ, site, tmp_path):
    environ["ARC_MCP_PROFILE_DIR"] = str(profile := tmp_path / "kept")
    async with start_agent(environ, site) as agent:
        await agent.open(site.page("Signed in", {"Set-Cookie": "member=ada; Max-Age=600"}))

    async with start_agent(environ, site) as agent:
        assert await (await agent.open("<p>Again")).evaluate("document.cookie") == "member=ada"

    held = preferences_in(profile)
    assert held and not {*NEEDED, "remote.prefs.recommended.applied"} & set(held)
