"""Each script is played twice: by our tools in a hidden tab, and by Chromium's trusted input in a
focused one. The events, in order, and the state that they leave must be the same."""

import asyncio
import json
from contextlib import AsyncExitStack

import pytest

from arc_core import keys
from tests.support.agent import Tab, eventually

pytestmark = pytest.mark.xdist_group("like_a_person")

TWO = "<input id=a> <input id=b>"
LOGIN = f"<form id=f>{TWO}<button id=no type=button>No</button><button id=go>Go</button></form>"
RADIOS = (
    "<input id=a><input id=r1 type=radio name=r><input id=r2 type=radio name=r disabled>"
    "<input id=r3 type=radio name=r><input id=b>"
)
SELECT = (
    "<input id=a><select id=s><option>Ash<optgroup disabled><option>Birch</optgroup>"
    "<option>Cedar<option>Oak</select>"
)
SHADOW = (
    "<div id=host><template shadowrootmode=open><input id=a><input id=b>"
    "<button id=inner><slot></slot></button></template><b id=slotted>Send</b></div><input id=c>"
)


def cancels(element, event):
    return f"$('{element}').addEventListener('{event}', e => e.preventDefault())"


# The markup, the page's own script, and the steps.
PLAYS = {
    "a click": ("<p id=p><button id=a><b id=b>Go</b></button></p>", "", "click a"),
    "the pointer moves on": (f"<p id=p>{TWO}</p><p id=q>Text</p>", "", "hover a, hover b, hover q"),
    "a click on text drops the focus": (f"{TWO}<p id=p>Text</p>", "", "click a, type x, click p"),
    "change comes once, before blur": (TWO, "", "click a, type Hi, click b, click a, click b"),
    "an edit undone is no change": (TWO, "", "click a, type x, press Backspace, press Tab"),
    "pointerdown cancelled": (TWO, cancels("b", "pointerdown"), "click a, click b"),
    "mousedown cancelled": (TWO, cancels("b", "mousedown"), "click a, click b"),
    "click cancelled": ("<input id=a type=checkbox>", cancels("a", "click"), "click a"),
    "keydown cancelled": (TWO, cancels("a", "keydown"), "click a, type x, press Tab"),
    "keypress cancelled": (LOGIN, cancels("a", "keypress"), "click a, type x, press Enter"),
    "beforeinput cancelled": (TWO, cancels("a", "beforeinput"), "click a, type x"),
    "a label ticks its box once": (
        "<label id=l><input id=a type=checkbox> I have read all of the terms</label>",
        "",
        "click l, click a, press Space",
    ),
    "a label focuses its field": ("<label id=l for=a>Name</label> <input id=a>", "", "click l"),
    "Enter presses the default button": (LOGIN, "", "click a, type x, press Enter, press Tab"),
    "Enter with the button disabled": (LOGIN, "$('go').disabled = true", "click a, press Enter"),
    "Enter in the only field": ("<form id=f><input id=a></form>", "", "click a, press Enter"),
    "Enter in one of two fields": (f"<form id=f>{TWO}</form>", "", "click a, press Enter"),
    "Enter in an invalid form": (LOGIN, "$('b').required = true", "click a, press Enter"),
    "too short": (LOGIN, "$('a').minLength = 5", "click a, type abc, press Enter"),
    "Enter and Space on a button": (LOGIN, "", "click no, press Enter, press Space"),
    "Enter on a link": ("<a id=a href=#x>Link</a>", cancels("a", "click"), "click a, press Enter"),
    "a summary": (
        "<details id=d><summary id=s>More</summary>x</details>",
        "",
        "click s, press Enter",
    ),
    "Tab's order": (
        "<input id=a><input id=x disabled><input id=y hidden><a id=n>No</a>"
        "<p inert><input id=z></p>"
        "<i id=m tabindex=-1>m</i><input id=b value=old><input id=t2 tabindex=2>"
        "<input id=t1 tabindex=1><div id=e contenteditable>e</div>",
        "",
        "click t1, press Tab, press Tab, press Tab, type new, press Tab, press Shift+Tab",
    ),
    "Tab goes on from a click": ("<input id=a><p id=p>x</p><input id=b>", "", "click p, press Tab"),
    "radios": (
        RADIOS,
        "",
        "click a, press Tab, press Down, press Down, press Tab, press Shift+Tab",
    ),
    "a select": (SELECT, "", "click a, press Tab, press Down, press End, press Home, press o"),
    "the caret": (
        TWO,
        "",
        "click a, type abcd, press Left, press Backspace, press Home, press Delete, type Z, "
        "press Shift+End, type é, press Control+a, press Delete",
    ),
    "a textarea": ("<textarea id=a></textarea>", "", "click a, type a, press Enter, type b"),
    "an editable element": (
        "<div id=a contenteditable style='padding: 9px'></div>",
        "",
        "click a, type a b, press Enter, type c, press Shift+Enter, type de, press Backspace",
    ),
    "maxlength": ("<input id=a maxlength=2>", "", "click a, type abc"),
    "read-only": ("<input id=a readonly>", "", "click a, press x, press Backspace"),
    "a number": (
        "<input id=a type=number step=0.5><input id=b>",
        "",
        "click a, type -1.5, press Up, press Tab",
    ),
    "a slider": (
        "<input id=a><input id=r type=range max=9>",
        "",
        "click a, press Tab, press Right, press Home, press Left",
    ),
    "keys follow the focus": (TWO, "$('a').oninput = () => $('b').focus()", "click a, type 12"),
    "a shadow root": (SHADOW, "", "click a, type x, press Tab, click slotted, press Tab"),
    "a frame": (
        "<input id=a><iframe id=i style='border: 0'></iframe>",
        "$('i').contentDocument.body.innerHTML = '<input id=b><input id=c>'",
        "click a, press Tab, type x, press Tab",
    ),
    "Escape closes a dialog": (
        "<button id=a>Open</button><dialog id=d><input id=b></dialog>",
        "$('a').onclick = () => $('d').showModal()",
        "click a, press Escape",
    ),
    "the focus leaves a date": (
        "<input id=a><input id=d type=date><p id=p>Text</p>",
        "",
        "click a, press Tab, click a, type x, press Tab, click p",
    ),
    "a reset button": (
        "<form id=f><input id=a value=old><button id=r type=reset>Reset</button></form>",
        "",
        "click a, type x, click r",
    ),
    "Enter on a checkbox": (LOGIN, "$('a').type = 'checkbox'", "click a, press Enter"),
    "Escape in a search field": ("<input id=a type=search>", "", "click a, type x, press Escape"),
    "Escape closes a popover": (
        "<button id=a popovertarget=p>Open</button><p id=p popover>Tip</p>",
        "$('p').onbeforetoggle = e => $('p').title = e.newState",
        "click a, press Escape",
    ),
    "blur keeps the focus": (TWO, "$('a').onblur = () => $('a').focus()", "click a, click b"),
    "the target goes on mousedown": (
        "<p id=p><button id=a>Item</button></p>",
        "$('a').onmousedown = () => $('a').hidden = true",
        "click a",
    ),
    "microtasks run between events": (
        "<input id=a><button id=b>Save</button>",
        "let saved = ''; $('a').onblur = async () => { await 0; await 0; saved = $('a').value };"
        "$('b').onclick = () => $('b').title = saved",
        "click a, type x, click b",
    ),
}
# Chromium sends these whenever the page moves under a resting pointer.
CROSSINGS = ("over", "enter", "out", "leave")


