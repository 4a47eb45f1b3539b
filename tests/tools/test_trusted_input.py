import pytest

from tests.support.agent import eventually

pytestmark = pytest.mark.needs_devtools


@pytest.fixture
async def tab(arc):
    return await arc.open("trusted.html")


async def heard(tab):
    """What the page has logged since it was last asked."""
    code = "const log = A.one('#log'), text = log.textContent; log.textContent = ''; return text"
    return (await tab.evaluate(code)).splitlines()


async def test_a_real_click_reaches_what_any_selector_names(tab):
    shadowed = (await tab.snapshot()).ref("button", "Shadowed")

    for selector in ("#plain", shadowed, "text=Framed", 'role=button[name="Far"]', "label=Agree"):
        reply = await tab.call("trusted_click", selector=selector)

    clicked = ["click plain", "click shadowed", "click framed", "click far", "click", "click tick"]
    assert await heard(tab) == clicked
    assert await tab.evaluate("A.one('#tick').checked")
    assert reply["matches"] == 1


async def test_other_buttons_counts_and_points(tab):
    await tab.call("trusted_click", selector="#plain", click_count=2)
    await tab.call("trusted_click", selector="#plain", button="right")
    at_point = await tab.call("click_at", x=530, y=70.5)
    chooser = await tab.call("trusted_click", selector="#files")
    outside = await tab.fails("click_at", x=90000, y=1)

    assert await heard(tab) == [
        *("click plain", "click plain", "dblclick plain", "contextmenu plain"),
        *("click canvas", "click files"),
    ]
    assert (at_point["clicked"]["tag"], at_point["at"]) == ("canvas", {"x": 530, "y": 70.5})
    assert "upload_file" in chooser["note"]
    assert outside["code"] == "off_screen"


@pytest.mark.not_on_firefox("it tells of no chooser that a key opens")
async def test_no_file_chooser_shows_even_for_an_input_that_is_not_in_the_page(arc):
    choose = "Object.assign(document.createElement('input'), { type: 'file' }).click()"
    tab = await arc.open(f'<button onclick="{choose}">Attach</button>')

    clicked = await tab.call("trusted_click", selector="button")
    pressed = await tab.call("trusted_press_key", key="Enter")

    assert "file chooser" in clicked["note"] and "file chooser" in pressed["note"]


async def test_a_click_that_would_land_elsewhere_is_refused_and_lands_nowhere(tab):
    names = ("under", "bait", "off", "gone", "absent")

    under, bait, off, gone, absent = [
        await tab.fails("trusted_click", selector=f"#{name}") for name in names
    ]

    assert (under["coveredBy"], bait["coveredBy"]) == ("<span#veil>", "<button#ambush>")
    assert off["control"]["disabled"]
    assert (gone["code"], absent["matches"]) == ("not_visible", 0)
    assert await heard(tab) == []


async def test_a_click_that_navigates_says_so_and_the_next_call_finds_the_new_page(arc):
    after = arc.site.page("<button onclick='this.remove()'>Arrived</button>", host="localhost")
    tab = await arc.open(f"<a href='{after}'>On</a>")

    reply = await tab.call("trusted_click", selector="a", settle_ms=50)
    await tab.call("trusted_click", selector="text=Arrived")

    assert reply["navigated"]
    assert await tab.text() == ""


async def test_input_finds_its_frame_when_one_of_another_site_has_scrolled(arc):
    inner = arc.site.page(
        "<input style='width: 90vw; height: 90vh' oninput='parent.postMessage(value, `*`)'>",
        host="localhost",
    )
    tab = await arc.open(
        f"""<iframe src="{inner}" style="width: 95vw; height: 95vh"></iframe>
        <button style="display: block; margin: 2000px 200px" onclick="document.title += '!'">Far
        </button><script>onmessage = (event) => (document.title += event.data)</script>"""
    )

    async def all_arrived():
        return sorted(await tab.evaluate("document.title")) == sorted("!!ab")

    for letter in "ab":
        await tab.evaluate("scrollTo(0, 0)")
        await tab.call("click_at", x=150, y=150)
        typed = await tab.call("trusted_type", text=letter, clear=True)
        await tab.call("trusted_click", selector="button")

    assert await eventually(all_arrived)
    assert typed["after"]["value"] == "b"


async def test_a_real_hover_applies_css(tab):
    reply = await tab.call("trusted_hover", selector="#menu")

    assert reply["hoverApplied"]
    assert await tab.evaluate("getComputedStyle(A.one('#menu + p')).color") == "rgb(255, 0, 0)"
    assert (await tab.fails("trusted_hover", selector="#under"))["coveredBy"] == "<span#veil>"


