"""Editors, sliders, list boxes and scripts that take Enter, with real input and with synthetic."""

import json

import pytest

TEXT = "def ripe(crates):\n    for crate in crates:\n\n\tyield (crate)\n"

# Each keeps its document in `text`, draws two lines of it, and shows all of it in `data-text`.
_MODEL = """<div id=box style="position: relative; min-height: 60px">{field}<pre id=drawn></pre>
    </div><script>
    let text = "one\\ntwo\\nthree\\nfour", from = 0, to = 0;
    const draw = () => {{
      drawn.textContent = text.split("\\n").slice(0, 2).join("\\n");
      box.dataset.text = text;
    }};
    let put = (added) => {{
      text = text.slice(0, from) + added + text.slice(to);
      from = to = from + added.length;
      draw();
    }};
    const on = (type, then) => keys.addEventListener(type, (event) => {{
      if (then(event) !== false) event.preventDefault();
    }});
    on("keydown", ({{ key, ctrlKey, metaKey }}) => {{
      if (key === "a" && (ctrlKey || metaKey)) [from, to] = [0, text.length];
      else if (key === "ArrowRight") from = to;
      else if (key === "Backspace") put("");
      else return false;
    }});
    const copies = () => on("copy", (e) => e.clipboardData.setData("text", text.slice(from, to)));
    const pastes = (when = (now) => now()) => on("paste", (event) => {{
      const pasted = event.clipboardData.getData("text");
      when(() => put(pasted));
    }});
    const types = () => on("beforeinput", (event) => put(event.data ?? "\\n"));
    {script};
    draw();
    </script>"""
_TINY = (
    "<textarea id=keys style='position: absolute; width: 1px; height: 1px; padding: 0'></textarea>"
)
EDITORS = {
    "a tiny textarea": _MODEL.format(field=_TINY, script="copies(); pastes(); types()"),
    "one that tells its text to nobody": _MODEL.format(field=_TINY, script="types()"),
    "one that pastes later": _MODEL.format(
        field=_TINY, script="copies(); types(); pastes((now) => setTimeout(now, 60))"
    ),
    "one whose paste lands between a select all and a copy": _MODEL.format(
        field=_TINY,
        script="""let due; pastes((now) => (due = now)); types();
            on("copy", () => { due?.(); due = null }); copies()""",
    ),
    "an editable element": _MODEL.format(
        field="<div id=keys contenteditable></div>",
        script="keys.append(drawn); copies(); pastes(); types()",
    ),
    "an EditContext": _MODEL.format(
        field="<div id=keys role=textbox></div>",
        script="""copies(); pastes(); keys.editContext = new EditContext();
            keys.editContext.ontextupdate = (event) => put(event.text)""",
    ),
}
DOCUMENT = "A.one('#box').dataset.text"


@pytest.fixture(params=["trusted", "synthetic"])
def how(request):
    return {"input": request.param, "settle_ms": 0}


@pytest.mark.parametrize("name", EDITORS)
async def test_an_editors_whole_document_is_replaced(arc, how, name):
    tab = await arc.open(EDITORS[name])

    filled = await tab.call("fill", selector="#keys", value=TEXT, **how)
    assert (await tab.evaluate(DOCUMENT), filled["filled"]["value"]) == (TEXT, TEXT)
    await tab.call("type", selector="#box", text="if a:\n  b", clear=True, **how)
    await tab.call("type", selector="#keys", text="()", **how)
    assert await tab.evaluate(DOCUMENT) == "if a:\n  b()"
    await tab.call("fill", selector="#keys", value="", **how)
    assert await tab.evaluate(DOCUMENT) == ""


@pytest.mark.parametrize(
    "script",
    [
        "copies(); on('paste', () => {})",
        "copies(); pastes(); const raw = put; put = (added) => raw(added.replace(/^\\s+/gm, ''))",
        "types(); addEventListener('keydown', (event) => event.stopPropagation(), true)",
    ],
    ids=["read-only", "drops indentation", "no select all"],
)
async def test_an_editor_that_does_not_take_the_text_is_left_as_it_was(arc, how, script):
    tab = await arc.open(_MODEL.format(field=_TINY, script=script))

    await tab.fails("fill", selector="#keys", value=TEXT, **how)

    assert await tab.evaluate(DOCUMENT) == "one\ntwo\nthree\nfour"


