import asyncio

import pytest
from aiohttp import web

# The answer comes when the test lets it: a hidden tab's timers cannot be relied on.
SHOP = """<h1>Shop</h1><p id=out></p><input id=field><select><option>S<option>L</select>
<button id=now onclick="out.append('Added;')">Add</button>
<button id=later onclick="fetch('{gate}').then(() => out.innerHTML = '<b>Paid</b>')">Pay</button>
<button id=leave onclick="fetch('{gate}').then(() => location = '{next}')">Leave</button>
<a href="{next}">Next</a>"""


@pytest.fixture
async def gate(site):
    """A URL that answers once `open` is set."""

    class Gate:
        asked, open = asyncio.Event(), asyncio.Event()

    async def handler(request):
        Gate.asked.set()
        await Gate.open.wait()
        return web.Response()

    Gate.url = site.route(handler)
    yield Gate
    Gate.open.set()


@pytest.fixture
async def shop(arc, gate):
    following = arc.site.page("<h1>Receipt</h1><a id=print href=#print>Print</a>")
    return await arc.open(SHOP.format(gate=gate.url, next=following))


async def through(gate, call):
    """The reply of a call that cannot end before the gate is opened."""
    running = asyncio.create_task(call)
    await gate.asked.wait()
    assert not running.done()
    gate.open.set()
    return await running


async def test_signing_in_takes_two_calls(arc):
    async def greet(request):
        form = await request.post()
        return web.Response(text=f"<h1>Hello, {form['user']}</h1>", content_type="text/html")

    tab = await arc.open(
        f"""<form method=post action="{arc.site.route(greet)}"><label>User <input name=user></label>
        <label>Password <input name=secret type=password></label><button>Sign in</button></form>""",
        observe="interactive",
    )
    fields = [
        {"selector": tab.opened.after.ref("textbox", name), "value": value}
        for name, value in (("User", "ada"), ("Password", "hunter2"))
    ]
    reply = await tab.call("fill_form", fields=fields, submit=True, observe="page")

    assert reply["after"] == {"region": "page", "markdown": "# Hello, ada"}
    assert reply["navigated"] and "hunter2" not in reply.raw


async def test_an_action_returns_with_what_it_brought(shop, gate):
    paying = shop.call("click", selector="#later", wait_for="text=Paid", observe="diff")

    paid = await through(gate, paying)
    again = await shop.call("click", selector="#now", wait_for="text=Paid")
    never = await shop.call("click", selector="#now", wait_for="#no", timeout_ms=0, observe="page")

    assert (paid.after["met"], paid.after["heldBefore"]) == (True, False)
    assert '- text "Paid"' in paid.after["snapshot"] and "Shop" not in paid.after["snapshot"]
    assert (again.after["met"], again.after["heldBefore"]) == (True, True)
    assert "settledMs" not in paid
    assert (never.after["met"], never.after["code"]) == (False, "timed_out")
    assert "PaidAdded;Added;" in never.after["markdown"]


async def test_a_wait_goes_on_across_a_navigation_and_the_old_page_does_not_end_it(shop, gate):
    left = await through(gate, shop.call("click", selector="#leave", wait_for="#print"))
    back = await shop.call("go_back", wait_for="h1", observe="page")
    followed = await shop.call("click", selector="text=Next", wait_for="h1", observe="diff")
    reloaded = await shop.call("reload_tab", observe="interactive")

    assert left.after["met"] and left["navigated"]
    assert back.after["heldBefore"] and back.after["markdown"].startswith("# Shop")
    assert followed.after["diff"] == "baseline" and "Receipt" in followed.after["snapshot"]
    await shop.click(reloaded.after.ref("link", "Print"))


@pytest.mark.needs_devtools
async def test_a_batch_and_a_trusted_tool_are_observed_too(shop):
    steps = [{"tool": "click", "args": {"selector": "#now", "settle_ms": 0}}] * 2

    batch = await shop.call("batch", steps=steps, wait_for="text=Added", observe="diff")
    trusted = await shop.call("trusted_click", selector="text=Next", wait_for="#print")

    assert not batch.after["heldBefore"] and '"Added;Added;"' in batch.after["snapshot"]
    assert trusted.after["met"]


async def test_a_wait_that_can_never_end_is_refused_before_anything_acts(arc, shop):
    steps = [{"tool": "click", "args": {"selector": "#now"}}]
    tabs = len((await arc.call("list_tabs"))["tabs"])

    refusals = [
        await shop.fails("click", selector="#now", wait_for="p:no-such-state"),
        await shop.fails("batch", steps=steps, wait_for="p:no-such-state"),
        await shop.fails("reload_tab", wait_for="role=button[name"),
        await arc.fails("open_url", url=arc.site.page("<p>"), wait_for="p >"),
    ]
    stale = await shop.fails("click", selector="#now", wait_for="ref=e999")

    assert {refusal["code"] for refusal in refusals} == {"invalid_selector"}
    assert stale["code"] == "stale_ref" and "Added" not in await shop.text()
    assert len((await arc.call("list_tabs"))["tabs"]) == tabs


async def test_wait_for_ends_on_the_first_condition_to_hold(shop, gate):
    assert (await shop.call("wait_for", selector="#no", absent="#gone"))["met"] == "absent"
    late = await shop.fails("wait_for", text="Shop", scope="#out", absent="h1", timeout_ms=0)
    assert late["timedOut"]

    await shop.click("#leave")
    left = await through(gate, shop.call("wait_for", text="receipt", selector="#no"))

    assert (left["met"], left["context"]) == ("text", "Receipt Print")
    assert (await shop.call("wait_for", url_contains="/made/"))["met"] == "url_contains"
    assert (await shop.call("wait_for", selector="#print"))["element"]["text"] == "Print"
