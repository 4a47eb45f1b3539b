"""A snapshot of an unchanged page keeps what it knows of each ref, so no change may go unseen."""

import re

import pytest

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
COUNT_SEARCHES = """const { querySelector } = Element.prototype;
globalThis.searches = 0;
Element.prototype.querySelector = function (css) {
  searches++;
  return querySelector.call(this, css);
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


async def test_the_rows_of_an_unchanged_page_are_not_worked_out_again(arc):
    tab = await arc.open(PAGE % WAYS["text in a shadow root"])
    await tab.snapshot()
    await tab.evaluate(COUNT_SEARCHES)

    await tab.snapshot()
    assert await tab.evaluate("searches") == 0

    await tab.evaluate("document.body.append('More')")
    await tab.snapshot()
    assert await tab.evaluate("searches") > 0
