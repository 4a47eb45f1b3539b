"""On a DevTools port, a window is the agents' only while the tab it was made with is in it."""

import json

from arc_server.browsers.chromium.agent_window import PLACEHOLDER
from tests.support.agent import agent_in_process, eventually
from tests.support.chromium import start_chromium


async def window_of(chromium, tab_id):
    return await chromium.cdp.send("Browser.getWindowForTarget", {"targetId": tab_id})


async def assert_users(arc, chromium, tab_id):
    """The tab's window is listed as the user's, is not minimized, and gets no agent's tab."""
    window = (await window_of(chromium, tab_id))["windowId"]
    shown = {"windowId": window, "bounds": {"windowState": "normal"}}
    await chromium.cdp.send("Browser.setWindowBounds", shown)

    (row,) = [row for row in (await arc.call("list_tabs"))["tabs"] if row["id"] == tab_id]
    await arc.call("screenshot", tab_id=tab_id, activate=True)
    new = await arc.open("<p>Work")

    assert not row["inAgentWindow"]
    assert (await window_of(chromium, tab_id))["bounds"]["windowState"] == "normal"
    assert (await window_of(chromium, new.id))["windowId"] != window


async def test_a_window_whose_id_is_given_again_after_a_crash_is_the_users(site):
    async with start_chromium() as chromium:
        environ = chromium.environ(ARC_MCP_CDP_PORT="", ARC_MCP_PROFILE_DIR=str(chromium.profile))
        async with agent_in_process(environ, site) as arc:
            before = await window_of(chromium, (await arc.open("<p>Before")).id)
            await chromium.stop()
            await chromium.start()

            theirs = await chromium.open(site.page("<p>Theirs"), newWindow=True)
            await chromium.open(PLACEHOLDER, background=True)
            # Which ids come round again is up to the browser, so the record is made to match.
            record = chromium.state / "devtools-windows.json"
            now = await window_of(chromium, theirs)
            record.write_text(
                record.read_text().replace(str(before["windowId"]), str(now["windowId"]))
            )

            await assert_users(arc, chromium, theirs)


async def test_a_record_of_ids_alone_still_opens_and_proves_nothing(chromium, site, tmp_path):
    theirs = await chromium.open(site.page("<p>Theirs"), newWindow=True)
    old = {"version": 1, "windows": [str((await window_of(chromium, theirs))["windowId"])]}
    (tmp_path / "devtools-windows.json").write_text(json.dumps(old))

    async with agent_in_process(chromium.environ(), site, state_dir=tmp_path) as arc:
        await assert_users(arc, chromium, theirs)
        await arc.close_opened()

    assert not list(tmp_path.glob("*damaged*"))
    await chromium.close(theirs)


async def test_a_window_whose_placeholder_the_user_sent_elsewhere_is_theirs(
    chromium, site, tmp_path
):
    async with agent_in_process(chromium.environ(), site, state_dir=tmp_path) as arc:
        window = await window_of(chromium, (await arc.open("<p>Work")).id)
        (taken,) = [
            page["targetId"]
            for page in await chromium.pages()
            if page["url"] == PLACEHOLDER and await window_of(chromium, page["targetId"]) == window
        ]
        async with chromium.attached(taken) as session:
            await session.send("Page.navigate", {"url": site.page("<title>Theirs</title>")})

        async def loaded():
            return "Theirs" in [page["title"] for page in await chromium.pages()]

        await eventually(loaded)
        await assert_users(arc, chromium, taken)
        await arc.close_opened()
    await chromium.close(taken)
