"""fill, fill_form, select_option, type and press_key."""

import asyncio

VALUES = "[...document.querySelectorAll('input, textarea, select')].map(field => field.value)"


async def test_what_a_field_cannot_take_is_refused_and_the_field_is_left_alone(arc):
    tab = await arc.open(
        """<input id=text value=kept><input id=range type=range max=9 value=4>
        <input id=time type=time value=10:00><input id=box type=checkbox><input id=gone hidden>
        <fieldset disabled><input id=off></fieldset><select id=list><option>One</select>
        <input id=stubborn value=mine oninput="queueMicrotask(() => this.value = 'mine')">
        <input id=deaf onbeforeinput="return false"><p id=prose>Prose</p>"""
    )
    before = await tab.evaluate(VALUES)

    for selector, value, code, words in [
        ("#text", "two\nlines", "value_refused", "line break"),
        ("#range", "10", "value_refused", "min, max"),
        ("#time", "noon", "value_refused", "HH:MM"),
        ("#box", "true", "not_a_field", "click"),
        ("#list", "One", "not_a_field", "select_option"),
        ("#prose", "x", "not_a_field", "textarea"),
        ("#gone", "x", "not_visible", "not displayed"),
        ("#off", "x", "disabled", "disabled"),
        ("#stubborn", "yours", "value_not_kept", "old value"),
        ("#deaf", "x", "value_not_kept", "type"),
    ]:
        reply = await tab.fails("fill", selector=selector, value=value, settle_ms=0)
        assert reply["code"] == code and words in reply["error"], reply

    assert await tab.evaluate(VALUES) == before


async def test_a_value_may_be_reformatted_but_not_changed(arc):
    tab = await arc.open("<input oninput='this.value = this.dataset.becomes'>")

    for value, becomes, ok in [
        ("ab12", "AB-12", True),
        ("5550104477", "+1 (555) 010-4477", True),
        ("12", "$12.00", True),
        ("1234.5", "1,234.50", True),
        ("1234.5", "1.234,50 €", True),
        ("", "__/__", True),
        ("1.5", "15", False),
        ("1.5", "$15", False),
        ("-5", "5", False),
        ("12", "120", False),
        ("abcdef", "abc", False),
        ("", "back again", False),
    ]:
        await tab.evaluate(
            f"const f = A.one('input'); f.value = 'old'; f.dataset.becomes = '{becomes}'"
        )
        reply = await tab.attempt("fill", selector="input", value=value, settle_ms=0)
        assert (reply.ok, "note" in reply) == (ok, ok), reply


async def test_fill_sends_one_input_and_one_change_and_can_empty_a_field(arc):
    tab = await arc.open(
        """<label for=a>Name</label><input id=a value=old><input id=b type=date>
        <div contenteditable><p>One</p><p>Two</p></div>
        <script>oninput = onchange = e => document.title += e.type[0] + e.target.id</script>"""
    )

    await tab.fill("text=Name", "new")
    await tab.fill("#b", "2031-02-27")
    await tab.fill("#a", "")
    assert await tab.evaluate(f"[document.title, {VALUES}]") == ["iacaibcbiaca", ["", "2031-02-27"]]

    for text in ("First\nSecond line", ""):
        await tab.fill("div", text)
        kept = await tab.evaluate("A.one('div').innerText")
        assert kept.replace("\xa0", " ").replace("\n\n", "\n").strip() == text


async def test_text_goes_into_the_field_that_was_named_or_nowhere(arc):
    tab = await arc.open(
        """<input id=other><input id=decoy onfocus="other.focus()">
        <input id=late onbeforeinput="other.focus()">
        <p oninput="this.innerHTML = '<input name=redrawn value=Old>'"><input name=redrawn></p>"""
    )

    assert (await tab.fails("type", selector="#decoy", text="x"))["code"] == "focus_refused"
    await tab.fill("#decoy", "x")
    for selector in ("#late", "[name=redrawn]"):
        assert (await tab.fails("fill", selector=selector, value="x"))["code"] == "value_not_kept"

    assert await tab.evaluate(VALUES) == ["", "x", "", "Old"]


