"""What the user sets in the popup holds, whatever a server sends."""

import asyncio

import pytest

from arc_server.browsers.cdp.world import WORLD_NAME, World, declaration
from arc_server.browsers.errors import CommandFailed, Refused
from arc_server.browsers.page_script import PING
from tests.released.record import released

WRITES = "document.title = 'written'"


async def refusal(command):
    with pytest.raises(Refused) as refused:
        await command
    return refused.value.code


async def test_the_limits_that_the_release_stored_still_hold(arc, extension, site):
    stored = released("samples/extension")["storage"]
    tab = await arc.open("<title>Kept</title>")
    # The token and the profile's name stay, or the other tests would lose their connection.
    await extension.choose(**{key: stored[key] for key in stored.keys() - {"token", "name"}})

    assert (await tab.fails("execute_javascript", code=WRITES))["code"] == "scripts_off"
    elsewhere = site.page("<p>Private", host="localhost")
    assert (await arc.fails("open_url", url=elsewhere))["code"] == "site_not_allowed"
    assert (await tab.call("get_page_info"))["title"] == "Kept"


async def test_switched_off_it_lets_go_and_refuses_everything(arc, extension):
    tab = await arc.open("<title>Kept</title>")
    await extension.choose(enabled=False)

    assert (await tab.fails("execute_javascript", code=WRITES))["code"] == "extension_off"
    assert (await arc.fails("list_tabs"))["code"] == "extension_off"
    await extension.detached_from(tab.id)
    await extension.choose(enabled=True)
    assert await tab.evaluate("document.title") == "Kept"


async def test_with_scripts_off_only_the_bundled_page_js_runs(arc, extension, link):
    tab = await arc.open("<title>Kept</title>")
    await extension.choose(scripts=False)
    session = await link.attach(tab.id)
    where = {"frameId": session.target_id, "worldName": WORLD_NAME}
    world = (await session.send("Page.createIsolatedWorld", where))["executionContextId"]
    smuggled = declaration(install=True).replace("{", "{" + WRITES + ";", 1)

    assert (await tab.fails("execute_javascript", code=WRITES))["code"] == "scripts_off"
    for method, params in [
        ("Runtime.evaluate", {"expression": WRITES, "contextId": world}),
        ("Runtime.callFunctionOn", {"functionDeclaration": smuggled, "executionContextId": world}),
        ("Page.reload", {"scriptToEvaluateOnLoad": WRITES}),
        ("Page.navigate", {"url": f"data:text/html,<script>{WRITES}</script>"}),
    ]:
        assert await refusal(session.send(method, params)) == "scripts_off"
    assert (await tab.call("reload_tab"))["tab"]["title"] == "Kept"


async def test_it_relays_only_listed_methods_and_only_to_its_own_world(arc, extension, link):
    tab = await arc.open("<title>Kept</title><script></script>")
    session = await link.attach(tab.id)

    for method, params in [
        ("Storage.getCookies", {}),
        ("Runtime.evaluate", {"expression": WRITES}),
        ("Page.createIsolatedWorld", {"frameId": session.target_id, "worldName": "other"}),
        ("Page.addScriptToEvaluateOnNewDocument", {"source": WRITES, "worldName": "arc-control"}),
        ("Page.addScriptToEvaluateOnNewDocument", {"source": "globalThis"}),
        ("Page.navigate", {"url": f" JavaScript:{WRITES}"}),
    ]:
        assert await refusal(session.send(method, params)) == "not_relayed"
    # The page's own world has a lower number than ours.
    where = {"frameId": session.target_id, "worldName": WORLD_NAME}
    ours = (await session.send("Page.createIsolatedWorld", where))["executionContextId"]
    for other in range(1, ours):
        with pytest.raises(CommandFailed, match="Cannot find context"):
            await session.send("Runtime.evaluate", {"expression": WRITES, "contextId": other})
        beside = {"functionDeclaration": f"function(){{{WRITES}}}", "executionContextId": other}
        with pytest.raises(CommandFailed, match="Cannot find context"):
            await session.send("Runtime.callFunctionOn", beside | {"contextId": ours})
    async with extension.chromium.attached(session.target_id) as own:
        seen = await own.send("DOM.getDocument")
    root = {"backendNodeId": seen["root"]["backendNodeId"]}
    assert await refusal(session.send("DOM.resolveNode", root)) == "site_not_allowed"
    await tab.snapshot()
    upload = session.send("DOM.setFileInputFiles", root | {"files": []})
    assert await refusal(upload) == "site_not_allowed"
    pages = (await session.send("DOM.resolveNode", root))["object"]
    with pytest.raises(CommandFailed, match="Cannot find context"):
        call = {"functionDeclaration": f"function(){{{WRITES}}}"}
        await session.send("Runtime.callFunctionOn", pages | call)
    assert await tab.evaluate("document.title") == "Kept"


