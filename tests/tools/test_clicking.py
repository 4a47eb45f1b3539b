"""click, hover and scroll. What their events look like is tested in tests/page_js."""

NOTES_CLICKS = "<script>onclick = e => document.title += e.composedPath()[0].id + ';'</script>"


async def test_what_a_person_could_not_click_is_refused_and_nothing_is_clicked(arc):
    tab = await arc.open(
        """<button id=off disabled><b id=inside>Off</b></button>
        <fieldset disabled><label id=label><input type=checkbox>Box</label></fieldset>
        <div role=button id=aria aria-disabled=true>Aria</div>
        <p inert><button id=inert>Inert</button></p><button id=gone hidden>Gone</button>
        <p style="position: relative"><button id=under>Under</button>
        <i id=veil style="position: absolute; inset: -5px"></i></p>"""
        + NOTES_CLICKS
    )

    for selector, code in [
        ("#inside", "disabled"),
        ("#label", "disabled"),
        ("#aria", "disabled"),
        ("#inert", "inert"),
        ("#gone", "not_visible"),
        ("#under", "covered"),
        ("#nothing", "no_match"),
    ]:
        assert (await tab.fails("click", selector=selector, strict=True, settle_ms=0))[
            "code"
        ] == code
    assert await tab.evaluate("document.title") == ""

    covered = await tab.click("#under")
    assert covered["coveredBy"] == "<i#veil>" and covered["warning"]
    assert "not displayed" in (await tab.click("#gone"))["warning"]
    assert await tab.evaluate("document.title") == "under;gone;"


async def test_a_caption_that_lets_the_pointer_through_stands_for_the_shape_under_it(arc):
    tab = await arc.open(
        """<svg><g><rect width=200 height=40 onclick="document.title += 'bar;'"/>
          <g><text y=20 pointer-events=none>Umsatz</text></g></g></svg>
        <div style="display: grid"><i style="grid-area: 1/1" onclick="document.title += 'tile'"></i>
          <b style="grid-area: 1/1; pointer-events: none" id=tile>Kachel</b></div>
        <div style="display: grid"><b style="grid-area: 1/1; pointer-events: none" id=off>Aus</b>
          <i style="grid-area: 1/1" class=veil></i></div>"""
    )

    bar = await tab.call("click", selector="text=Umsatz", settle_ms=0)
    await tab.call("click", selector="#tile", strict=True, settle_ms=0)
    veiled = await tab.fails("click", selector="#off", strict=True)

    assert await tab.evaluate("document.title") == "bar;tile"
    assert (bar.get("coveredBy"), veiled["coveredBy"]) == (None, "<i.veil>")


async def test_a_click_lands_on_what_was_meant(arc):
    tab = await arc.open(
        """<div id=card style="display: grid; place-items: center; height: 200px">
          Invoice<button id=remove style="position: absolute">Delete</button></div>
        <ul><li style="width: min-content"><a id=link href=#>Reports</a></ul>
        <label id=drawn><input id=box type=checkbox hidden>Drawn by the page</label>
        <p id=host><template shadowrootmode=open><button id=shadow>Inner</button></template></p>
        <style>#host { display: inline-block }</style>
        <p style="height: 3000px"></p><button id=far>Far</button>"""
        + NOTES_CLICKS
    )

    for selector in ("#card", "li", "#box", "#host", "#far"):
        assert "coveredBy" not in await tab.click(selector, strict=True)

    assert await tab.evaluate("document.title") == "card;link;drawn;box;shadow;far;"


async def test_a_click_that_the_page_did_not_take_says_so(arc):
    tab = await arc.open(
        """<input id=box type=checkbox onclick="return false">
        <form><input name=town required><button>Send</button></form>
        <button id=shy onmouseover="this.remove()">Shy</button>
        <p id=list style="height: 50px; overflow: auto" onscroll="row.textContent = 'Row 9'">
        <button id=row style="margin-top: 900px" onclick="document.title = 'Hit'">Row 1</button>"""
    )

    for selector, code in [
        ("#box", "value_not_kept"),
        ("#shy", "element_changed"),
        ("#row", "element_changed"),
    ]:
        assert (await tab.fails("click", selector=selector, settle_ms=0))["code"] == code
    assert [field["name"] for field in (await tab.click("text=Send"))["invalid"]] == ["town"]
    assert await tab.evaluate("document.title") == ""


async def test_a_button_that_is_redrawn_when_a_field_loses_the_focus_is_clicked_once(arc):
    tab = await arc.open(
        """<input onblur="bar.innerHTML += ''"><button id=item onmousedown="this.remove()">Item
        </button><p id=bar><button onclick="document.title += 'Saved'">Save</button></p>"""
    )
    await tab.fill("input", "x")

    saved = await tab.click("text=Save")

    assert saved["tab"]["title"] == "Saved" and "warning" not in saved
    assert "under the press" in (await tab.click("#item"))["warning"]