async def test_names_that_shadow_the_documents_own_and_editable_frames_are_no_obstacle(arc):
    names = """body hasFocus execCommand getSelection elementFromPoint createEvent createRange
        createElement createElementNS defaultView documentElement scrollingElement hidden
        querySelector querySelectorAll activeElement"""
    tab = await arc.open(
        "".join(f"<form name={name}></form>" for name in names.split())
        + """<input id=a onblur="go.disabled = false">
        <button id=go disabled onclick="a.value += '!'">Go</button>
        <iframe onload="this.contentDocument.designMode = 'on'"></iframe>
        <p style="height: 3000px">"""
    )

    await tab.fill("#a", "x")
    await tab.call("type", selector="#a", text="y", delay_ms=1)
    await tab.click("#go", settle_ms=1)
    await tab.call("press_key", key="Tab", settle_ms=0)

    assert (await tab.fill("iframe", "Dear Al"))["filled"]["text"] == "Dear Al"
    assert (await tab.call("scroll"))["moved"] == 800
    assert await tab.evaluate("A.one('#a').value") == "xy!"


async def test_twenty_fills_at_once_land_in_their_own_fields(arc):
    tab = await arc.open("".join(f"<label>Field {n}. <input></label>" for n in range(20)))

    await asyncio.gather(*(tab.fill(f"label=Field {n}.", f"value {n}") for n in range(20)))

    assert await tab.evaluate(VALUES) == [f"value {n}" for n in range(20)]


async def test_submit_happens_once_or_fails_with_the_reason(arc):
    tab = await arc.open(
        """<form><input id=plain><input><button id=first>Go</button><button>Other</button></form>
        <form><textarea id=area></textarea><input></form>
        <form><input id=own onkeydown="this.form.requestSubmit()"></form>
        <form><input id=short minlength=4><input name=town required></form>
        <form><input id=off><button disabled>Go</button></form>
        <form><input id=taken onkeydown="return false"></form><input id=alone>
        <script>onsubmit = e => { e.preventDefault(); document.title += `${e.submitter?.id};` }
        </script>"""
    )

    for name in ("plain", "area", "own"):
        reply = await tab.fill(f"#{name}", "x", submit=True)
        assert reply["submitted"] and reply["hasForm"] and reply["filled"]["value"] == "x"
    failures = {
        name: await tab.fails("fill", selector=f"#{name}", value="x", submit=True, settle_ms=0)
        for name in ("short", "off", "taken", "alone")
    }

    assert {reply["code"] for reply in failures.values()} == {"not_submitted"}
    assert [field["name"] for field in failures["short"]["invalid"]] == ["short", "town"]
    assert not failures["alone"]["hasForm"]
    assert await tab.evaluate("document.title") == "first;undefined;undefined;"


ORDER = """<form onsubmit="document.title = new URLSearchParams(new FormData(this)); return false">
    <input name=who><select name=size><option value=s>Small<option value=l>Large</select>
    <select name=top multiple><option>Ham<option selected>Egg<option>Corn</select>
    <label><input name=gift type=checkbox hidden> <a href=#terms>Wrap it</a></label>
    <input name=news type=checkbox checked>
    <label><input name=tip type=radio value=y>Yes</label>
    <label><input name=tip type=radio value=n>No</label>
    <b role=switch aria-checked=false onclick="this.ariaChecked = true">Rush</b>
    <button>Order</button></form>"""


def fields(**values):
    return [{"selector": f"[name={name}]", "value": value} for name, value in values.items()]


async def test_fill_form_sets_every_kind_of_field_and_submits(arc):
    tab = await arc.open(ORDER)
    rows = fields(who="Al", size="Large", top='["Ham","Corn"]', gift=True, news="false", tip="no")

    reply = await tab.call(
        "fill_form", fields=[*rows, {"selector": "b", "value": "on"}], submit=True, settle_ms=0
    )

    assert (reply["filled"], reply["failed"], reply["submitted"]) == (7, 0, True)
    assert reply["tab"]["title"] == "who=Al&size=l&top=Ham&top=Corn&gift=on&tip=n"
    assert await tab.evaluate("A.one('b').ariaChecked") == "true"


async def test_a_failed_row_stops_the_submission_but_not_the_other_rows(arc):
    tab = await arc.open(ORDER)
    rows = [{"selector": "[[", "value": ""}, *fields(no="x", size="Huge", news="maybe", who="Al")]

    reply = await tab.fails("fill_form", fields=rows, submit=True, settle_ms=0)

    codes = ["invalid_selector", "no_match", "no_such_option", "value_refused", None]
    assert [row.get("code") for row in reply["fields"]] == codes
    assert (reply["filled"], reply["failed"], reply["tab"]["title"]) == (1, 4, "")
    assert (await tab.evaluate(VALUES))[0] == "Al"