async def test_only_allowed_sites_are_listed_opened_and_used(arc, extension, site):
    allowed = await arc.open("<title>Allowed</title>")
    elsewhere = site.page("<title>Private</title>", host="localhost")
    own = await arc.open(elsewhere)
    async with extension.users_tab(elsewhere) as users:
        await extension.choose(everywhere=False, sites=["127.0.0.1"])

        listed = await arc.call("list_tabs")
        assert {tab["id"] for tab in listed["tabs"]} == {allowed.id, own.id}
        assert "Private" not in listed.raw and elsewhere not in listed.raw
        for reply in [
            await arc.fails("execute_javascript", tab_id=users, code="1"),
            await arc.fails("close_tab", tab_id=users),
            await own.fails("execute_javascript", code="1"),
            await arc.fails("open_url", url=elsewhere),
            await allowed.fails("open_url", url=elsewhere, new_tab=False),
        ]:
            assert reply["code"] == "site_not_allowed"
    assert await allowed.evaluate("document.title") == "Allowed"
    await own.call("open_url", url=site.page("<title>Back</title>"), new_tab=False)
    assert await own.evaluate("document.title") == "Back"


async def test_a_tab_that_moves_to_another_site_is_let_go(arc, extension, site):
    await extension.choose(everywhere=False, sites=["127.0.0.1"])
    tab = await arc.open("<title>Allowed</title>")
    elsewhere = site.page("<title>Private</title>", host="localhost")

    await tab.attempt("execute_javascript", code=f"location = '{elsewhere}'")

    await extension.detached_from(tab.id)
    reply = await tab.fails("execute_javascript", code="document.title")
    assert reply["code"] == "site_not_allowed" and "Private" not in reply.raw


async def world_of_the_frame(link, tab):
    session, frames = await link.attach(tab.id), asyncio.Queue()
    session.on("Target.attachedToTarget", frames.put_nowait)
    params = {"autoAttach": True, "waitForDebuggerOnStart": False, "flatten": True}
    await session.send("Target.setAutoAttach", params)
    frame = await asyncio.wait_for(frames.get(), 30)
    return World(session, frame["targetInfo"]["targetId"], session.child(frame["sessionId"]))


async def test_a_frame_of_another_site_is_out_of_reach(arc, extension, link, site):
    inner = site.page("<title>Private</title>", host="localhost")
    tab = await arc.open(f"<iframe src='{inner}'></iframe>")
    assert "Private" in str(await (await world_of_the_frame(link, tab)).run(PING))

    await extension.choose(everywhere=False, sites=["127.0.0.1"])

    assert await refusal((await world_of_the_frame(link, tab)).run(PING)) == "site_not_allowed"


async def test_a_snapshot_enters_only_the_frames_of_allowed_sites(arc, extension, site):
    inner = site.page("<button>Private</button>", host="localhost")
    tab = await arc.open(f"<iframe src='{inner}'></iframe>")
    button = (await tab.snapshot()).ref("button", "Private")

    await extension.choose(everywhere=False, sites=["127.0.0.1"])

    page = await tab.snapshot()
    assert "the extension does not allow its site" in page["snapshot"]
    assert "Private" not in page.raw
    assert (await tab.fails("click", selector=button))["code"] == "site_not_allowed"


async def test_the_browsers_own_pages_and_local_files_are_refused(arc, extension, tmp_path):
    for url in ["chrome://version/", f"{extension.origin}/popup.html", tmp_path.as_uri()]:
        assert (await arc.fails("open_url", url=url))["code"] == "tab_internal"
        async with extension.users_tab(url) as users:
            reply = await arc.fails("execute_javascript", tab_id=users, code="1")
            assert reply["code"] == "tab_internal"


async def test_capture_resumes_with_any_call_and_the_gap_is_told(arc, extension):
    tab = await arc.open("<button onclick=\"fetch('/after')\">Ask</button>")
    assert "gaps" not in await tab.call("network_requests")
    await extension.choose(idleSeconds=0)
    await extension.detached_from(tab.id)
    await extension.choose(idleSeconds=60)

    await tab.click("button")

    heard = await tab.call("network_requests", url_contains="/after")
    (request,), (gap,) = heard["entries"], heard["gaps"]
    assert heard["capturingSince"] < gap["since"] < gap["until"] <= request["startedAt"]


async def test_an_idle_tab_is_let_go_and_taken_up_again(arc, extension):
    tab = await arc.open("<title>Idle</title>")
    assert await extension.is_attached(tab.id)

    await extension.choose(idleSeconds=0)
    await extension.detached_from(tab.id)

    await extension.choose(idleSeconds=60)
    assert await tab.evaluate("document.title") == "Idle"