async def test_a_dialog_that_an_action_closes_says_so_to_the_page(arc):
    tab = await arc.open(
        """<button id=ask onclick="box.showModal()">Ask</button>
        <dialog id=box onclose="document.title += this.returnValue + ';'">
        <form method=dialog><button value=yes>Yes</button></form></dialog>"""
    )

    await tab.click("#ask")
    assert (await tab.fails("click", selector="#ask"))["code"] == "inert"
    await tab.call("press_key", key="Escape", settle_ms=0)
    await tab.click("#ask")
    reply = await tab.click("text=Yes", settle_ms=100)

    assert reply["settled"] and reply["tab"]["title"] == ";yes;"


async def test_settling_counts_changes_and_reports_a_navigation(arc):
    target = arc.site.page("<title>Arrived</title>")
    tab = await arc.open(
        f"""<button id=idle>Idle</button><button id=route onclick="history.pushState(0, '', '?b')">
        Route</button><p id=host><template shadowrootmode=open>
        <button id=draw onclick="this.append('!')">Draw</button></template></p>
        <a href="{target}">Leave</a>"""
    )

    assert "settledMs" not in await tab.click("#idle")
    idle = await tab.click("#idle", settle_ms=20)
    assert (idle["settled"], idle["mutations"], idle["settledMs"]) == (True, 0, 0)
    assert "navigated" not in idle and "newTabs" not in idle
    assert (await tab.click("#draw", settle_ms=20))["mutations"] == 1
    assert (await tab.click("#route", settle_ms=20))["navigated"]

    left = await tab.click("text=Leave", settle_ms=20)
    assert left["navigated"] and left["settledMs"] is None and left["urlBefore"].endswith("?b")
    assert await tab.evaluate("document.title") == "Arrived"


async def test_a_page_that_never_goes_quiet_is_reported_as_unsettled(arc):
    tab = await arc.open(
        """<button onclick="spin()">Go</button><script>
        // Unlike a timer or a request, a message waits for nothing outside the page.
        const { port1, port2 } = new MessageChannel(), spin = () => port2.postMessage(0);
        port1.onmessage = () => {
          for (const end = Date.now() + 10; Date.now() < end; );
          spin(document.body.dataset.at = Date.now());
        };
        </script>"""
    )

    reply = await tab.click("button", settle_ms=1400)

    assert reply["settled"] is False and reply["mutations"] and reply["settleNote"]


async def test_scroll_moves_the_box_that_a_person_would(arc):
    tab = await arc.open(
        """<style>body { margin: 0; display: flex; height: calc(100vh + 8px) }
        nav, main, dialog { overflow: auto } p { height: 5000px; margin: 0 }</style>
        <nav id=side style="width: 150px"><p></p></nav>
        <main id=main style="flex: 1; scroll-behavior: smooth" onscroll="document.title += '.'">
        <p></p><h2>End</h2></main><dialog id=terms style="height: 200px"><p>Terms</p></dialog>"""
    )

    down = await tab.call("scroll", amount=300)
    assert (down["box"], down["scrollY"], down["moved"]) == ("<main#main>", 300, 300)
    assert (await tab.call("scroll", direction="top"))["scrollY"] == 0
    assert (await tab.call("scroll", direction="up"))["note"]
    assert (await tab.call("scroll", selector="nav", direction="down"))["box"] == "<nav#side>"
    shown = (await tab.call("scroll", selector="h2", verbose=True))["scrolledTo"]
    assert 0 < shown["rect"]["y"] < down["viewport"]
    assert (await tab.evaluate("document.title")).startswith("...")

    await tab.evaluate("document.querySelector('dialog').showModal()")
    assert (await tab.call("scroll"))["box"] == "<dialog#terms>"


async def test_scroll_moves_a_plain_page_unless_it_is_locked(arc):
    tab = await arc.open(
        """<textarea>\n\n\n\n\n\n\nx</textarea><p style="height: 9000px"></p>
        <script>onscroll = () => document.title = scrollY</script>"""
    )

    reply = await tab.call("scroll")
    assert (reply["scrollY"], reply["tab"]["title"], reply.get("box")) == (800, "800", None)

    await tab.evaluate("document.body.style.overflow = 'hidden'")
    assert (await tab.fails("scroll"))["code"] == "scroll_locked"


async def test_a_script_acts_through_the_helper(arc):
    tab = await arc.open(
        """<form onsubmit="document.title = this.town.value; return false">
        <label>Town <input name=town></label><button type=button onmouseover="this.id = 'over'"
        onclick="this.textContent = 'Done'">Go</button></form>"""
    )

    result = await tab.evaluate(
        """const [town, go] = [A.one('label=Town'), A.one('text=Go')];
        return [A.setValue(town, 'El'), A.typeChar(town, 'y'), A.key(town, 'Enter'), document.title,
          A.hover(go), go.id, A.click(go), A.describe(go).text, A.visible(go), A.disabled(go),
          A.coveredBy(go), A.center(go).x > 0, A.control(go) === go, A.all('input').length,
          A.one('table'), A.all('ref=e999', null, {soft: true})]"""
    )

    assert result[:8] == [True, True, False, "Ely", True, "over", True, "Done"]
    assert result[8:] == [True, False, None, True, True, 1, None, []]
    for code, words in [
        ("A.click('button')", "needs an element"),
        ("A.key(A.one('input'), 'Entre')", "one character"),
        ("A.setValue(A.one('button'), 'x')", "cannot be typed"),
    ]:
        assert words in (await tab.fails("execute_javascript", code=code))["error"]