@pytest.mark.parametrize(
    "field", ["<textarea id=f></textarea>", "<div id=f contenteditable></div>"]
)
async def test_100_kb_of_lines_is_a_few_edits_and_not_one_for_each(arc, how, field):
    text = "".join(f"  crate {n:05} of plums\n" for n in range(4400)) + "end"
    tab = await arc.open(f"{field}<script>f.oninput = () => document.title += '.'</script>")
    held = "(A.one('#f').value ?? A.one('#f').innerText)"

    await tab.call("fill", selector="#f", value=text, **how)
    assert await tab.evaluate(held) == text
    await tab.call("trusted_type", selector="#f", text=text.upper(), clear=True, settle_ms=0)

    assert await tab.evaluate(held) == text.upper()
    assert len(await tab.evaluate("document.title")) < 6


async def test_an_editors_ref_outlasts_what_is_added_to_its_gutter_but_not_a_new_number(arc):
    tab = await arc.open(
        "<p aria-hidden=true id=order>17</p><p>Notes</p><div aria-hidden=true id=gutter><p>1</div>"
        "<textarea aria-label=Source></textarea>"
    )
    ref = (await tab.snapshot()).ref("textbox", "Source")

    await tab.evaluate("gutter.insertAdjacentHTML('beforeend', '<p>2<p>+')")
    await tab.fill(ref, "figs")
    await tab.evaluate("order.textContent = 18")

    assert (await tab.fails("fill", selector=ref, value="pears"))["code"] == "stale_ref"


@pytest.mark.parametrize("event", ["change", "mouseup", "pointerup", "keyup"])
async def test_a_slider_commits_whatever_the_page_waits_for(arc, how, event):
    tab = await arc.open(
        f"""<input id=s type=range max=1000 step=10 value=100><input id=a type=range step=any>
        <script>on{event} = (event) => document.title += event.target.value + ';'</script>"""
    )

    for selector, value in [("#s", "650"), ("#s", "0"), ("#a", "2.5")]:
        await tab.call("fill", selector=selector, value=value, **how)

    assert await tab.evaluate("document.title") == "650;0;2.5;"


@pytest.mark.parametrize("on_input", ["state = s.valueAsNumber", "s.value = state"])
async def test_a_concealed_slider_whose_script_takes_the_keys_commits(arc, how, on_input):
    tab = await arc.open(
        f"""<div style="width: 1px; overflow: hidden"><input id=s type=range value=60></div><script>
        let state = 60;
        s.oninput = () => ({on_input});
        s.onkeydown = (event) => {{
          event.preventDefault();
          s.value = document.title = state += /Up|Right/.test(event.key) ? 1 : -1;
        }};</script>"""
    )

    assert (await tab.call("fill", selector="#s", value="65", **how))["tab"]["title"] == "65"


@pytest.mark.parametrize(
    "keys", [["ArrowLeft", "ArrowRight"], ["ArrowRight", "ArrowLeft"], ["ArrowDown", "ArrowUp"]]
)
async def test_a_slider_that_a_script_draws_is_stepped_by_its_keys(arc, how, keys):
    tab = await arc.open(
        f"""<b id=s role=slider tabindex=0 aria-valuemin=0 aria-valuemax=100 aria-valuenow=20>o</b>
        <script>s.onkeydown = ({{ key }}) => {{
          const step = [-5, 5][{json.dumps(keys)}.indexOf(key)] ?? 0;
          s.ariaValueNow = document.title = +s.ariaValueNow + step;
        }}</script>"""
    )

    assert (await tab.call("fill", selector="#s", value="45", **how))["tab"]["title"] == "45"
    assert (await tab.fails("fill", selector="#s", value="101", **how))["code"] == "value_refused"
    between = await tab.fails("fill", selector="#s", value="52", **how)
    assert between["code"] == "value_not_kept" and between["tab"]["title"] in between["error"]


async def test_a_long_slider_is_crossed_by_its_page_keys(arc, how):
    tab = await arc.open(
        """<b id=s role=slider tabindex=0 aria-valuemin=0 aria-valuemax=9000 aria-valuenow=0>o</b>
        <script>const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -900, PageUp: 900 };
        s.onkeydown = ({ key }) => s.ariaValueNow = document.title = +s.ariaValueNow + steps[key]
        </script>"""
    )

    assert (await tab.call("fill", selector="#s", value="5398", **how))["tab"]["title"] == "5398"


async def test_a_list_box_gets_its_click_and_its_modifiers(arc, how):
    tab = await arc.open(
        """<select id=list multiple size=3><option>Ash<option>Birch<option>Cedar<option>Oak
        </select><script>list.onclick = () =>
          document.title += [...list.selectedOptions].map((at) => at.text[0]).join("") + ";"
        </script>"""
    )

    await tab.call("click", selector="text=Birch", **how)
    await tab.call("click", selector="text=Oak", modifiers=["Shift"], **how)
    await tab.call("click", selector="text=Cedar", modifiers=["Control", "Meta"], **how)
    await tab.call("select_option", selector="#list", option="Ash", settle_ms=0)

    assert await tab.evaluate("document.title") == "B;BCO;BO;A;"


