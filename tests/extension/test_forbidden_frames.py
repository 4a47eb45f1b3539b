"""A frame of a site that is not allowed gives nothing up, in whichever process it runs."""

import asyncio
import json
from html import escape

import pytest

from arc_server.browsers.cdp import methods
from arc_server.browsers.cdp.world import WORLD_NAME
from arc_server.browsers.errors import Refused
from tests.support.agent import eventually
from tests.support.framing import Framing, Origin
from tests.support.site import serve_site


@pytest.fixture(params=["subdomain", "port", "site"])
async def origins(request, extension, site):
    """The allowed origin, and one that differs from it in this way."""
    async with serve_site() as second:
        ours = Origin(site, "app.shop.test")
        theirs = {
            "subdomain": Origin(site, "admin.shop.test"),
            "port": Origin(second, ours.host),
            "site": Origin(site, "localhost"),
        }[request.param]
        await extension.choose(everywhere=False, sites=[ours.rule])
        yield ours, theirs


siblings_only = pytest.mark.parametrize("origins", ["subdomain"], indirect=True)


async def listen_to_everything(session, heard):
    """As a server that asks for all that it can get, in every frame and worker."""

    def attached(event):
        child = session.child(event["sessionId"])
        heard.append(("task", asyncio.ensure_future(listen_to_everything(child, heard))))

    for event in methods.EVENTS:
        session.on(event, lambda params, event=event: heard.append((event, params)))
    session.on("Target.attachedToTarget", attached)
    attach = {"autoAttach": True, "waitForDebuggerOnStart": False, "flatten": True}
    asked = [session.begin(f"{domain}.enable") for domain in ("Page", "Runtime", "Log", "Network")]
    asked += [session.begin("Target.setAutoAttach", attach), session.begin("Page.getFrameTree")]
    heard.append(("answers", await asyncio.gather(*asked, return_exceptions=True)))


def frames_of(tree):
    return [tree["frame"], *(f for child in tree.get("childFrames", ()) for f in frames_of(child))]


async def test_the_tools_show_the_pages_own_lines_and_requests_and_none_of_the_frames(arc, origins):
    framing = Framing(*origins)
    tab = await arc.open(framing.url)
    await framing.spoken()
    replayed = await tab.call("console_messages", clear=True)
    await tab.call("reload_tab")
    await framing.spoken()

    async def finished():
        reply = await tab.call("network_requests", include_headers=True, include_query=True)
        ended = {row["url"] for row in reply["entries"] if "pending" not in row}
        return ended >= {framing.url, framing.redirect} and reply

    requests, lines = await eventually(finished), await tab.call("console_messages")

    for reply in (replayed, lines, requests):
        assert "hush" not in reply.raw
        assert "own-page" in reply.raw and "own-srcdoc" in reply.raw
    assert any("404" in row["text"] for row in lines["entries"])
    rows = {row["url"]: row for row in requests["entries"]}
    assert rows[framing.redirect]["status"] == 302
    assert "host" in rows[framing.url]["requestHeaders"], "headers from the wire still arrive"


async def test_no_event_or_answer_tells_a_server_what_is_in_the_frame(arc, link, origins):
    framing, heard = Framing(*origins), []
    tab = await arc.open(origins[0].page("<p>Start"))
    session = await link.attach(tab.id)
    await listen_to_everything(session, heard)

    await session.send("Page.navigate", {"url": framing.url})
    await framing.spoken()

    heard.append(await session.send("Page.getFrameTree"))
    heard.append(await session.send("DOM.getDocument", {"depth": -1, "pierce": True}))
    assert "own-page" in str(heard)
    assert [each for each in heard if "hush" in str(each)] == []


@siblings_only
async def test_a_body_that_was_heard_of_is_refused_once_its_frame_is_ruled_out(
    arc, extension, link, origins
):
    framing, heard = Framing(*origins), []
    await extension.choose(everywhere=True)
    session = await link.attach((await arc.open(origins[0].page("<p>Start"))).id)
    await listen_to_everything(session, heard)
    await session.send("Page.navigate", {"url": framing.url})
    await framing.spoken()
    sent = [params for event, params in heard if event == "Network.requestWillBeSent"]
    (own,) = [each for each in sent if each["request"]["url"] == framing.url]
    theirs = [each for each in sent if "hush" in each["request"]["url"] or "admin" in str(each)]
    assert len(theirs) > 5

    await extension.choose(everywhere=False)

    for request in theirs:
        with pytest.raises(Refused, match="not among those allowed"):
            await session.send("Network.getResponseBody", {"requestId": request["requestId"]})
    body = await session.send("Network.getResponseBody", {"requestId": own["requestId"]})
    assert "own-page" in body["body"]


