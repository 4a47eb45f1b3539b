async def test_switching_to_an_own_tab_makes_it_the_current_one(arc):
    first = await arc.open("<title>First</title>")
    await arc.open("<title>Second</title>")

    reply = await first.call("switch_to_tab")

    assert (reply["action"], reply["tab"]["title"]) == ("switched", "First")
    assert (await arc.call("execute_javascript", code="document.title"))["result"] == "First"


async def test_switching_needs_a_tab_that_exists(arc):
    assert (await arc.fails("switch_to_tab"))["code"] == "invalid_arguments"
    assert (await arc.fails("switch_to_tab", tab_id="404"))["code"] == "tab_not_found"


async def test_spaces_add_up_or_are_said_to_be_missing(arc, site):
    listed = await arc.attempt("list_spaces")
    unknown = await arc.fails("focus_space", space="Nowhere")
    unopened = await arc.fails("open_url", url=site.page(""), space="Nowhere")

    assert unknown["code"] == unopened["code"] == listed.get("code", "space_not_found")
    if listed.ok:
        assert listed["tabsInSpaces"] + listed["topAppCount"] == listed["totalTabs"]
    else:
        assert listed["code"] == "unsupported" and "no spaces" in listed["error"]


async def test_a_little_arc_cannot_be_in_a_space(arc, site):
    reply = await arc.fails("open_url", url=site.page(""), space="Work", little_arc=True)

    assert reply["code"] == "invalid_arguments"
