"""Frames of other origins: another site has its own process, and a sandboxed frame may not."""

import pytest

from tests.support.agent import eventually
from tests.support.site import serve_site

pytestmark = pytest.mark.needs_devtools

FORM = """<h2>Payment</h2>
<form onsubmit="event.preventDefault();
  out.textContent = 'Paid ' + [...new FormData(this).values()]">
  <label>Name <input name=who></label> <label>City <input name=city></label>
  <label>Plan <select name=plan><option>Basic<option>Gold</select></label>
  <label>Password <input type=password value=hunter2></label>
  <button>Pay</button>
</form><p id=out></p>"""


def framing(url, attributes=""):
    return f'<iframe src="{url}" width=500 height=300 {attributes}></iframe>'


@pytest.fixture(scope="module")
async def neighbour():
    """Another origin of the same site, whose frames share their parent's process."""
    async with serve_site() as site:
        yield site


async def test_a_form_in_a_frame_of_another_site_is_filled_by_ref(arc, site):
    tab = await arc.open(f"<label>Name <input></label>{framing(site.page(FORM, host='localhost'))}")
    page = await tab.snapshot()
    name, city = page.ref("textbox", "Name", near="Payment"), page.ref("textbox", "City")
    plan, frame = page.ref("combobox", "Plan"), (await tab.call("list_frames"))["frames"][0]

    async def paid():
        text = (await tab.call("get_page_content", selector=f"ref={frame['ref']}"))["text"]
        return text.rpartition("Paid ")[2]

    fields = [{"selector": name, "value": "Ada"}, {"selector": city, "value": "Oslo"}]
    filled = await tab.call("fill_form", fields=fields, submit=True, settle_ms=30)
    assert (await paid(), filled["mutations"] > 0) == ("Ada,Oslo,Basic", True)

    await tab.call("select_option", selector=plan, option="Gold", settle_ms=0)
    await tab.fill(name, "Bo")
    await tab.call("type", selector=city, text="rs", delay_ms=1)
    await tab.call("press_key", key="Enter", settle_ms=0)
    assert await paid() == "Bo,Oslors,Gold"

    await tab.fill(city, "Rome")
    clicked = await tab.click(page.ref("button", "Pay"))
    assert await paid() == "Bo,Rome,Gold"
    assert clicked["tab"]["url"] == page["url"]
    assert await tab.evaluate("document.querySelector('input').value") == ""
    start = await tab.call("read_page", scope=f"ref={frame['ref']}", max_chars=12)
    rest = await tab.call("read_page", scope=f"ref={frame['ref']}", cursor=start["nextCursor"])
    assert start["markdown"].startswith("## Payment")
    assert f'[textbox "City" {city} value="Rome"' in rest["markdown"]
    whole = (await tab.call("read_page"))["markdown"]
    tight = (await tab.call("read_page", max_chars=150))["markdown"]
    inside = start["markdown"] + rest["markdown"]
    assert whole.endswith(f"{inside}\n\n[end of iframe ref={frame['ref']}]")
    assert tight.endswith("give its ref as scope)]")
    assert "hunter2" not in page.raw + rest.raw
    assert (await tab.snapshot()).ref("textbox", "City") == city


