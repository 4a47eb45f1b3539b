"""What came of an action is in its reply, on every back end."""

import pytest
from aiohttp import web


def answering(site, status, **response):
    async def handler(request):
        return web.Response(status=status, **response)

    return site.route(handler)


async def test_a_page_that_comes_with_a_failing_status_says_so(arc):
    gone = answering(
        arc.site, 410, text="<p role=alert>The offer has ended</p>", content_type="text/html"
    )
    tab = await arc.open(f"<a href='{gone}'>Offer</a>")

    clicked = await tab.call("click", selector="a")
    reloaded = await tab.call("reload_tab")

    assert "httpStatus" not in tab.opened
    assert (clicked["httpStatus"], clicked["announced"]) == (410, ["The offer has ended"])
    assert reloaded["httpStatus"] == 410


async def test_what_a_page_announces_is_reported_once(arc):
    tab = await arc.open("""<p role=status>Signed in</p><div aria-live=polite id=live></div>
        <button onclick="live.textContent = 'Draft saved'">Save</button><input>""")

    saved = await tab.call("click", selector="button")
    filled = await tab.call("fill", selector="input", value="a")

    assert saved["announced"] == ["Draft saved"]
    assert "announced" not in filled


@pytest.mark.needs_devtools
async def test_a_tab_that_the_agents_tab_opens_is_the_agents(arc):
    child = arc.site.page("<title>Receipt</title>")
    tab = await arc.open(f"<a href='{child}' target=_blank rel=opener>Receipt</a>")

    [opened] = (await tab.call("click", selector="a", input="trusted"))["newTabs"]
    arc.opened.append(opened["id"])

    assert (opened["url"], opened["mine"]) == (child, True)
    assert opened["id"] in {each["id"] for each in (await arc.call("arc_status"))["ownTabs"]}


@pytest.mark.needs_devtools
async def test_an_answer_with_no_content_and_a_demand_to_sign_in_are_named(arc):
    empty = answering(arc.site, 204)
    locked = answering(arc.site, 401, headers={"WWW-Authenticate": 'Basic realm="staff"'})
    tab = await arc.open(f"<a href='{empty}'>Mark as read</a>")

    clicked = await tab.call("click", selector="a")
    stayed = await tab.fails("open_url", url=empty, new_tab=False)
    refused = await tab.fails("open_url", url=locked, new_tab=False)

    assert "204" in clicked["settleNote"] and "navigated" not in clicked
    assert "204" in stayed["error"]
    assert "HTTP authentication" in refused["error"]


@pytest.mark.without_devtools
async def test_a_click_whose_work_cannot_be_seen_says_so(arc):
    tab = await arc.open("<button onclick=\"fetch('/hang')\">Send</button>")

    reply = await tab.call("click", selector="button")

    assert "cannot be seen without DevTools" in reply["warning"]


@pytest.mark.without_devtools
async def test_a_click_that_opens_a_dialog_is_soon_given_up_on(arc):
    tab = await arc.open("<button onclick=\"confirm('Delete it?')\">Delete</button>")

    reply = await tab.fails("click", selector="button")

    assert "in 4 s: a dialog may be open" in reply["error"]


async def test_a_dialog_or_a_list_that_opens_is_reported_once(arc):
    tab = await arc.open("""<ul role=menu><li role=menuitem>Always here</ul>
        <input role=combobox oninput="fruit.hidden = false">
        <ul role=listbox id=fruit aria-label=Fruit hidden><li role=option>Pear</ul>
        <button onclick="ask.showModal()">Save</button><dialog id=ask><p>Rename it?</dialog>""")

    filled = await tab.call("fill", selector="input", value="P")
    clicked = await tab.call("click", selector="button")

    assert filled["opened"] == ['listbox "Fruit"']
    assert clicked["opened"] == ['dialog "Rename it?"']


async def test_a_dialog_that_only_its_style_shows_is_reported(arc):
    tab = await arc.open("""<button onclick="ask.style.display = 'flex'">Save</button>
        <dialog id=ask aria-label=Rename><input></dialog>""")

    assert (await tab.call("click", selector="button"))["opened"] == ['dialog "Rename"']


async def test_fields_that_a_script_or_the_site_refuses_are_named(arc):
    again = "<label>Town <input aria-invalid=true></label><input aria-invalid=true hidden>"
    refused = answering(arc.site, 200, text=again, content_type="text/html")
    tab = await arc.open(f"""<form action="{refused}"><input aria-label=Code id=code
        oninput="this.setAttribute('aria-invalid', true)"><button>Send</button></form>""")

    filled = await tab.call("fill", selector="#code", value="x")
    sent = await tab.call("click", selector="button")

    assert filled["invalidFields"] == ['textbox "Code"']
    assert sent["invalidFields"] == ['textbox "Town"']
