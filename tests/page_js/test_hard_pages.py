TABLE = """<table style="table-layout: fixed; width: 600px"><tbody id=rows></table><script>
rows.innerHTML = Array.from({length: 50000}, (_, n) => `<tr><td>Row ${n}`).join("")
</script>"""
# Chromium's own layout overflows its stack on thousands of nested boxes.
DEEP = """<main></main><script>
let at = document.querySelector("main");
for (let n = 0; n < 5000; n++) {
  at = at.appendChild(document.createElement("span"));
  at.style.display = "contents";
}
at.innerHTML = "<button onclick='this.textContent = `Reached`'>Bottom</button>";
</script>"""
RESTLESS = """<ul></ul><p id=result></p><script>
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => {
  document.querySelector("ul").innerHTML = ["Oak", "Ash"]
    .map((tree) => `<li>${tree} <button onclick="result.append('${tree};')">Fell</button>`)
    .join("");
  if (result.childNodes.length < 2) port2.postMessage(0);
};
port2.postMessage(0);
</script>"""


async def test_a_huge_table_stays_within_budget_and_says_what_is_left_out(arc):
    tab = await arc.open(TABLE, timeout_ms=30000)
    await tab.call("wait_for_load", timeout_ms=30000)

    first = await tab.snapshot()
    second = await tab.snapshot(cursor=first["nextCursor"])

    assert len(first["snapshot"]) <= 20000 and first["truncated"] and first["nodeLimitHit"]
    assert "The page goes on" in first["snapshot"].splitlines()[-1]
    text = first["snapshot"] + second["snapshot"]
    numbers = [int(part.partition('"')[0]) for part in text.split('"Row ')[1:]]
    assert numbers == list(range(len(numbers))) and len(numbers) > 400


async def test_every_read_reaches_the_bottom_of_5000_levels(arc):
    tab = await arc.open(DEEP)

    await tab.click((await tab.snapshot()).ref("button", "Bottom"))

    assert (await tab.call("get_page_content"))["text"] == "Reached"
    assert (await tab.call("read_page"))["markdown"].startswith('[button "Reached" ref=')
    assert "Reached</button>" in (await tab.call("get_html", max_chars=10**6))["html"]
    for selector in ("text=Reached", "role=button", "main", "main > span"):
        found = await tab.call("query_elements", selector=selector)
        assert [(each["text"], each["visible"]) for each in found["elements"]] == [
            ("Reached", True)
        ]


async def test_a_page_that_never_stops_redrawing_can_be_acted_on(arc):
    tab = await arc.open(RESTLESS)
    await tab.call("wait_for_selector", selector="li")

    await tab.click((await tab.snapshot()).ref("button", "Fell", near="Ash"))
    await tab.click("text=Fell", nth=0)

    assert await tab.evaluate("result.textContent") == "Ash;Oak;"


async def test_names_that_shadow_the_dom_break_no_read(arc):
    names = (
        "localName nodeType parentNode firstChild nextSibling getAttribute matches shadowRoot "
        "textContent innerText querySelectorAll checkVisibility getRootNode isConnected value "
        "firstElementChild previousSibling getBoundingClientRect isContentEditable body closest"
    )
    fields = "".join(f"<input name={name}><img name={name} alt=''>" for name in names.split())
    form = f"<form aria-label=Odd tabindex=0>Words {fields}<button type=button>Send</button></form>"
    tab = await arc.open(form * 2)

    ref = (await tab.snapshot(boxes=True)).ref("form", "Odd")

    assert "Words" in (await tab.call("get_page_content", selector=ref))["text"]
    assert (await tab.call("read_page"))["markdown"].count("Words") == 2
    assert (await tab.call("get_html", selector=ref))["html"].startswith("<form")
    assert (await tab.call("get_page_info"))["counts"]["forms"] == 2
    for selector in ("form", "text=Words", "label=Odd", "role=form"):
        assert (await tab.call("wait_for_selector", selector=selector))["visible"] == 2


async def test_text_that_is_drawn_lazily_or_is_in_no_name_is_still_read(arc):
    tab = await arc.open(
        "<a href=# aria-label=Story>The pear harvest has come early</a>"
        "<a href=#>Also <article>Frost is forecast</article></a>"
        "<div style='height: 9000px'></div>"
        "<section style='content-visibility: auto'><p>Far below</p><button>Last</button></section>"
    )

    snapshot = (await tab.snapshot())["snapshot"]
    text = (await tab.call("get_page_content"))["text"]

    for words in ("pear harvest", "Frost is forecast", "Far below"):
        assert words in snapshot and words in text
    await tab.call("wait_for_selector", selector="text=Last", timeout_ms=0)


async def test_content_visibility_hides_what_is_in_a_block_and_not_what_is_in_a_span(arc):
    hide = "style='content-visibility: hidden'"
    tab = await arc.open(
        f"<p><span {hide}>Drawn</span></p><div {hide}>Skipped</div>"
        f"<style>fieldset {{display: inline}}</style><fieldset {hide}>Skipped</fieldset>"
        f"<svg><g {hide}><text>Skipped</text></g></svg>"
    )

    assert (await tab.snapshot())["snapshot"] == '- text "Drawn"'
    assert (await tab.call("get_page_content"))["text"] == "Drawn"
    assert await tab.evaluate("document.body.innerText.trim()") == "Drawn"


async def test_a_control_inside_a_link_keeps_its_line(arc):
    tab = await arc.open(
        "<a href=#a><span>Fig</span><span role=switch>Ripe</span><span id=host></span></a>"
        "<script>host.attachShadow({mode: 'open'}).innerHTML = '<button>Pick</button>'</script>"
    )

    lines = (await tab.snapshot())["snapshot"].splitlines()

    assert [line.split()[1] for line in lines] == ["link", "switch", "button"]


async def test_what_a_control_holds_through_a_slot_or_a_frame_has_its_lines(arc):
    tab = await arc.open(
        "<div><template shadowrootmode=open><div role=tab><slot></slot></div></template>"
        "Notes <button aria-label=Close>x</button></div>"
        "<a href=/ad>Offer <iframe role=none src='data:text/html,<button>Accept</button>'></iframe>"
    )

    shown = (await tab.snapshot())["snapshot"]

    assert 'button "Close"' in shown
    assert 'button "Accept"' in shown
