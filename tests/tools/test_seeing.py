"""What takes a driver or a picture, on every back end."""

import pytest

from tests.support.images import colours

NESTED = """<div id=outer><b>Slotted</b></div><p id=result></p><script>
const root = outer.attachShadow({mode: "closed"});
root.innerHTML = "<p>Outer <slot></slot></p><x-inner></x-inner>";
customElements.define("x-inner", class extends HTMLElement { connectedCallback() {
  const inner = this.attachShadow({mode: "closed"});
  inner.innerHTML = "<input aria-label=Title><span>Publish</span>";
  inner.lastChild.onclick = () => result.textContent = inner.firstChild.value;
}})</script>"""


@pytest.mark.needs_devtools
async def test_closed_roots_within_closed_roots_are_read_and_acted_in(arc):
    tab = await arc.open(NESTED)

    seen = await tab.snapshot()
    await tab.fill(seen.ref("textbox", "Title"), "Spring")
    await tab.call("trusted_click", selector=seen.ref("generic", "Publish"))

    assert "Outer Slotted" in seen["snapshot"]
    assert "Outer Slotted" in (await tab.call("get_page_content"))["text"]
    assert await tab.evaluate("result.textContent") == "Spring"


async def test_a_phrase_is_selected_in_an_editor_a_field_or_the_page(arc):
    tab = await arc.open(
        "<p>Plain words<input value='ripe figs'><input type=password value=hush>"
        "<div contenteditable>Two ripe <i>green</i>\n figs, two ripe plums</div>"
    )

    in_editor = await tab.call("select_text", text="ripe green figs")
    await tab.evaluate("document.execCommand('bold')")
    in_field = await tab.call("select_text", text="figs", selector="input")
    place = await tab.evaluate("document.activeElement.selectionStart")
    second = await tab.call("select_text", text="ripe", selector="div", nth=1)

    assert (in_editor["selected"], in_editor["editable"]) == ("ripe green figs", True)
    assert await tab.evaluate("A.one('div b').innerText") == "ripe green figs"
    assert (in_field["selected"], place, second["matches"]) == ("figs", 5, 2)
    assert not (await tab.call("select_text", text="plain WORDS"))["editable"]
    for absent in ("hush", "pears"):
        assert (await tab.fails("select_text", text=absent))["code"] == "no_match"


@pytest.mark.needs_devtools
async def test_labels_are_drawn_on_the_picture_and_never_in_the_page(arc):
    tab = await arc.open(
        "<body style='margin:0;background:#fff'><style>button{position:fixed;top:50%;left:50%;"
        "width:25%;height:25%;border:0;background:#fff}</style><button>Under</button>"
        "<button>Over</button><script>new MutationObserver(() => location.hash = 'touched')"
        ".observe(document, {subtree: true, childList: true, attributes: true})</script>"
    )
    ref = (await tab.snapshot()).ref("button", "Over")
    await tab.call("screenshot")
    await tab.evaluate("location.hash = ''")

    plain, labelled = await tab.call("screenshot"), await tab.call("screenshot", labels=True)

    edge = (0.5 + 1.5 / labelled["width"], 0.6)
    assert await colours(tab, plain, edge) == ["white"] != await colours(tab, labelled, edge)
    assert labelled["snapshot"] == f'- button "Over" [{ref}]'
    assert await tab.evaluate("location.hash") == ""


@pytest.mark.needs_devtools
async def test_full_page_says_when_an_inner_box_did_not_fit(arc):
    tab = await arc.open(
        "<div id=feed style='height:300px;overflow:auto'><p style='height:2000px'>"
    )

    assert "div#feed shows 300 of" in (await tab.call("screenshot", full_page=True))["note"]


@pytest.mark.needs_devtools
async def test_a_batch_returns_its_pictures_even_if_a_later_step_fails(arc):
    tab = await arc.open("<body style='background:red'>")
    paint = {"code": "document.body.style.background = 'blue'"}
    picture = {"tool": "screenshot", "args": {"max_width": 64}}
    steps = [picture, {"tool": "execute_javascript", "args": paint}, picture]

    reply = await tab.call("batch", steps=steps)
    failed = await tab.fails(
        "batch", steps=[picture, {"tool": "click", "args": {"selector": "#none"}}]
    )

    assert [row["result"].get("image") for row in reply["results"]] == [0, None, 1]
    first, second = (image.data for image in reply.images)
    assert first != second and [image.data for image in failed.images] == [second]
