import pytest


@pytest.fixture(scope="module")
async def tab(running_agent):
    tab = await running_agent.open("awkward.html")
    running_agent.opened.remove(tab.id)
    yield tab
    await tab.call("close_tab")


@pytest.mark.parametrize(
    ("tool", "selector", "arguments", "code"),
    [
        ("fill", "#late", {"value": "x"}, "value_not_kept"),
        ("fill", ".nameless", {"value": "x"}, "value_not_kept"),
        ("select_option", "#redrawn", {"option": "B"}, "value_not_kept"),
        ("click", "#dead", {}, "value_not_kept"),
        ("type", "#leaves", {"text": "x"}, "not_all_typed"),
    ],
)
async def test_what_the_page_did_not_take_is_a_failure(tab, tool, selector, arguments, code):
    assert (await tab.fails(tool, selector=selector, **arguments))["code"] == code


async def test_a_key_that_a_field_drops_is_warned_of(tab):
    assert "as it was" in (await tab.call("press_key", selector="#full", key="b"))["warning"]


async def test_a_password_does_not_follow_the_focus_into_a_plain_field(tab):
    await tab.fails("type", selector="#leaks", text="walrus")

    assert await tab.evaluate("plain.value") == ""


async def test_a_form_fails_the_row_that_was_dropped_but_not_one_that_became_a_tag(tab):
    fields = [{"selector": name, "value": "pear"} for name in ("#forgets", "#tags", "#locked")]

    reply = await tab.fails("fill_form", fields=fields)

    assert [row["ok"] for row in reply["fields"]] == [False, True, True]
    assert await tab.evaluate("[chips.textContent, locked.value]") == ["pear", "pear"]


async def test_a_frame_that_is_editable_as_a_whole_takes_text(tab):
    await tab.fill("#whole", "New")

    assert await tab.evaluate("whole.contentDocument.body.innerText.trim()") == "New"


async def test_a_transition_ends_in_a_hidden_tab(tab):
    await tab.click("#slide")

    await tab.fill("#inside", "x")

    await tab.call("wait_for_text", texts=["ended"])
    assert await tab.evaluate("ended.textContent") == "ended"


async def test_text_finds_what_a_person_would_mean(tab):
    meant = {"Don't save...": "curled", "yonder": "phrase", "Two lines": "lines"}
    meant |= {name: name.lower() for name in ("Faded", "Shut", "Inert", "Away")}
    found = await tab.evaluate(f"{list(meant)}.map((text) => A.one('text=' + text).id)")
    await tab.click("text=Erase")

    assert found == list(meant.values())
    assert (await tab.click("text=Erase"))["clicked"]["attrs"]["id"] == "behind"


async def test_a_snapshot_says_each_thing_once(tab):
    snapshot = (await tab.snapshot())["snapshot"]

    assert '"$1,299"' in snapshot and snapshot.count("Town") == 1
    assert next(line for line in snapshot.splitlines() if "Styled" in line).endswith("(checked)")


async def test_no_read_holds_a_secret_however_it_is_kept(tab):
    await tab.click("text=Reveal")

    replies = [
        await tab.snapshot(),
        await tab.call("get_html", selector="body"),
        await tab.call("query_elements", selector="input,secret-field"),
        await tab.fill("#sent", "hush-6", submit=True, settle_ms=300),
        await tab.agent.call("list_tabs"),
    ]

    assert [reply.raw for reply in replies if "hush-" in reply.raw or "ß" in reply.raw] == []
    assert replies[-2]["tab"]["url"].endswith("?password=[redacted]")