class Stage:
    def __init__(self, session):
        self.session = session

    async def run(self, function, *arguments):
        source = f"{function}(...{json.dumps(arguments)})"
        params = {"expression": source, "returnByValue": True}
        answer = await self.session.send("Runtime.evaluate", params, timeout=60)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    async def outcome(self, *, crossings):
        outcome = await self.run("outcome")
        if not crossings:
            outcome["log"] = [e for e in outcome["log"] if not e.split()[0].endswith(CROSSINGS)]
        return outcome


class Person(Stage):
    async def mouse(self, kind, **more):
        await self.session.send("Input.dispatchMouseEvent", {"type": kind, **more}, timeout=60)

    async def hover(self, name):
        await self.mouse("mouseMoved", **await self.run("centre", name))

    async def click(self, name):
        at = await self.run("centre", name)
        await self.mouse("mouseMoved", **at)
        await self.mouse("mousePressed", **at, button="left", buttons=1, clickCount=1)
        await self.mouse("mouseReleased", **at, button="left", clickCount=1)

    async def press(self, chord):
        stroke = keys.parse(chord)
        key = {"key": stroke.key, "code": stroke.code, "modifiers": int(stroke.modifiers)}
        key["windowsVirtualKeyCode"] = stroke.key_code
        for event in ({"type": "keyDown", "text": stroke.text}, {"type": "keyUp"}):
            await self.session.send("Input.dispatchKeyEvent", key | event, timeout=60)

    async def type(self, text):
        for character in text:
            await self.press(character)


class Tools(Stage):
    def __init__(self, session, tab):
        super().__init__(session)
        self.tab = tab

    async def hover(self, name):
        await self.tab.call("hover", selector=f"#{name}")

    async def click(self, name):
        await self.tab.attempt("click", selector=f"#{name}", settle_ms=0)

    async def press(self, chord):
        await self.tab.call("press_key", key=chord, settle_ms=0)

    async def type(self, text):
        focused = [name for name in (await self.run("outcome"))["focused"] if name][-1]
        await self.tab.attempt("type", selector=f"#{focused}", text=text)


@pytest.fixture(scope="module")
async def players(chromium, running_agent, site):
    url = site.url("event-log.html")
    async with AsyncExitStack() as stack:

        async def stage(target_id, *, focused):
            session = await stack.enter_async_context(chromium.attached(target_id))
            await session.send("Emulation.setFocusEmulationEnabled", {"enabled": focused})
            await eventually(lambda: Stage(session).run("(() => !!globalThis.outcome)"))
            return session

        async def tools(*, focused):
            target_id = await chromium.open(url, background=True)
            session = await stage(target_id, focused=focused)
            tab = Tab(running_agent, {"tab": {"id": target_id}})
            assert await tab.evaluate("[document.hidden, document.hasFocus()]") == [
                not focused,
                focused,
            ]
            return Tools(session, tab)

        person = Person(await stage(await chromium.open(url), focused=True))
        yield person, await tools(focused=False), await tools(focused=True)


@pytest.mark.parametrize("name", PLAYS)
async def test_our_input_does_what_a_persons_does(players, name):
    markup, script, steps = PLAYS[name]
    person = players[0]
    await person.mouse("mouseMoved", x=1, y=1)

    async def play(player):
        await player.run("stage", markup, script)
        for step in steps.split(", "):
            verb, argument = step.split(" ", 1)
            await getattr(player, verb)(argument)
        return await player.outcome(crossings="hover" in steps)

    expected, hidden, focused = await asyncio.gather(*map(play, players))
    assert expected["log"]
    assert hidden == expected
    assert focused == expected