async def test_every_kind_of_frame_is_listed_and_read(arc, site, neighbour):
    def button(name):
        return f"<button onclick=\"this.after(' {name} was pressed')\">{name}</button>"

    deep = site.page(button("Deep"))
    tab = await arc.open(
        "<div id=host></div>"
        + framing(site.page(button("Far") + framing(deep), host="localhost"), "title=Far")
        + framing(site.page(framing(neighbour.page(button("Near")))), "title=Own")
        + framing(site.page(button("Boxed")), "sandbox=allow-scripts")
        + framing(site.page(button("Unseen"), host="localhost"), "hidden")
        + "<script>host.attachShadow({mode: 'open'}).innerHTML = "
        + f"'{framing(site.page('<button>Shadowed</button>', host='localhost'))}'</script>"
    )

    frames = (await tab.call("list_frames"))["frames"]
    controls = await tab.snapshot(interactive_only=True)
    for name in ("Far", "Deep", "Near", "Boxed"):
        await tab.click(controls.ref("button", name))
    found = await tab.call("find", query="was pressed", max_chars=2000)
    scoped = await tab.snapshot(scope=f"ref={frames[2]['ref']}")
    first = await tab.snapshot(max_chars=330)
    rest = await tab.snapshot(cursor=first["nextCursor"])

    assert [(row["depth"], row["crossOrigin"], row["visible"]) for row in frames] == [
        (0, True, True),
        (0, True, True),
        (1, True, True),
        (0, False, True),
        (1, True, True),
        (0, True, True),
        (0, True, False),
    ]
    assert (frames[1]["name"], frames[2]["url"]) == ("Far", deep)
    assert all(row["readable"] for row in frames)
    assert len(controls["snapshot"].splitlines()) == 5
    assert found["matches"] == 4
    assert scoped.ref("button", "Deep") == controls.ref("button", "Deep")
    assert "Far" not in scoped["snapshot"]
    parts = first["snapshot"].splitlines()[:-1] + rest["snapshot"].splitlines()
    assert parts == (await tab.snapshot())["snapshot"].splitlines()


async def test_the_refs_of_a_frame_that_has_navigated_are_refused(arc, site):
    twin = site.page("<a href=#>Next</a><label>Note <input></label><p>Second", host="localhost")
    first = site.page(f"<a href={twin}>Next</a><label>Note <input></label>", host="localhost")
    tab = await arc.open(framing(first))
    page = await tab.snapshot()
    note = page.ref("textbox", "Note")

    scripted = await tab.fails("execute_javascript", code=f"A.all('{note}')")
    assert scripted["code"] == "frame_unreachable"

    await tab.click(page.ref("link", "Next"))
    await tab.call("wait_for_selector", selector=note, state="absent")

    async def arrived():
        now = await tab.snapshot()
        return "Second" in now["snapshot"] and now

    assert (await eventually(arrived)).ref("textbox", "Note") != note
    assert (await tab.fails("fill", selector=note, value="x"))["code"] == "stale_ref"


async def test_real_input_reaches_a_scaled_frame_that_is_out_of_view(arc, site, tmp_path):
    inner = site.page(
        """<p style="height: 700px"></p><label>Word <input id=word></label>
        <label>File <input type=file id=file></label>
        <button style="width: 60px; height: 20px"
          onclick="this.after(`Got ${event.isTrusted} ${word.value} `,
            file.files[0].name)">Go</button>""",
        host="localhost",
    )
    veil = '<p id=veil hidden style="position: fixed; inset: 0">'
    style = 'style="border: 9px solid; padding: 7px; margin: 1500px 90px; transform: scale(.5)"'
    tab = await arc.open(f"<input autofocus>{framing(inner, style)}{veil}")
    page = await tab.snapshot()
    go = page.ref("button", "Go")
    (upload := tmp_path / "notes.txt").write_text("x")

    await tab.call("trusted_type", selector=page.ref("textbox", "Word"), text="ab")
    await tab.call("trusted_press_key", key="c")
    await tab.call("upload_file", selector=page.ref("button", "File"), paths=[str(upload)])
    await tab.call("trusted_click", selector=go)
    picture = await tab.call("screenshot", selector=go)

    assert (await tab.call("find", query="Got true abc notes.txt"))["matches"] == 1
    # Firefox may pass the first click's scrolling on to the outer page after that click.
    clicked = await tab.call("trusted_click", selector=go)
    box = (await tab.call("query_elements", selector=go, verbose=True))["elements"][0]["rect"]
    assert (box["w"], box["h"], picture["width"], picture["height"]) == (30, 10, 30, 10)
    assert clicked["at"] == pytest.approx({"x": box["x"] + 15, "y": box["y"] + 5}, abs=1)

    await tab.evaluate("document.querySelector('#veil').hidden = false")
    assert (await tab.fails("trusted_click", selector=go))["coveredBy"] == "<p#veil>"
    await tab.evaluate("document.querySelector('iframe').inert = true")
    assert (await tab.fails("click", selector=go))["code"] == "inert"
