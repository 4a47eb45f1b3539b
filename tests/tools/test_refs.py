"""A ref names its tab and its item, and a refusal says how to go on."""

import asyncio
import re

import pytest

PANE = """<h2 id=subject>Zahlung 1001</h2><label>Grund <input id=reason></label>
<button onclick="document.title = subject.textContent">Erstatten</button>
<a href=# id=turn onclick="subject.textContent = 'Zahlung 1002'">→</a>"""
AGES = """<ul><li>山田 <i>2分前</i> <button onclick="document.title = '山田'">開く</button>
<li>佐藤 <i>5分前</i> <button>開く</button></ul>"""


def button(name):
    return f"<input aria-label=Note><button onclick='document.title = `{name}`'>{name}</button>"


@pytest.fixture
async def two_tabs(arc):
    """The inbox's button and field, the inbox, and the account page, which is the current tab."""
    inbox = await arc.open(button("Archive"))
    shown = await inbox.snapshot()
    account = await arc.open(button("Delete account"))
    await account.snapshot()
    return shown.ref("button", "Archive"), shown.ref("textbox", "Note"), inbox, account


async def test_a_ref_with_no_tab_id_acts_in_its_own_tab(arc, two_tabs):
    archive, note, inbox, account = two_tabs

    await arc.fails("select_option", selector=archive, option="Oak")
    assert (await arc.call("read_page"))["tab"]["id"] == account.id
    await arc.call("fill_form", fields=[{"selector": note, "value": "kept"}])
    await arc.call("batch", steps=[{"tool": "click", "args": {"selector": archive}}])
    read = await arc.call("read_page", scope=archive)
    next_call = await arc.call("read_page")

    state = "[document.title, A.one('input').value]"
    assert await inbox.evaluate(state) == ["Archive", "kept"]
    assert await account.evaluate(state) == ["", ""]
    assert read["tab"]["id"] == next_call["tab"]["id"] == inbox.id


async def test_a_ref_with_another_tabs_id_is_refused_in_any_argument(two_tabs):
    archive, note, inbox, account = two_tabs
    fields = [{"selector": "input", "value": "x"}, {"selector": note, "value": "x"}]

    for tool, arguments in [
        ("click", {"selector": archive}),
        ("click", {"selector": "button", "wait_for": archive}),
        ("fill_form", {"fields": fields}),
        ("drag", {"from_selector": "button", "to_selector": archive}),
        ("snapshot", {"exclude": archive}),
        ("wait_for_selector", {"selector": archive, "state": "absent"}),
    ]:
        reply = await account.fails(tool, **arguments)
        assert reply["code"] == "stale_ref" and inbox.id in reply["error"], tool

    for tab in (inbox, account):
        assert await tab.evaluate("[document.title, A.one('input').value]") == ["", ""]


async def test_tabs_that_are_read_at_once_share_no_ref(arc):
    tabs = [await arc.open(button("Go")) for _ in range(3)]

    replies = await asyncio.gather(*(tab.snapshot() for tab in tabs))

    refs = re.findall(r"\[ref=(e\d+)\]", "".join(reply["snapshot"] for reply in replies))
    assert len(set(refs)) == len(refs) == 6


async def test_a_refusal_quotes_the_change_and_gives_a_ref_to_go_on_with(arc):
    tab = await arc.open(PANE)
    shown = await tab.snapshot()
    await tab.click("#turn")

    refusal = await tab.fails("click", selector=shown.ref("button", "Erstatten"))
    form = await tab.fails(
        "fill_form", fields=[{"selector": shown.ref("textbox", "Grund"), "value": "x"}]
    )

    assert '"Zahlung 1001" and now shows "Zahlung 1002"' in refusal["error"]
    assert await tab.evaluate("[document.title, A.one('input').value]") == ["", ""]
    await tab.fill(form["fields"][0]["newRef"], "doppelt")
    assert "refChanges" not in await tab.click(refusal["newRef"])
    assert await tab.evaluate("document.title") == "Zahlung 1002"


