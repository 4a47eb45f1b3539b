import asyncio

from aiohttp import web

from tests.support.agent import agent_in_process

SPIN = "<style>@keyframes a { to { transform: rotate(360deg) } } i { padding: 9px }</style>"
SIGNS = {
    "<div aria-busy=true></div>": "aria-busy",
    "<progress></progress>": "a progress bar",
    "<div role=progressbar>...</div>": "a progress bar",
    "<i class='btn spinner-border'></i>": "a spinner",
    "<i style='display: block; animation: a 1s infinite'></i>": "a spinner",
    "<p>Loading…</p>": "a line that says so",
    "<p>Loading a cart takes two people.</p>": None,
    "<progress value=0.4></progress><i class=spinner hidden></i><i class=uploader></i>": None,
}


async def test_a_wait_for_stillness_knows_the_signs_of_work(arc):
    tab = await arc.open(f"{SPIN}<main></main><aside aria-busy=true>Chat</aside>")

    for markup, sign in SIGNS.items():
        await tab.evaluate(f"document.querySelector('main').innerHTML = `{markup}`")
        late = await tab.fails("wait_for", still_ms=0, scope="main", timeout_ms=0)
        assert (late.get("busy"), late["pending"]) == (sign, "busy" if sign else "no_change")


async def test_a_wait_for_stillness_ends_when_the_work_does(arc):
    tab = await arc.open("<p aria-busy=true>Searching</p>")
    finished = []

    async def finish(done, total, message):
        finished.append(await tab.evaluate("document.body.innerHTML = 'Three pears'"))

    arguments = {"tab_id": tab.id, "still_ms": 50, "timeout_ms": 30000}
    result = await arc.client.call_tool("wait_for", arguments, progress_callback=finish)

    assert finished and '"met":"still_ms"' in result.content[0].text


async def test_a_page_is_observed_once_it_has_drawn_and_need_not_have_loaded(
    arc, chromium, monkeypatch
):
    async def slowly(request):
        await asyncio.sleep(0.1)
        return web.Response(text="Drawn")

    shell = f"""<body><script>
    fetch("{arc.site.route(slowly)}").then((r) => r.text()).then((t) => document.body.append(t))
    </script>"""

    monkeypatch.setattr("arc_server.page.observing._DRAWS_MS", 30000)
    async with agent_in_process(chromium.environ(), arc.site) as patient:
        drawn = await patient.open(shell, observe="page", timeout_ms=30000)
        await patient.close_opened()
    early = await arc.open("<h1>Early</h1><img src=/hang>", wait_for="h1", timeout_ms=30000)

    assert drawn.opened.after["markdown"] == "Drawn"
    assert early.opened.after["met"] and not early.opened["loaded"] and "note" not in early.opened


async def test_a_failed_observation_does_not_hide_the_action(arc):
    tab = await arc.open("<button onclick='alert(1)'>Warn</button>")

    reply = await tab.call("trusted_click", selector="button", observe="page", settle_ms=0)

    assert reply["clicked"]["text"] == "Warn" and reply["dialog"]
    assert reply.after["code"] and reply.after["error"].startswith("The action ran")
    await tab.call("handle_dialog", action="accept")


async def test_an_action_in_a_frame_of_another_origin_is_waited_for_there(arc):
    inner = arc.site.page("<button onclick='this.after(`Paid`)'>Pay</button>", host="localhost")
    tab = await arc.open(f"<iframe src='{inner}'></iframe>", observe="interactive")
    pay = tab.opened.after.ref("button", "Pay")

    reply = await tab.call("click", selector=pay, wait_for="text=Paid", observe="diff")

    assert reply.after["met"] and '"Paid"' in reply.after["snapshot"]


async def test_a_wait_that_means_nothing_is_refused(arc):
    tab = await arc.open("<p>Here")

    for arguments in [
        {},
        {"text": " "},
        {"selector": "p", "scope": "p"},
        {"still_ms": 500, "timeout_ms": 100},
    ]:
        assert (await tab.fails("wait_for", **arguments))["code"] == "invalid_arguments"
    assert (await tab.fails("wait_for", selector="p", absent="p >"))["code"] == "invalid_selector"


async def test_a_batch_is_observed_in_the_tab_that_it_opened(arc):
    await arc.open("<h1>Earlier</h1>")
    steps = [{"tool": "open_url", "args": {"url": arc.site.page("<h1>Later</h1>")}}]

    reply = await arc.call("batch", steps=steps, wait_for="h1", observe="diff")

    arc.opened.append(reply["tab"]["id"])
    assert not reply.after["heldBefore"] and "Later" in reply.after["snapshot"]


async def test_a_look_that_meets_a_navigation_does_not_wait_for_its_server(arc):
    for _ in range(3):
        tab = await arc.open("<h1>Home</h1><a href=/hang>Leave</a>")

        reply = await tab.call("click", selector="a", wait_for="h1", timeout_ms=50)

        assert (reply.after["met"], reply.after["code"]) == (False, "timed_out")
