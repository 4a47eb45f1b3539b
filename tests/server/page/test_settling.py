"""An action is over when the work that it started is over, however the page is built."""

import asyncio
import json

import pytest
from aiohttp import web

from tests.support.backends import on_devtools

# Longer than a frame, and than any pause between two looks at the page.
LAG = 0.12

PRELUDE = """<button>Go</button><p id=out>Waiting</p><p id=clock></p><script>
const button = document.querySelector('button');
const show = (text) => (out.textContent = text);
const tick = () => (clock.textContent = performance.now());
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const load = () => fetch(urls.slow).then((response) => response.text());
const xhr = (url, then) => {
  const request = new XMLHttpRequest();
  request.onload = () => then(request.responseText);
  request.open('GET', url);
  request.send();
};
const socket = (url) => new WebSocket(url.replace('http', 'ws'));
"""


async def slow(request):
    await asyncio.sleep(LAG)
    return web.Response(text="Done", headers={"Cache-Control": "no-store"})


async def module(request):
    await asyncio.sleep(LAG)
    return web.Response(text="self.word = 'Done'", content_type="text/javascript")


async def in_parts(request):
    response = web.StreamResponse()
    await response.prepare(request)
    for part in (b"Do", b"ne"):
        await asyncio.sleep(LAG)
        await response.write(part)
    return response


async def events(request):
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    await asyncio.sleep(LAG)
    while request.transport and not request.transport.is_closing():
        await response.write(b"data: Done\n\n")
        await asyncio.sleep(0.03)
    return response


async def words(request):
    """An answer that takes longer to come than a single message is given."""
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for word in ["more"] * 40 + ["Done"]:
        await asyncio.sleep(0.03)
        await response.write(f"data: {word}\n\n".encode())
    return response


async def answering(request):
    await (socket := web.WebSocketResponse()).prepare(request)
    async for _ in socket:
        await asyncio.sleep(LAG)
        await socket.send_str("Done")
    return socket


async def broken(request):
    return web.Response(status=503)


@pytest.fixture(scope="module")
async def running_agent(site):
    async with on_devtools(site) as agent:
        yield agent


@pytest.fixture
async def arc(running_agent):
    yield running_agent
    await running_agent.close_opened()


@pytest.fixture(scope="module")
def page(site):
    handlers = (slow, module, in_parts, events, words, answering, broken)
    urls = json.dumps({handler.__name__: site.route(handler) for handler in handlers})
    return lambda script: f"{PRELUDE}const urls = {urls};\n{script}</script>"


WORK = {
    "fetch": "button.onclick = async () => show(await load())",
    "xhr": "button.onclick = () => xhr(urls.slow, show)",
    "a chain": "button.onclick = () => xhr(urls.slow, () => sleep(80).then(load).then(show))",
    "a debounce": """let timer; button.onclick = () => {
        clearTimeout(timer); timer = setTimeout(() => load().then(show), 350) }""",
    "a job that is polled": """button.onclick = () => { let left = 3;
        const poll = () => load().then((text) => (--left ? setTimeout(poll, 50) : show(text)));
        poll() }""",
    "a queue that a frame drains": """const queue = [];
        const drain = () => (queue.pop()?.(), requestAnimationFrame(drain)); drain();
        button.onclick = () => queue.push(() => load().then(show))""",
    "a scheduler": """const channel = new MessageChannel();
        channel.port1.onmessage = () => load().then(show);
        button.onclick = () => channel.port2.postMessage(0)""",
    "a router": """onhashchange = () => load().then(show);
        button.onclick = () => (location.hash = 'next')""",
    "a module": "button.onclick = () => import(urls.module).then(() => show(word))",
    "a streamed answer": """button.onclick = async () => { let text = '';
        for await (const part of (await fetch(urls.in_parts)).body.pipeThrough(
            new TextDecoderStream())) show((text += part)) }""",
    "a socket": """const line = socket(urls.answering); line.onmessage = (e) => show(e.data);
        line.onopen = () => (button.onclick = () => line.send('go'))""",
    "a new socket": """button.onclick = () => { const line = socket(urls.answering);
        line.onopen = () => line.send('go'); line.onmessage = (e) => show(e.data) }""",
    "a new event stream": """button.onclick = () => {
        new EventSource(urls.words).onmessage = (e) => show(e.data) }""",
    "a worker": """const code = 'onmessage = () => setTimeout(postMessage, 120, "Done")';
        const worker = new Worker(URL.createObjectURL(new Blob([code])));
        worker.onmessage = (e) => show(e.data); button.onclick = () => worker.postMessage(0)""",
    "a view transition": """button.onclick = () =>
        document.startViewTransition(async () => show(await load()))""",
}


@pytest.mark.parametrize("script", WORK.values(), ids=WORK)
async def test_a_click_returns_the_page_after_its_work(arc, page, script):
    tab = await arc.open(page(f"setInterval(tick, 40); {script}"))

    reply = await tab.call("click", selector="button", observe="page")

    assert "Done" in reply.after["markdown"]
    assert reply["settled"], reply