@siblings_only
async def test_no_command_reaches_into_the_frame_or_into_what_it_holds(arc, link, origins):
    framing = Framing(*origins)
    tab = await arc.open(framing.url)
    await framing.spoken()
    session = await link.attach(tab.id)
    theirs, own = (await session.send("Page.getFrameTree"))["frameTree"]["childFrames"]
    if "childFrames" in own:
        theirs, own = own, theirs

    def world(frame):
        return "Page.createIsolatedWorld", {"frameId": frame["id"], "worldName": WORLD_NAME}

    assert len(frames_of(theirs)) > 3
    for command in [
        *map(world, frames_of(theirs)),
        ("DOM.performSearch", {"query": "hush"}),
        ("Runtime.callFunctionOn", {"functionDeclaration": "() => 1", "objectId": "1.999.1"}),
    ]:
        with pytest.raises(Refused, match="not among those allowed"):
            await session.send(*command)
    assert await session.send(*world(own["frame"]))


@siblings_only
async def test_a_frame_that_blanks_itself_is_still_its_sites(arc, extension, origins):
    ours, theirs = origins
    writes = "document.body.innerHTML = '<button>hush</button>'; console.log('hush')"
    blanks = theirs.page("<script>location = 'about:blank'</script>")
    writer = theirs.page(
        f"""<script>onmessage = () => {{
          const first = parent[0];
          try {{
            if (first.location.href !== 'about:blank') throw new Error();
            first.eval({json.dumps(writes)});
            parent.postMessage('', '*');
          }} catch {{ postMessage(''); }}
        }}</script>"""
    )
    tab = await arc.open(ours.page(f"<iframe src={blanks}></iframe><iframe src={writer}></iframe>"))
    await tab.evaluate(
        "new Promise((done) => { onmessage = () => done(1); frames[1].postMessage('', '*'); })"
    )
    await extension.choose(idleSeconds=0)
    await extension.detached_from(tab.id)
    await extension.choose(idleSeconds=60)

    assert "hush" not in (await tab.snapshot()).raw
    assert "hush" not in (await tab.call("console_messages")).raw


@pytest.mark.parametrize("origins", ["subdomain", "site"], indirect=True)
@pytest.mark.parametrize("nested", [False, True])
async def test_its_dialog_is_known_to_block_the_tab_and_can_only_be_dismissed(arc, origins, nested):
    ours, theirs = origins
    asks = "<script>onmessage = () => top.postMessage(prompt('hush', 'hush'), '*')</script>"
    inner = theirs.page(f'<iframe srcdoc="{escape(asks)}"></iframe>' if nested else asks)
    tab = await arc.open(
        ours.page(
            f"""<script>onmessage = ({{ data }}) => document.title = `Got ${{data}}`</script>
            <iframe src="{inner}?hush"></iframe>"""
        )
    )
    frame = "frames[0][0]" if nested else "frames[0]"
    await tab.attempt("execute_javascript", code=f"{frame}.postMessage(1, '*')")

    async def blocked():
        reply = await tab.attempt("execute_javascript", code="1")
        return "dialog" in reply and reply

    replies = [await eventually(blocked), await tab.fails("handle_dialog", action="accept")]
    replies.append(await tab.call("handle_dialog", action="dismiss"))

    async def answered():
        return await tab.evaluate("document.title") == "Got null"

    assert replies[1]["code"] == "site_not_allowed"
    assert not any("hush" in reply.raw for reply in replies)
    assert await eventually(answered)


@siblings_only
async def test_the_pages_own_dialog_and_upload_work_beside_such_a_frame(arc, origins, tmp_path):
    ours, theirs = origins
    (letter := tmp_path / "letter.txt").write_text("Dear all")
    tab = await arc.open(ours.page(f"<input type=file><iframe src='{theirs.page('')}'></iframe>"))

    await tab.call("upload_file", selector="input", paths=[str(letter)])
    asked = await tab.fails("execute_javascript", code="document.title = confirm('Send?')")
    await tab.call("handle_dialog", action="accept")

    assert asked["dialog"]["message"] == "Send?"
    state = "[document.title, document.querySelector('input').files[0].name]"
    assert await tab.evaluate(state) == ["true", "letter.txt"]
