import asyncio
import ssl
import subprocess

import pytest
from aiohttp import web
from websockets.asyncio.server import serve

from arc_server.browsers.chromium import pages
from tests.support.agent import agent_in_process, eventually
from tests.support.prerendering import open_prerendered


@pytest.fixture
def self_signed(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


async def test_a_discarded_tab_says_so_and_a_reload_wakes_it(arc, extension, site):
    async with extension.users_tab(site.page("<title>Old</title>")) as users:
        discarded = await extension.evaluate(f"chrome.tabs.discard({extension.number(users)})")
        tab_id = await extension.tab_id(discarded["id"])

        reply = await arc.fails("execute_javascript", tab_id=tab_id, code="1")
        assert reply["code"] == "tab_asleep" and "reload_tab" in reply["error"]

        assert (await arc.call("reload_tab", tab_id=tab_id))["loaded"]
        reply = await arc.call("execute_javascript", tab_id=tab_id, code="document.title")
        assert reply["result"] == "Old"
        await arc.call("close_tab", tab_id=tab_id)


async def test_a_discarded_tab_is_woken_over_the_port_too(extension, site, monkeypatch):
    url = site.page("<title>Old</title>")
    on_port = agent_in_process(extension.chromium.environ())
    async with on_port as agent, extension.users_tab(url) as old:
        await extension.evaluate(f"chrome.tabs.discard({extension.number(old)})")
        (row,) = (await agent.call("list_tabs", query=url))["tabs"]

        with monkeypatch.context() as hurried:
            hurried.setattr(pages, "_WAKING_SECONDS", 0.1)
            reply = await agent.fails("execute_javascript", tab_id=row["id"], code="1")
        assert "reload_tab" in reply["error"]

        assert (await agent.call("reload_tab", tab_id=row["id"]))["loaded"]
        await agent.call("close_tab", tab_id=row["id"])


async def test_a_password_managers_frame_is_named_and_a_reload_removes_it(arc):
    tab = await arc.open("<title>Sign in</title><input id=wants-menu>")

    await tab.attempt("execute_javascript", code="document.querySelector('input').click()")

    async def failure():
        reply = await tab.attempt("wait_for_load")
        return None if reply.ok else reply

    reply = await eventually(failure)
    assert reply["code"] == "foreign_frame" and "password manager" in reply["error"]
    await tab.call("reload_tab")
    assert await tab.evaluate("document.title") == "Sign in"


async def test_a_certificate_warning_is_named_and_the_tab_can_leave_it(arc, site, self_signed):
    server = await asyncio.start_server(lambda _, w: w.close(), "127.0.0.1", 0, ssl=self_signed)
    async with server:
        url = f"https://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        reply = await arc.fails("open_url", url=url)
    arc.opened.append(tab_id := reply["tab"]["id"])

    assert reply["code"] == "load_failed" and "certificate" in reply["error"]
    await arc.call("open_url", tab_id=tab_id, url=site.page("<p>Sound"), new_tab=False)
    assert "Sound" in (await arc.call("snapshot", tab_id=tab_id))["snapshot"]


async def test_a_tab_that_went_to_a_prerendered_page_can_be_used(arc, extension, site):
    url = await open_prerendered(extension.chromium, site, "<p>Early")
    (row,) = (await arc.call("list_tabs", query=url))["tabs"]
    arc.opened.append(row["id"])

    assert "Early" in (await arc.call("snapshot", tab_id=row["id"]))["snapshot"]


async def test_a_page_that_asks_to_stay_is_reported_and_can_be_answered(arc):
    tab = await arc.open("<script>onbeforeunload = (e) => e.preventDefault()</script><p>Draft")
    await tab.call("trusted_click", selector="p")

    assert (await tab.fails("close_tab"))["dialog"]["type"] == "beforeunload"
    await tab.call("handle_dialog", action="dismiss")
    await tab.call("trusted_click", selector="p")
    later = await arc.open("<p>Nothing to lose")
    tidied = await arc.fails("close_own_tabs")
    assert [(row["id"], row["code"]) for row in tidied["leftOpen"]] == [(tab.id, "dialog_open")]
    assert later.id in [row["id"] for row in tidied["tabs"]]
    await tab.call("handle_dialog", action="accept")

    async def gone():
        return tab.id not in (await arc.call("list_tabs")).raw

    assert await eventually(gone)


async def test_a_killed_worker_comes_back_and_the_action_is_not_sent_again(arc, extension, site):
    arrivals, release = asyncio.Queue(), asyncio.Event()

    async def order(request):
        arrivals.put_nowait(1)
        await release.wait()
        return web.Response()

    tab = await arc.open("<title>Shop</title>")
    code = f"const x = new XMLHttpRequest(); x.open('POST', '{site.route(order)}', false); x.send()"
    ordering = asyncio.create_task(tab.fails("execute_javascript", code=code))
    await arrivals.get()

    await extension.chromium.cdp.send("Target.closeTarget", {"targetId": await extension.worker()})

    assert "may have run" in (await ordering)["error"]
    release.set()

    async def title():
        return (await tab.attempt("execute_javascript", code="document.title")).get("result")

    assert await eventually(title, 60) == "Shop"
    assert arrivals.empty()


async def test_a_wrong_token_is_named_and_the_right_one_mends_it(arc, extension):
    await arc.call("list_tabs")
    await extension.choose(token="0" * 48)
    await extension.showing("wrong-token")

    reply = await arc.fails("list_tabs")
    assert reply["code"] == "extension_wrong_token" and "extension install" in reply["error"]

    await extension.choose(token=extension.token)
    await extension.showing("connected")
    await arc.call("list_tabs")


async def test_a_web_page_cannot_open_the_socket(arc, extension):
    tab = await arc.open("<p>Curious")
    (server,) = [s for s in await extension.showing("connected") if s["label"] == "writer"]

    code = f"""await new Promise((done) => {{
      const socket = new WebSocket("ws://127.0.0.1:{server["port"]}/");
      socket.onopen = socket.onerror = (event) => done(event.type);
    }})"""
    assert await tab.evaluate(code) == "error"


async def test_a_server_without_the_token_gets_neither_the_token_nor_an_answer(extension):
    heard = asyncio.Queue()

    async def pretend(peer):
        await peer.send(f'{{"nonce": "{"a" * 64}"}}')
        hello = await peer.recv()
        # The extension's own proof, sent back to it.
        await peer.send(hello)
        await peer.send('{"id": 1, "method": "Tabs.list"}')
        heard.put_nowait([hello, *[message async for message in peer]])

    def plain(peer, request):
        return None if "Upgrade" in request.headers else peer.respond(403, "")

    async with serve(pretend, "127.0.0.1", extension.ports[-1], process_request=plain):
        (hello,) = await asyncio.wait_for(heard.get(), 30)

    assert extension.token not in hello


async def test_closing_a_tab_under_a_frames_dialog_leaves_the_browser_running(arc, site):
    inner = site.page("<script>onmessage = () => confirm('Sure?')</script>")
    other, tab = await arc.open("<p>Other"), await arc.open(f"<iframe src='{inner}'></iframe>")
    await tab.attempt("execute_javascript", code="frames[0].postMessage(1, '*')")

    async def blocked():
        return "dialog" in await tab.attempt("execute_javascript", code="1")

    await eventually(blocked)
    await tab.call("close_tab")

    assert await other.text() == "Other"
