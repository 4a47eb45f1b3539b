"""No reply holds a secret, whichever tool gives it and whatever the page has done."""

import pytest
from aiohttp import web

from tests.support.agent import eventually

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.hush"
REVEALED = """<form><label>Eins <input id=a type=password value=hush-a></label></form>
<p id=host><template shadowrootmode=open><input type=password value=hush-b></template></p>
<input type=password value=hush-c hidden><input value=hush-c><label>Ort <input value=Bonn></label>
<script>a.type = host.shadowRoot.firstChild.type = "text"</script>"""
# These leave no trace that a later look could find.
REVEALED_UNSEEN = """<input id=a type=password spellcheck=false value=hush-a>
<p id=holder><input type=password value=hush-b></p>
<p id=host><template shadowrootmode=open
  ><input type=password spellcheck=false value=hush-c></template></p>
<label>Ort <input value=Bonn></label><script>function reveal() {
  a.type = host.shadowRoot.firstChild.type = "text";
  holder.innerHTML = `<input value=${holder.firstChild.value}>`;
}</script>"""


async def readings(tab):
    return [
        await tab.snapshot(),
        await tab.call("find", query="textbox"),
        await tab.call("read_page"),
        await tab.call("get_page_content"),
        await tab.call("get_html"),
        await tab.call("get_links"),
        await tab.call("get_page_info"),
        await tab.call("query_elements", selector="input, a", verbose=True),
        await tab.call("extract", selector="body"),
        await tab.call("get_current_tab"),
        await tab.agent.call("list_tabs"),
        await tab.agent.call("arc_status"),
    ]


def leaks(*replies):
    return [reply.raw for reply in replies if "hush" in reply.raw]


async def test_a_password_that_was_revealed_before_we_looked_is_in_no_reply(arc, site):
    tab = await arc.open(f"{REVEALED}<iframe src='{site.page(REVEALED)}'></iframe>")

    replies = await readings(tab)
    clicked = await tab.click("#a", observe="page")
    typed = await tab.call("type", selector="#a", text="x", observe="diff")

    assert leaks(*replies, clicked, typed) == []
    assert replies[0]["snapshot"].count('value="Bonn"') == 2
    assert replies[0]["snapshot"].count("filled") == 6
    assert await tab.evaluate("A.one('#a').type") == "text"


@pytest.mark.needs_devtools
async def test_passwords_are_watched_from_the_start_of_a_document_and_of_its_frames(arc, site):
    at_once = f"{REVEALED_UNSEEN}<script>reveal()</script>"
    far = f"""{REVEALED_UNSEEN}<script>
        onmessage = () => (reveal(), parent.postMessage("Shown", "*"))</script>"""
    page = site.page(
        f"""{at_once}<iframe src='{site.page(at_once)}'></iframe>
        <iframe src='{site.page(far, host="localhost")}'></iframe>
        <iframe src='{site.page(REVEALED, host="localhost")}'></iframe>
        <button onclick="frames[1].postMessage(1, '*')">Show</button>
        <script>onmessage = ({{data}}) => document.body.append(data)</script>"""
    )
    # On Arc a tab has a driver from its first action.
    tab = await arc.open(f"<a href='{page}'>On</a>")
    await tab.click("a", wait_for="button")
    await tab.call("wait_for_load")
    await tab.click("button", wait_for="text=Shown")

    replies = await readings(tab)

    assert leaks(*replies) == []
    assert replies[0]["snapshot"].count('value="Bonn"') == 4


@pytest.mark.parametrize("way", ["straight", "redirected", "in a new tab", "by script"])
async def test_a_password_that_a_form_puts_in_the_address_is_hidden_under_any_name(arc, site, way):
    landing = site.page("<a href=#top>Top</a><a href=''>Again</a>")

    async def redirect(request):
        raise web.HTTPFound(f"{landing}?{request.query_string}")

    form = {
        "straight": f"action={landing}",
        "redirected": f"action={site.route(redirect)}",
        "in a new tab": f"action={landing} target=_blank",
        "by script": f"""method=post onsubmit="event.preventDefault();
            location = '{landing}?wer=ada&f7=' + encodeURIComponent(f7.value)" """,
    }[way]
    tab = await arc.open(
        f"<form {form}><input name=wer value=ada><input type=password name=f7><button>Los</button>"
    )
    await tab.fill("[name=f7]", "hush hush&1")

    # A popup blocker lets only a real click open a tab.
    real = way == "in a new tab" and arc.has_devtools
    sent = await tab.call("trusted_click" if real else "click", selector="button")

    async def arrived():
        tabs = (await arc.call("list_tabs", scope="all"))["tabs"]
        return next((row for row in tabs if row["url"].startswith(landing)), None)

    row = await eventually(arrived)
    if row["id"] != tab.id:
        arc.opened.append(row["id"])
        tab.id = row["id"]
    await tab.call("wait_for_load")
    late = await tab.fails("wait_for", url="elsewhere", timeout_ms=0)
    assert row["url"] == f"{landing}?wer=ada&f7=[redacted]"
    assert leaks(sent, late, *await readings(tab), await tab.call("reload_tab")) == []
    assert "hush" in await tab.evaluate("location.search")


async def test_the_code_and_the_token_of_a_sign_in_are_hidden(arc, site):
    url = site.page("<a href=#top>Top</a><a href=/item?code=SKU-1>Item</a>")
    tab = await arc.open(f"{url}?code=hush-1&state=7#access_token=hush-2")

    replies = await readings(tab)

    assert tab.opened["tab"]["url"] == f"{url}?code=[redacted]&state=7#access_token=[redacted]"
    assert leaks(tab.opened, *replies) == []
    assert "code=SKU-1" in replies[0]["snapshot"]


async def test_tokens_are_in_no_console_line(arc):
    lines = f"""console.log('Bearer hush-1'); console.warn({{id: '{JWT}'}});
        setTimeout(() => {{ document.body.append('Thrown'); throw Error('{JWT}') }})"""
    tab = await arc.open(f'<button onclick="{lines}">Log</button>')
    await tab.call("capture_start")
    if arc.has_devtools:
        await tab.call("console_messages")
    await tab.click("button", wait_for="text=Thrown")

    tools = ["capture_read", "console_messages"] if arc.has_devtools else ["capture_read"]
    replies = [await tab.call(tool) for tool in tools]

    assert leaks(*replies) == []
    assert [reply.raw.count("[redacted]") for reply in replies] == [3] * len(tools)
