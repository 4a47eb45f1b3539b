import json

from tests.support.agent import start_agent
from tests.support.chromium import start_chromium


async def test_another_server_hides_what_a_form_put_in_an_address(site, tmp_path):
    landing = site.page("<p>In")
    form = f"<form action={landing}><input type=password name=f7></form>"
    async with start_chromium() as chromium:
        environ = chromium.environ(ARC_MCP_STATE_DIR=str(tmp_path))
        async with start_agent(environ, site) as first, start_agent(environ, site) as second:
            tab = await first.open(form)
            await tab.call("trusted_type", selector="input", text="hush")
            await tab.call("trusted_press_key", key="Enter", wait_for="text=In")
            searched = await second.open(site.page("<p>Found") + "?f7=shoes")

            listed = await second.call("list_tabs", scope="all")
            assert (await second.call("list_tabs", query="f7=hu"))["count"] == 0
            assert (await second.call("list_tabs", query="f7=sh"))["count"] == 1

    urls = {row["id"]: row["url"] for row in listed["tabs"]}
    assert urls[tab.id] == f"{landing}?f7=[redacted]" and "hush" not in listed.raw
    assert urls[searched.id].endswith("?f7=shoes")
    stored = (tmp_path / "secret-parameters.json").read_text()
    assert json.loads(stored)["version"] == 1
    assert not any(word in stored for word in ("hush", "made", "127.0.0.1"))