GOING_ON = {
    "a clock": "setInterval(tick, 30)",
    "a clock of timeouts": "(async () => { for (;;) await sleep(30).then(tick) })()",
    "an animation": "const draw = () => (tick(), requestAnimationFrame(draw)); draw()",
    "a poll": "const poll = () => load().then(tick).then(poll); poll()",
    "a poll by xhr": "const poll = () => xhr(urls.slow, () => (tick(), poll())); poll()",
    "a long poll": "fetch('/hang')",
    "an event stream": "new EventSource(urls.events).onmessage = () => load().then(tick)",
    "a stream": """fetch(urls.events).then(async ({ body }) => {
        for (const reader = body.getReader(); await reader.read(); ) tick() })""",
    "a socket": """const line = socket(urls.answering);
        line.onopen = line.onmessage = () => (tick(), line.send('more'))""",
    "a spinner that the click starts": """const spin = () => (tick(), requestAnimationFrame(spin));
        button.onmouseup = spin""",
    "a timer of the click's that is far off": "button.onmouseup = () => setTimeout(tick, 9000)",
}


@pytest.mark.parametrize("script", GOING_ON.values(), ids=GOING_ON)
async def test_what_goes_on_anyway_is_not_waited_for(arc, page, script):
    tab = await arc.open(page(f"button.onclick = () => show('Done'); {script}"))

    reply = await tab.call("click", selector="button")

    assert reply["settled"] and "pending" not in reply, reply


async def test_work_that_outlasts_the_cap_is_named_without_its_query(arc, page):
    tab = await arc.open(page("button.onclick = () => fetch('/hang?key=k3y', {method: 'POST'})"))

    reply = await tab.call("click", selector="button")

    assert (reply["settled"], reply["pending"]) == (False, [f"POST {arc.site.url('hang')}"])


async def test_a_quiet_period_that_is_given_is_all_that_is_waited_for(arc, page):
    tab = await arc.open(page("button.onclick = () => fetch('/hang')"))

    reply = await tab.call("click", selector="button", settle_ms=50)

    assert reply["settled"] and "pending" not in reply


async def test_a_failed_request_and_the_error_that_follows_are_reported(arc, page):
    script = """setInterval(() => { throw new Error('The clock is broken') }, 20);
        button.onclick = async () => (await fetch(urls.broken)).missing.total"""
    tab = await arc.open(page(script))

    reply = await tab.call("click", selector="button")

    [failed], [error] = reply["failedRequests"], reply["pageErrors"]
    assert reply["httpStatus"] == 503 and failed.startswith("503 GET http://127.0.0.1")
    assert error.startswith("TypeError") and "total" in error


async def test_a_dialog_that_follows_the_work_is_reported(arc, page):
    tab = await arc.open(page("button.onclick = () => load().then(() => confirm('Replace it?'))"))

    reply = await tab.call("click", selector="button")
    await tab.call("handle_dialog", action="dismiss")

    assert reply["dialog"]["message"] == "Replace it?"
    assert "nothing ran" not in reply["settleNote"]


TOASTS = {
    "by class": "<div class=Toastify__toast>Saved</div>",
    "by where it floats": "<div style='position: fixed; bottom: 0'>Saved</div>",
    "inside a new alert": "<section><p role=alert>Saved</p></section>",
}


@pytest.mark.parametrize("toast", TOASTS.values(), ids=TOASTS)
async def test_a_toast_is_reported_though_it_has_gone(arc, page, toast):
    script = f"""button.onclick = async () => {{ await load();
        clock.innerHTML = {json.dumps(toast)}; await sleep(50); clock.innerHTML = '' }}"""
    tab = await arc.open(page(script))

    reply = await tab.call("click", selector="button")

    assert reply["announced"] == ["Saved"]
    assert "Saved" not in await tab.text()


async def test_a_click_is_followed_through_redirects_to_the_data_of_the_last_page(arc, page):
    last = arc.site.page(page("load().then(show)"))
    onward = arc.site.page(f"<script>onload = () => location.replace('{last}')</script>")

    async def redirect(request):
        raise web.HTTPSeeOther(onward)

    first = arc.site.route(redirect)
    tab = await arc.open(page(f"button.onclick = () => load().then(() => (location = '{first}'))"))

    reply = await tab.call("click", selector="button")

    assert (reply["navigated"], reply["tab"]["url"]) == (True, last)
    assert "Done" in await tab.text()


async def test_a_popup_that_the_browser_blocks_is_named(arc):
    tab = await arc.open("<button onclick=\"window.open('/article.html')\">Sign in</button>")

    reply = await tab.call("click", selector="button", input="synthetic")

    assert reply["blockedPopups"] == [arc.site.url("article.html")]
    assert "newTabs" not in reply


async def test_nothing_is_absent_from_a_page_that_is_still_being_parsed(arc, site):
    go_on = asyncio.Event()

    async def halting(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html"})
        await response.prepare(request)
        await response.write(b"<!doctype html><h1>Order</h1>".ljust(2000))
        await go_on.wait()
        await response.write(b"<p>Declined</p>")
        return response

    tab = await arc.open(site.route(halting), wait_until_loaded=False)
    await tab.call("wait_for", text="Order")
    absent = {"state": "absent", "timeout_ms": 0}

    for_element = await tab.fails("wait_for_selector", selector="p", **absent)
    for_text = await tab.fails("wait_for_text", texts=["Declined"], **absent)
    go_on.set()

    assert "still loading" in for_element["error"] and "still loading" in for_text["error"]
    await tab.call("wait_for_text", texts=["Accepted"], state="absent")