async def test_select_option_chooses_only_what_a_person_could(arc):
    tab = await arc.open(
        """<select id=tree onchange="document.title += this.value"><option>Ash<option value=b>Birch
        <optgroup disabled><option>Cedar</optgroup></select><select id=off disabled></select>
        <select id=fixed onchange="this.value = 'A'"><option>A<option>B</select><p id=p>x</p>"""
    )

    async def choose(selector, option):
        return await tab.attempt("select_option", selector=selector, option=option, settle_ms=0)

    assert (await choose("#tree", "Birch"))["selected"] == {"value": "b", "text": "Birch"}
    assert (await choose("#tree", "b"))["tab"]["title"] == "b"
    missing = await choose("#tree", "Oak")
    assert (missing["total"], missing["available"][0]["text"]) == (3, "Ash")
    for selector, option, code in [
        ("#tree", "Cedar", "disabled"),
        ("#off", "A", "disabled"),
        ("#fixed", "B", "value_not_kept"),
        ("#p", "A", "not_a_select"),
    ]:
        assert (await choose(selector, option))["code"] == code
    assert (await tab.click("#tree option"))["tab"]["title"] == "bAsh"


async def test_type_appends_clears_follows_the_focus_and_counts_what_went_in(arc):
    tab = await arc.open(
        """<input id=mail type=email value=al><input id=short maxlength=3>
        <input id=digits oninput="this.value = this.value.replace(/\\D/g, '')">
        <p oninput="event.target.nextSibling.focus()"><input id=code><input><button
        onclick="document.title = 'Pressed'">Go</button></p>"""
    )

    assert (await tab.call("type", selector="#mail", text="é🌱@"))["value"] == "alé🌱@"
    slow = await tab.call("type", selector="#mail", text="bob", clear=True, delay_ms=1)
    assert (slow["value"], slow["valueMatches"], slow["kind"]) == ("bob", True, "email")
    for selector, text, inserted in [("#short", "abcde", 3), ("#digits", "1a1", 2)]:
        assert (await tab.fails("type", selector=selector, text=text))["inserted"] == inserted
    strayed = await tab.fails("type", selector="#code", text="12 ")
    assert (strayed["inserted"], strayed["tab"]["title"]) == (2, "")
    assert await tab.evaluate(VALUES) == ["bob", "abc", "11", "1", "2"]
    for bad in ({"text": ""}, {"text": "a\tb"}, {"text": "a" * 200, "delay_ms": 250}):
        assert (await tab.fails("type", selector="#mail", **bad))["code"] == "invalid_arguments"


async def test_press_key_says_where_the_key_went(arc):
    tab = await arc.open(
        """<input id=a name=first><p id=keys onkeydown="document.title = event.key; return false">x
        <p style="height: 5000px">"""
    )

    async def press(key, **arguments):
        return await tab.attempt("press_key", key=key, settle_ms=0, **arguments)

    assert (await press("End"))["target"] == {"tag": "body"}
    assert await tab.evaluate("scrollY") > 1000
    assert (await press("x", selector="#a"))["target"] == {
        "tag": "input",
        "id": "a",
        "name": "first",
    }
    assert (await press("y"))["usedFocusedElement"]
    taken = await press("Escape", selector="#keys")
    assert taken["defaultPrevented"] and taken["tab"]["title"] == "Escape"
    assert (await press("Entre"))["code"] == "unknown_key"
    assert await tab.evaluate(VALUES) == ["xy"]


async def test_a_secret_is_in_no_reply(arc):
    tab = await arc.open(
        """<form><input id=a type=password pattern=x
        oninput="this.setAttribute('value', this.value); console.log('typed', this.value)">
        <input id=b autocomplete=one-time-code maxlength=7
        oninput="this.value = this.value.slice(0, 6)"></form>"""
    )
    await tab.call("capture_start")

    replies = [
        await tab.fill("#a", "walrus"),
        await tab.call("capture_read"),
        await tab.fails("fill", selector="#a", value="walrus", submit=True, settle_ms=0),
        await tab.call("type", selector="#a", text="walrus"),
        await tab.call("press_key", key="§", settle_ms=0),
        await tab.click("#a", verbose=True),
        await tab.fails("fill", selector="#b", value="walrus1", settle_ms=0),
        await tab.fails("type", selector="#b", text="walrus"),
        await tab.fails("fill_form", fields=[{"selector": "#b", "value": "walruswalrus"}]),
    ]

    assert [reply for reply in replies if "walrus" in reply.raw or "§" in reply.raw] == []
    assert await tab.evaluate("A.one('#a').value.length") == 13