@pytest.mark.parametrize(
    ("markup", "script"),
    [
        ("<input id=f>", "f.onkeyup = (e) => e.key === 'Enter' && (out.textContent += f.value)"),
        ("<form><textarea id=f></textarea><button>Go</button></form>", "takes(send)"),
        ("<form><input id=f></form>", "takes(() => setTimeout(send, 100))"),
        ("<div id=f contenteditable></div>", "takes(send)"),
    ],
    ids=["on keyup", "in a textarea", "a moment later", "in an editable element"],
)
async def test_enter_that_a_script_acts_on_is_a_success(arc, how, markup, script):
    tab = await arc.open(
        f"""{markup}<p id=out></p><script>
        const send = () => {{
          out.textContent += f.value ?? f.innerText;
          f.value = f.innerHTML = "";
        }};
        const takes = (then) => f.onkeydown = (e) => e.key !== "Enter" || (then(), false);
        {script}</script>"""
    )

    reply = await tab.call("fill", selector="#f", value="On my way", submit=True, **how)

    assert reply["submitted"] and "script" in reply["note"]
    assert await tab.evaluate("A.one('#out').textContent") == "On my way"


async def test_enter_that_only_makes_a_new_line_beside_a_clock_is_no_success(arc, how):
    tab = await arc.open(
        """<div id=f contenteditable></div><p id=clock>0</p><script>
        f.onkeydown = (event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          f.append(document.createElement("p"));
          setTimeout(() => setInterval(() => clock.textContent++, 100), 600);
        }</script>"""
    )

    reply = await tab.fails("fill", selector="#f", value="Hello", submit=True, **how)

    assert reply["code"] == "not_submitted"


BEHIND = """<style>body { margin: 0 } body > *, #go { position: absolute; left: 0; top: 0 }</style>
    <div id=card style="width: 300px; height: 300px">{behind}<button id=go>Go</button></div>
    <script>
    onclick = onmouseup = (e) => document.title += `${e.type[0]}-${e.target.id};`;
    onmessage = () => document.title += "frame;";
    const dodge = () => go.style.top = "100px";
    {script}</script>"""
DELETE = "<button id=delete style='width: 200px; height: 50px'>Delete</button>"
FRAME = """<iframe sandbox=allow-scripts style="border: 0; height: 50px"
    srcdoc="<script>onpointerdown = () => parent.postMessage(0, '*')</script>"></iframe>"""


def dodging(event, behind=DELETE):
    return BEHIND.replace("{behind}", behind).replace("{script}", f"go.on{event} = dodge")


@pytest.mark.parametrize(
    ("event", "behind"),
    [("pointerover", DELETE), ("pointerdown", DELETE), ("mousedown", ""), ("pointerover", FRAME)],
    ids=["on arrival", "under the press", "off its holder", "off a frame"],
)
async def test_a_real_click_follows_a_target_that_moves_and_leaves_nothing_behind(
    arc, event, behind
):
    tab = await arc.open(dodging(event, behind))

    await tab.click("#go", input="trusted")

    assert await tab.evaluate("document.title") == "m-go;c-go;"


async def test_trusted_click_fails_if_its_target_moves_before_the_release(arc):
    tab = await arc.open(dodging("mousedown"))

    reply = await tab.fails("trusted_click", selector="#go")

    assert reply["code"] == "element_moved"
    assert await tab.evaluate("document.title") == "m-go;"


async def test_an_element_is_described_as_it_was_named_when_it_was_hit(arc, how):
    tab = await arc.open(
        """<button title="Invoice 17" aria-pressed=false
        onclick="this.ariaPressed = true; this.title = this.textContent = 'Invoice 18'">Pay 17"""
    )

    clicked = (await tab.call("click", selector="button", **how))["clicked"]

    assert (clicked["nameWhenHit"], clicked["text"]) == ("Pay 17", "Invoice 18")
    assert clicked["attrs"]["aria-pressed"] == "true"


async def test_an_action_that_changes_the_selection_says_what_is_selected(arc):
    tab = await arc.open("<input id=a value='ripe figs'><input id=b type=password value=hush>")

    whole = await tab.call("press_key", selector="#a", key="Control+a")
    same = await tab.call("press_key", key="Shift")
    phrase = await tab.call("select_text", text="figs")
    secret = await tab.call("press_key", selector="#b", key="Control+a")

    assert whole["selection"] == "ripe figs"
    assert not any("selection" in reply for reply in (same, phrase, secret))
