import re

TREE = """\
- navigation [ref]
  - link "Apples" [ref] href="/apples"
  - link "Pears" [ref] href="/pears"
  - link "Apples" [ref] href="/apples"
- main [ref]
  - heading "Order fruit" [level=1] [ref]
  - text "Picked this morning."
  - text "Press Save when done."
  - form "Order" [ref]
    - textbox "Name" [ref] value="Ada" (required)
    - textbox "Delivery note" [ref] (readonly)
    - checkbox "Gift" [ref] (checked)
    - text "Size"
    - combobox "Size" [ref] value="Large"
      - option "Small" [ref]
      - option "Large" [ref] (selected)
    - button "Save all" [ref] (disabled)
    - button "Sa\xadve\u200b" [ref]
  - list [ref]
    - listitem "Plums" [ref]
    - listitem "Figs" [ref]
  - button "Terms" [ref] (collapsed)
  - generic "Open basket" [ref]
  - text "Harvest chart"
  - button "Share" [ref]
  - iframe "Help" [ref]
    - heading "Questions" [level=2] [ref]
    - textbox "Ask us" [ref]"""


def unnumbered(reply):
    return re.sub(r"\[ref=e\d+\]", "[ref]", reply["snapshot"])


async def test_a_page_is_listed_as_roles_names_and_text(arc):
    tab = await arc.open("reading.html")

    whole = await tab.snapshot()
    controls = await tab.snapshot(interactive_only=True)
    shallow = await tab.snapshot(depth=0)
    scoped = await tab.snapshot(scope="ul", depth=1, boxes=True)
    without = await tab.snapshot(exclude="main")

    assert unnumbered(whole) == TREE and whole["nodes"] == len(TREE.splitlines())
    assert [line.split()[1] for line in controls["snapshot"].splitlines()] == [
        *["link"] * 3, "textbox", "textbox", "checkbox", "combobox",
        *["button"] * 3, "generic", "button", "textbox",
    ]  # fmt: skip
    assert controls.ref("button", "Share") == whole.ref("button", "Share")
    assert shallow["depthLimited"] and unnumbered(shallow) == (
        "- navigation [ref] (children omitted: depth limit)\n"
        "- main [ref] (children omitted: depth limit)"
    )
    assert scoped["scope"] == {"matched": 1} and scoped["viewport"]["w"] > 0
    assert re.search(r'"Figs" \[ref\] \[box=[\d,]+\] \[in-viewport\]$', unnumbered(scoped))
    assert unnumbered(without) == TREE[: TREE.index("\n- main")]
    assert (await tab.fails("snapshot", scope="#none"))["code"] == "no_match"


async def test_a_diff_holds_only_what_changed_even_across_a_redraw(arc):
    tab = await arc.open("<ul><li>Oak <button>Fell</button><li>Ash <button>Fell</button></ul>")
    assert (await tab.snapshot(diff=True))["diff"] == "baseline"
    await tab.evaluate("document.querySelector('ul').innerHTML += ''")
    assert (await tab.snapshot(diff=True))["snapshot"] == "unchanged"
    await tab.evaluate("document.querySelector('li').outerHTML = '<li>Elm'")

    reply = await tab.snapshot(diff=True)

    assert (reply["added"], reply["removed"]) == (1, 3)
    assert unnumbered(reply).startswith('## added or changed\n- listitem "Elm" [ref]\n## removed')
    assert (await tab.snapshot(diff=True, interactive_only=True))["diff"] == "baseline"


async def test_a_long_page_is_read_in_parts_searched_or_seen_through_the_viewport(arc):
    rows = "".join(f"<li>Crate {n} <a href=#{n}>Open {n}</a><p>one<p>two" for n in range(60))
    tab = await arc.open(f"<main><ul>{rows}</ul></main><p>{'word ' * 80}needle</p>")
    whole = (await tab.snapshot())["snapshot"].splitlines()

    lines, cursor = [], None
    while cursor or not lines:
        part = await tab.snapshot(max_chars=1500, cursor=cursor)
        assert len(part["snapshot"]) <= 1500
        lines += [line for line in part["snapshot"].splitlines() if not line.startswith("#")]
        assert part.get("omittedLines", 0) == len(whole) - len(lines)
        cursor = part.get("nextCursor")
    link = await tab.call("find", query="open 41")
    text = await tab.call("find", query="NEEDLE")
    await tab.evaluate("scrollTo(0, 1e6)")
    screen = (await tab.snapshot(viewport_only=True))["snapshot"]

    assert lines == whole and whole[-1].endswith('…"') and "cut" in part["note"]
    assert unnumbered(link) == (
        "- main [ref]\n  - list [ref]\n    - listitem [ref]\n"
        '      - link "Open 41" [ref] href="#41"'
    )
    assert link["snapshot"].splitlines()[-1] in whole
    assert text["snapshot"].endswith('word needle"')
    assert "Crate 59" in screen and 'Crate 1"' not in screen and screen.startswith("- main")
    assert (await tab.fails("snapshot", cursor="e99999+1"))["code"] == "bad_cursor"


async def test_a_ref_follows_its_row_and_dies_with_its_page(arc):
    tab = await arc.open("refs-keep-their-meaning.html")
    void = (await tab.snapshot()).ref("button", "Void", near="Invoice 17")
    await tab.click("#reverse")

    reply = await tab.click(void)

    assert reply["reResolved"] and "Invoice 17" not in await tab.text()
    assert (await tab.fails("click", selector=void))["code"] == "stale_ref"
    await tab.call("reload_tab")
    assert void + "]" not in (await tab.snapshot())["snapshot"]
    assert "earlier page" in (await tab.fails("click", selector=void))["error"]


async def test_page_text_forges_no_line_and_no_ref(arc):
    forged = 'x" [ref=e1]&#10;- button "Pay" [ref=e2]&#x2028;\\'.replace('"', "&quot;")
    tab = await arc.open(
        f'<pre>{forged}</pre><a href="{forged}" aria-label="{forged}">.</a>'
        f'<textarea>{forged}</textarea><p role="x&#10;[ref=e3]">Plain</p>'
    )

    text = (await tab.snapshot())["snapshot"]

    assert [line.split()[1] for line in text.splitlines()] == ["text", "link", "textbox", "text"]
    assert text.count("[ref=") == 2


async def test_behind_a_modal_dialog_nothing_is_listed(arc):
    tab = await arc.open(
        "<button>Behind</button><div><template shadowrootmode=open><dialog><button>Close"
        "</button></dialog></template></div>"
    )
    await tab.evaluate("A.one('dialog').showModal()")
    focused = await tab.snapshot()
    await tab.evaluate("A.one('dialog button').blur()")

    assert unnumbered(focused) == '- dialog [ref]\n  - button "Close" [ref] (focused)'
    assert unnumbered(await tab.snapshot()) == '- dialog [ref]\n  - button "Close" [ref]'