async def test_a_change_that_a_ref_is_held_through_is_quoted(arc):
    tab = await arc.open(AGES)
    ref = (await tab.snapshot()).ref("button", "開く")
    await tab.evaluate("A.all('i').forEach((age) => (age.textContent = 1 + age.textContent))")

    reply = await tab.click(ref)

    assert reply["refChanges"] == [{"ref": ref[4:], "was": "山田 2分前", "now": "山田 12分前"}]
    assert await tab.evaluate("document.title") == "山田"


@pytest.mark.needs_devtools
async def test_a_ref_holds_through_its_own_doing_and_its_neighbour_does_not(arc):
    tab = await arc.open(
        "<h2>Seite 1</h2><button onclick='setTimeout(() => this.previousSibling.append(0))'>"
        "Weiter</button><button>Löschen</button>"
    )
    shown = await tab.snapshot()
    onward = shown.ref("button", "Weiter")

    for tool, page in [("click", "Seite 1 0"), ("trusted_click", "Seite 1 0 0")]:
        reply = await tab.call(tool, selector=onward, wait_for=f"text={page.replace(' 0', '0')}")
        assert reply["refChanges"][0]["now"].startswith(page)
        assert reply["refChanges"][0]["byThisAction"]

    assert (await tab.fails("click", selector=shown.ref("button", "Löschen")))["newRef"]


async def test_typing_excuses_only_the_value_typed(arc):
    tab = await arc.open(
        "<div role=dialog><input aria-label=Name value=Alpha><input aria-label=Town value=Oslo>"
        "<input type=password value=hunter2><select><option>S<option>M</select><button>Save"
    )
    save = (await tab.snapshot()).ref("button", "Save")
    await tab.fill("label=Town", "Bergen")
    await tab.call("select_option", selector="select", option="M")
    await tab.click(save)

    await tab.evaluate("A.one('label=Name').value = 'Beta'; A.one('[type=password]').value = 'pw9'")
    refusal = await tab.fails("click", selector=save)

    assert "Alpha" in refusal["error"] and "Beta" in refusal["error"]
    assert "hunter2" not in refusal.raw and "pw9" not in refusal.raw


async def test_a_scope_and_a_wait_still_mean_their_element_when_its_pane_turns(arc):
    tab = await arc.open(f"{PANE}<form aria-label=More>Notiz</form>")
    shown = await tab.snapshot()
    await tab.click("#turn")

    read = await tab.call("get_page_content", selector=shown.ref("form", "More"))
    gone = {"selector": shown.ref("button", "Erstatten"), "state": "absent", "timeout_ms": 0}

    assert read["text"] == "Notiz"
    assert not (await tab.attempt("wait_for_selector", **gone)).ok


@pytest.mark.needs_devtools
async def test_a_pane_in_a_frame_of_another_origin_is_held_to_the_same_rule(arc):
    tab = await arc.open(f"<iframe src='{arc.site.page(PANE, host='localhost')}'></iframe>")
    shown = await tab.snapshot()

    turned = await tab.click(shown.ref("link", "→"))
    refusal = await tab.fails("click", selector=shown.ref("button", "Erstatten"))

    assert turned["refChanges"][0]["now"] == "Zahlung 1002"
    assert (await tab.click(refusal["newRef"]))["clicked"]["text"] == "Erstatten"


async def test_a_selector_may_be_spelt_as_other_tools_spell_it(arc):
    tab = await arc.open(button("Go"))
    ref = (await tab.snapshot()).ref("button", "Go").removeprefix("ref=")

    for selector in (ref, f"@{ref}", f"[ref={ref}]", 'text="Go"'):
        assert (await tab.click(selector))["clicked"]["text"] == "Go"
        assert await tab.evaluate(f"A.one({selector!r}).localName") == "button"
        waited = await tab.attempt("wait_for", absent=selector, timeout_ms=0)
        assert not waited.ok, selector
