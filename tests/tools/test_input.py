"""What `input` chooses, and the arguments that work with either kind."""

import pytest

from tests.support.backends import NO_PORT

TRUST = """<button id=b>Go</button><input id=f><p style="position: relative"><button id=under>U
    </button><i style="position: absolute; inset: -5px"></i></p><script>
    for (const type of ["click", "mouseover", "keydown", "beforeinput"]) {
      addEventListener(type, (event) => (document.title = event.isTrusted));
    }</script>"""
ACTIONS = [
    ("hover", {"selector": "#f"}),
    ("click", {"selector": "#b"}),
    ("fill", {"selector": "#f", "value": "a"}),
    ("type", {"selector": "#f", "text": "b"}),
    ("press_key", {"key": "c"}),
]


async def trust(tab, **how):
    """What the page made of each tool's input."""
    replies = [await tab.call(tool, **arguments, **how, settle_ms=0) for tool, arguments in ACTIONS]
    assert await tab.evaluate("A.one('#f').value") == "abc"
    if "Firefox" in await tab.evaluate("navigator.userAgent"):
        del replies[2]  # There the `beforeinput` of a fill is never real.
    return {reply["tab"]["title"] for reply in replies}


async def test_input_is_real_in_an_own_tab_that_is_behind_another(arc):
    tab = await arc.open(TRUST)
    await arc.open("<p>In front, where the browser selects each new tab")

    assert await trust(tab) == {"true" if arc.has_devtools else "false"}
    assert await trust(tab, input="synthetic") == {"false"}


async def test_input_is_synthetic_in_a_selected_tab_unless_that_raises_nothing(arc, backend):
    """Only in Arc and Dia can a selected tab be neither put out of sight nor pressed safely."""
    tab = await arc.open(TRUST, activate=True)

    assert await trust(tab) == {"false" if backend in ("arc", NO_PORT, "dia") else "true"}


@pytest.mark.needs_devtools
async def test_real_input_can_be_asked_for_and_a_covered_element_is_still_clicked(arc):
    tab = await arc.open(TRUST)

    assert await trust(tab, input="trusted") == {"true"}
    covered = await tab.click("#under", input="trusted")
    assert covered["coveredBy"] == "<i>" and "synthetic" in covered["note"]
    assert covered["tab"]["title"] == "false"


@pytest.mark.without_devtools
async def test_real_input_is_refused_where_there_is_none(arc):
    tab = await arc.open(TRUST)

    reply = await tab.fails("click", selector="#b", input="trusted")

    assert "DevTools" in reply["error"] and await tab.evaluate("document.title") == ""


@pytest.mark.parametrize("input", ["auto", "synthetic"])
async def test_buttons_counts_modifiers_and_repeats(arc, input):
    tab = await arc.open(
        """<button id=b>Go</button><input id=f value=abcdef><script>
        b.onclick = b.ondblclick = b.onauxclick = b.oncontextmenu = (event) => {
          const held = (event.shiftKey ? "S" : "") + (event.altKey ? "A" : "");
          document.title += `${event.type}${event.button}${held};`;
        }</script>"""
    )

    for how in ({"click_count": 2}, {"button": "middle"}, {"button": "right"}):
        await tab.click("#b", input=input, **how)
    await tab.click("#b", input=input, modifiers=["Shift", "Alt"])
    await tab.call("press_key", selector="#f", key="Backspace", repeat=4, input=input, settle_ms=0)

    assert await tab.evaluate("[document.title, A.one('#f').value]") == [
        "click0;click0;dblclick0;auxclick1;contextmenu2;auxclick2;click0SA;",
        "ab",
    ]


@pytest.mark.parametrize("input", ["auto", "synthetic"])
async def test_a_line_break_in_type_is_enter(arc, input):
    tab = await arc.open(
        """<textarea></textarea>
        <form onsubmit="document.title += tag.value + ';'; tag.value = ''; return false">
        <input id=tag></form>"""
    )

    lines = await tab.call("type", selector="textarea", text="a\r\nb", input=input, settle_ms=0)
    tags = await tab.call("type", selector="#tag", text="red\nripe\n", input=input, settle_ms=0)

    assert (lines["value"], lines["valueMatches"]) == ("a\nb", True)
    assert (tags["tab"]["title"], tags["inserted"]) == ("red;ripe;", 9)


async def test_the_agents_clipboard_goes_between_tabs_and_takes_no_secret(arc):
    source = await arc.open("<input id=a value=QX-4410><input id=p type=password value=walrus>")
    target = await arc.open("<textarea></textarea>")

    async def press(tab, selector, *chords):
        for key in chords:
            reply = await tab.call("press_key", selector=selector, key=key, settle_ms=0)
        return reply

    await press(source, "#a", "Control+A", "Control+X")
    await press(target, "textarea", "Meta+V", "Shift+Insert")
    secret = await press(source, "#p", "Meta+A", "Meta+X")
    empty = await press(target, "textarea", "Control+V")

    assert await source.evaluate("A.all('input').map((at) => at.value.length)") == [0, 6]
    assert await target.evaluate("A.one('textarea').value") == "QX-4410QX-4410"
    assert "secret" in secret["warning"] and "empty" in empty["warning"]


@pytest.mark.needs_devtools
async def test_the_agents_clipboard_is_apart_from_the_users(arc):
    tab = await arc.open(
        "<input id=a value=users><input id=b value=agents><input id=c><input id=d>"
    )

    for tool, selector in [("trusted_press_key", "#a"), ("press_key", "#b")]:
        for key in ("Meta+A", "Meta+C"):
            await tab.call(tool, selector=selector, key=key, settle_ms=0)
    await tab.call("press_key", selector="#c", key="Control+V", input="trusted", settle_ms=0)
    await tab.call("trusted_press_key", selector="#d", key="Meta+V", settle_ms=0)

    assert await tab.evaluate("A.all('#c, #d').map((at) => at.value)") == ["agents", "users"]