async def test_typing_appends_replaces_and_follows_the_focus(tab):
    async def typed(text, **arguments):
        return (await tab.call("trusted_type", text=text, **arguments))["after"]["value"]

    assert await typed(" L", selector="#name") == "Ada L"
    assert await typed("é😀", per_key=True) == "Ada Lé😀"
    assert await typed("Bo\n", clear=True, per_key=True) == "Bo"
    assert [each for each in await heard(tab) if each != "keydown 😀"] == [
        *("keydown é", "keydown B", "keydown o", "keydown Enter", "click", "submit")
    ]
    assert await typed("", clear=True) == ""
    assert await typed(" you", selector="#editor") == "Dear you"
    assert await typed("in", selector="#framed-field") == "in"
    secret = await tab.call("trusted_type", selector="#secret", text="hunter2")
    assert "hunter2" not in secret.raw
    assert secret["after"] == {"tag": "input", "value": None, "valueLength": 7}


async def test_text_that_does_not_get_in_is_a_failure(tab):
    unfocused = await tab.fails("trusted_type", text="abcdef")
    codes = [
        (await tab.fails("trusted_type", selector=selector, text="abcdef"))["code"]
        for selector in ("#short", "#stubborn", "#fixed", "#plain")
    ]

    assert unfocused["code"] == "nothing_focused"
    assert codes == ["value_not_kept", "value_not_kept", "read_only", "not_a_field"]


@pytest.mark.not_on_firefox("Meta is sent as the system's own modifier")
async def test_keys_carry_out_their_default_actions(tab):
    await tab.call("trusted_press_key", selector="#name", key="Meta+A")
    await tab.call("trusted_press_key", key="x")
    moved = await tab.call("trusted_press_key", key="tab")

    assert await tab.evaluate("A.one('#name').value") == "x"
    assert moved["activeElement"] == {"tag": "input", "id": "short"}
    assert await heard(tab) == ["keydown Meta meta", "keydown a meta", "keydown x", "keydown Tab"]
    assert (await tab.fails("trusted_press_key", selector="#wall", key="x"))["code"] == (
        "focus_refused"
    )
    assert (await tab.fails("trusted_press_key", key="Entr"))["code"] == "unknown_key"


async def test_drags_by_pointer_and_by_drag_and_drop(tab):
    slid = await tab.call("drag", from_x=507, from_y=18, to_x=700, to_y=18, steps=2)
    refused = await tab.fails("drag", from_selector="#card", to_selector="#wall", steps=2)
    await heard(tab)
    dropped = await tab.call("drag", from_selector="#card", to_selector="#bin", steps=1)
    half = await tab.fails("drag", from_selector="#card", to_x=3)

    assert await tab.evaluate("A.one('#slider').value") == "100"
    assert (slid["nativeDrag"], slid["to"]) == (False, {"x": 700, "y": 18})
    assert refused["code"] == "not_dropped"
    assert (dropped["nativeDrag"], dropped["to"]["text"]) == (True, "Bin")
    assert await heard(tab) == ["drop seven"]
    assert "to_y" in half["error"]


async def test_files_reach_hidden_and_framed_inputs(tab, tmp_path):
    one, two = (str(tmp_path / name) for name in ("one.txt", "two.txt"))
    (tmp_path / "one.txt").write_text("first")
    (tmp_path / "two.txt").write_text("2nd")
    lines = []

    async def all_read():
        lines.extend(await heard(tab))
        return len(lines) == 4

    await tab.call("upload_file", selector="#file", paths=[one])
    await tab.call("upload_file", selector="#framed-file", paths=[two])
    reply = await tab.call("upload_file", selector="#files", paths=[one, two])

    await eventually(all_read)
    assert sorted(lines) == ["file one.txt first"] * 2 + ["file two.txt 2nd"] * 2
    assert reply["files"] == [{"name": "one.txt", "size": 5}, {"name": "two.txt", "size": 3}]
    assert "data-arc" not in await tab.evaluate("document.documentElement.outerHTML")


async def test_an_upload_that_cannot_or_must_not_be_is_refused(tab, tmp_path):
    (tmp_path / ".env").write_text("KEY=1")
    (tmp_path / "notes.txt").symlink_to(tmp_path / ".env")
    (fine := tmp_path / "fine.txt").touch()
    attempts = {
        ("#file", str(tmp_path / "notes.txt")): "blocked",
        ("#file", str(tmp_path / "absent")): "bad_path",
        ("#file", str(tmp_path)): "bad_path",
        ("#file", "fine.txt"): "bad_path",
        ("#file", str(fine), str(fine)): "files_refused",
        ("#name", str(fine)): "not_a_file_input",
    }

    for (selector, *paths), code in attempts.items():
        assert (await tab.fails("upload_file", selector=selector, paths=paths))["code"] == code

    assert await heard(tab) == []


async def test_typing_reports_the_field_beside_what_was_observed(arc):
    tab = await arc.open("""<input oninput="out.textContent = 'Saved'"><p id=out>""")

    reply = await tab.call(
        "trusted_type", selector="input", text="Ada", wait_for="text=Saved", observe="page"
    )

    assert (reply.after["value"], reply.after["met"]) == ("Ada", True)
    assert "Saved" in reply.after["markdown"]
