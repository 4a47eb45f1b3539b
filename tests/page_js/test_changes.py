"""A snapshot of an unchanged page keeps what it knows of each ref, so no change may go unseen."""

import re

import pytest

from tests.support.agent import eventually

PAGE = """<ul><li><div></div><button>Delete</button><li><div></div><button>Delete</button></ul>
<script>
const slots = document.querySelectorAll("div");
const each = (act, words) => slots.forEach((slot, place) => act(slot, words[place]));
each((slot, word) => { %s }, ["Oak", "Ash"]);
addEventListener("change-items", () => each((slot, word) => { %s }, ["Elm", "Yew"]));
</script>"""
SHADOW = "slot.attachShadow({mode: 'open'}).append(word)"
FRAME = "slot.innerHTML = '<iframe></iframe>'; slot.firstChild.contentDocument.body.append(word)"
BY_HAND = """slot.innerHTML = `<b>${word}</b><b>${word == "Oak" ? "Elm" : "Yew"}</b>`;
slot.attachShadow({mode: "open", slotAssignment: "manual"}).innerHTML = "<slot></slot>";
slot.shadowRoot.firstChild.assign(slot.firstChild)"""
WAYS = {
    "text": ("slot.append(word)", "slot.firstChild.data = word"),
    "attribute": ("slot.ariaLabel = word", "slot.ariaLabel = word"),
    "text in a shadow root": (SHADOW, "slot.shadowRoot.firstChild.data = word"),
    "a new shadow root": ("slot.append(word)", SHADOW),
    "a slot assigned by hand": (BY_HAND, "slot.shadowRoot.firstChild.assign(slot.lastChild)"),
    "text in a frame": (FRAME, "slot.firstChild.contentDocument.body.firstChild.data = word"),
    "the field of a numbered row": (
        "slot.innerHTML = `<input>${word.charCodeAt(0)}`; slot.firstChild.value = word",
        "slot.firstChild.value = word",
    ),
    "the box of a row like another": (
        "slot.innerHTML = '<input type=checkbox>'; slot.firstChild.checked = word == 'Oak'",
        "slot.firstChild.checked = word == 'Yew'",
    ),
}
ALL_FRAMES_LEFT = "[...document.querySelectorAll('iframe')].every((at) => !at.contentDocument)"
# Only the outline that refs are worked out from asks whether a row shows.
COUNT_SEARCHES = """const { checkVisibility } = Element.prototype;
globalThis.searches = 0;
Element.prototype.checkVisibility = function (options) {
  searches += this.localName === "li";
  return checkVisibility.call(this, options);
}"""


async def buttons(tab):
    return re.findall(r'"Delete" \[ref=(e\d+)', (await tab.snapshot())["snapshot"])


@pytest.mark.parametrize("way", WAYS)
async def test_rows_that_show_other_items_get_other_refs(arc, way):
    tab = await arc.open(PAGE % WAYS[way])
    before = await buttons(tab)
    assert await buttons(tab) == before

    await tab.evaluate("dispatchEvent(new Event('change-items'))")
    after = await buttons(tab)

    assert len(after) == 2 and not {*before} & {*after}
    assert (await tab.attempt("click", selector=f"ref={before[0]}"))["code"] == "stale_ref"
    await tab.click(f"ref={after[0]}")


async def test_a_list_in_a_shadow_root_is_watched_though_the_reading_starts_inside_it(arc):
    tab = await arc.open(
        "<div id=host></div><script>host.attachShadow({mode: 'open'}).innerHTML = "
        "'<ul><li>Oak <button>Delete</button><li>Ash <button>Delete</button></ul>'</script>"
    )
    first = "document.querySelector('#host').shadowRoot.querySelector('li').firstChild"
    before = await tab.snapshot(scope="button")

    await tab.evaluate(f"{first}.data = 'Elm'")

    assert (await tab.snapshot(scope="button"))["snapshot"] != before["snapshot"]


async def test_a_shadow_root_counts_though_it_arrives_outside_the_scope(arc):
    swap = "slot.attachShadow({mode: 'open'}).append(word == 'Elm' ? 'Ash' : 'Oak')"
    tab = await arc.open(PAGE % ("slot.append(word)", swap))
    await tab.evaluate("onclick = (event) => (document.title = event.target.parentNode.id); 0")
    await tab.evaluate("document.querySelector('li').id = 'first'")
    await tab.snapshot()

    await tab.evaluate("dispatchEvent(new Event('change-items'))")
    await tab.click((await tab.snapshot(scope="#first button")).ref("button", "Delete"))

    assert await tab.evaluate("document.title") == "first"


async def test_a_shadow_root_counts_though_the_snapshot_does_not_show_it(arc):
    tab = await arc.open(PAGE % ("slot.ariaHidden = true; slot.append(word)", SHADOW))
    before = await buttons(tab)

    await tab.evaluate("dispatchEvent(new Event('change-items'))")

    assert not {*before} & {*await buttons(tab)}


async def test_a_frame_that_goes_to_another_origin_is_a_change(arc):
    tab = await arc.open(PAGE % (FRAME, "slot.firstChild.contentWindow.location = 'data:,'"))
    before = await buttons(tab)

    await tab.evaluate("dispatchEvent(new Event('change-items'))")
    await eventually(lambda: tab.evaluate(ALL_FRAMES_LEFT))

    assert not {*before} & {*await buttons(tab)}


async def test_the_page_that_a_frame_has_left_is_not_kept_alive(arc, chromium):
    first = arc.site.page("<ul><li><input><button>Add</button><li><input><button>Add</button></ul>")
    tab = await arc.open(f"<iframe src='{first}'></iframe>")
    assert '"Add"' in (await tab.snapshot())["snapshot"]

    await tab.evaluate("globalThis.left = new WeakRef(frames[0].document); 0")
    await tab.evaluate(f"frames[0].location = '{arc.site.page('<p>Next')}'")

    async with chromium.attached(tab.id) as session:

        async def collected():
            await session.send("HeapProfiler.collectGarbage")
            return await tab.evaluate("!left.deref()")

        await eventually(collected, seconds=10)


async def test_a_new_snapshot_mends_a_ref_whatever_made_it_stale(arc):
    unobserved = "document.styleSheets[0].insertRule('div { display: none }')"
    tab = await arc.open("<style></style>" + PAGE % ("slot.append(word)", unobserved))
    before = await buttons(tab)
    await tab.evaluate("dispatchEvent(new Event('change-items'))")
    assert (await tab.fails("click", selector=f"ref={before[0]}"))["code"] == "stale_ref"

    await tab.click(f"ref={(await buttons(tab))[0]}")


async def test_the_rows_of_an_unchanged_page_are_not_worked_out_again(arc):
    tab = await arc.open(PAGE % WAYS["text in a shadow root"])
    await tab.snapshot()
    await tab.evaluate(COUNT_SEARCHES)

    await tab.snapshot()
    assert await tab.evaluate("searches") == 0

    await tab.evaluate("document.body.append('More')")
    await tab.snapshot()
    assert await tab.evaluate("searches") > 0
