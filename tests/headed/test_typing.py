"""The person types in their own tab, without a pause, while an agent works."""

import asyncio

import pytest
from aiohttp import web

from tests.support.agent import Tab, eventually

MOST_LOST_TO_A_POPUP = 3
TRUSTED = "<script>onclick = (event) => (document.title = `Trusted: ${event.isTrusted}`)</script>"


async def opened(arc, title):
    async def listed():
        return (await arc.call("list_tabs", query=title))["tabs"]

    (row,) = await eventually(listed)
    return Tab(arc, {"tab": row})


async def test_the_harness_sees_keys_that_go_astray(arc, person):
    tab = await arc.open(f"<title>Agent</title>{person.listener}<input autofocus>")

    async with person.typing() as typed:
        await person.desktop.run("xdotool", "search", "--name", "^Agent", "windowactivate")
        await person.desktop.in_front("Agent")
        await person.desktop.run("xdotool", "key", "ctrl+9")
        await tab.call("wait_for_selector", selector="input:focus")

    assert typed.lost and typed.strays


@pytest.mark.parametrize("click", ["click", "trusted_click"])
async def test_a_sign_in_with_a_popup(arc, person, site, click):
    provider = site.page(
        f"""<title>Provider</title>{person.listener}<input autofocus>
        <button onclick="opener.postMessage([previousElementSibling.value, event.isTrusted], '*');
          window.close()">Allow</button>""",
        host="localhost",
    )
    tab = await arc.open(
        f"""{person.listener}<script>onmessage = ({{ data }}) => who.append(data)</script>
        <button onclick="window.open('{provider}', 'sso', 'width=400,height=500').focus()">
        Sign in</button><p id=who>"""
    )

    async with person.typing() as opening:
        reply = await tab.call(click, selector="button")
        popup = await opened(arc, "Provider")
    async with person.typing() as working:
        await popup.call(click, selector="input")
        await popup.fill("input", "Ada")
        await popup.call(click, selector="button")
        await tab.call("wait_for_text", texts=["Ada,true"])

    print(f"Opening the popup lost {opening.lost} of {len(opening.sent)} keys.")
    assert reply["focusRestored"]
    assert opening.lost <= MOST_LOST_TO_A_POPUP
    assert (working.lost, opening.strays, working.strays) == (0, [], [])


@pytest.mark.parametrize("redirects", [False, True])
async def test_a_link_to_a_new_tab(arc, person, site, redirects):
    target = site.page(f"<title>Target</title>{person.listener}<input autofocus>")

    async def onward(request):
        raise web.HTTPFound(target)

    href = site.route(onward) if redirects else target
    tab = await arc.open(f"{person.listener}<a href='{href}' target=_blank><b>Open</b></a>")

    async with person.typing() as typed:
        (new,) = (await tab.call("click", selector="a"))["newTabs"]
        await (await opened(arc, "Target")).fill("input", "Ada")

    assert new["mine"]
    print(f"The link lost {typed.lost} of {len(typed.sent)} keys.")
    assert (typed.lost, typed.strays) == (0, [])


@pytest.mark.parametrize("minimized", [False, True])
async def test_a_tab_that_the_person_once_looked_at(arc, person, minimized):
    tab = await arc.open(f"<title>Shown</title>{person.listener}{TRUSTED}<input autofocus>")
    await tab.call("switch_to_tab", activate=True)
    await person.desktop.in_front("Shown")
    if minimized:
        await person.desktop.run("xdotool", "getactivewindow", "windowminimize", "--sync")
    await person.sit_down()

    async with person.typing() as typed:
        reply = await tab.click("input")
        await tab.call("trusted_click", selector="input")

    assert reply["tab"]["title"] == "Trusted: true"
    assert (typed.lost, typed.strays) == (0, [])


async def test_a_tab_that_the_person_is_watching_stays_in_view(arc, person):
    tab = await arc.open(f"<title>Shown</title>{TRUSTED}<button>Go</button>")
    await tab.call("switch_to_tab", activate=True)
    await person.desktop.in_front("Shown")

    await tab.click("button")

    await person.desktop.in_front("Trusted: true")


async def test_what_the_person_would_see_waits_for_a_pause(arc, person):
    tab = await arc.open("<title>Shown</title>")

    async with person.typing() as typed:
        refused = await tab.fails("switch_to_tab", activate=True)
    await tab.call("switch_to_tab", activate=True)

    assert (refused["code"], typed.lost) == ("user_active", 0)
    await person.desktop.in_front("Shown")


async def test_actions_in_the_persons_own_tab_leave_their_caret(arc, person):
    await person.sit_down(
        """<input id=name><input type=checkbox id=agree><select><option>Red<option>Blue</select>
        <button onclick="this.append(' pressed')">Go</button><p>Some words"""
    )
    actions = [
        ("click", {"selector": "button"}),
        ("click", {"selector": "#agree"}),
        ("fill", {"selector": "#name", "value": "Ada"}),
        ("fill_form", {"fields": [{"selector": "#name", "value": "Grace"}]}),
        ("type", {"selector": "#name", "text": " Hopper"}),
        ("press_key", {"selector": "#name", "key": "Backspace"}),
        ("select_option", {"selector": "select", "option": "Blue"}),
        ("hover", {"selector": "button"}),
    ]

    async with person.typing() as typed:
        for tool, arguments in actions:
            await arc.call(tool, tab_id="user", **arguments)
            assert await person.evaluate("document.activeElement.id") == "notes", tool

    assert typed.arrived == typed.sent
    assert "Go pressed" in await person.evaluate("document.body.innerText")
    assert await person.evaluate("document.all.name.value") == "Grace Hoppe"


async def test_a_hand_over(arc, person):
    tab = await arc.open(f"<title>Puzzle</title>{person.listener}{TRUSTED}<input autofocus>")
    errand = {"reason": "Solve the puzzle, please."}

    async with person.typing() as before:
        held_back = await tab.call("hand_over", **errand, timeout_ms=2000)
    handing_over = asyncio.create_task(tab.call("hand_over", **errand))
    await person.desktop.in_front("Puzzle")
    await person.press_done(handing_over)
    await person.desktop.in_front("Notes")
    async with person.typing() as after:
        reply = await tab.click("input")

    assert (held_back["status"], handing_over.result()["status"]) == ("waiting", "done")
    assert reply["tab"]["title"] == "Trusted: true"
    assert (before.lost, after.lost, before.strays + after.strays) == (0, 0, [])
