from tests.support.backends import NO_PORT


async def test_an_opened_tab_is_listed_as_mine_and_becomes_the_current_one(arc):
    tab = await arc.open("<title>Orchard, east</title>")

    own = await arc.call("list_tabs", scope="own")
    current = await arc.call("get_current_tab")

    assert [(row["id"], row["title"]) for row in own["tabs"]] == [(tab.id, "Orchard, east")]
    assert own["tabs"][0]["inAgentWindow"] and not own["tabs"][0]["isActive"]
    assert (current["id"], current["mine"]) == (tab.id, True)


async def test_a_query_narrows_the_list_whatever_its_case(arc):
    await arc.open("<title>Apples</title>")
    pears = await arc.open("<title>Ripe Pears</title>")

    listed = await arc.call("list_tabs", query="ripe pear")

    assert [row["id"] for row in listed["tabs"]] == [pears.id]


async def test_closing_the_current_tab_makes_the_newest_other_one_current(arc):
    first = await arc.open("<title>First</title>")
    second = await arc.open("<title>Second</title>")

    closed = await arc.call("close_tab")

    assert (closed["tab"]["id"], closed["tab"]["mine"]) == (second.id, True)
    assert second.id not in [row["id"] for row in (await arc.call("list_tabs"))["tabs"]]
    assert (await arc.call("get_current_tab"))["id"] == first.id


async def test_a_change_never_falls_back_to_the_users_tab(arc):
    reply = await arc.fails("execute_javascript", code="document.title = 'taken'")

    assert reply["code"] == "no_target_tab"


async def test_an_unknown_tab_is_named_with_the_remedy(arc):
    reply = await arc.fails("execute_javascript", code="1", tab_id="404")

    assert reply["code"] == "tab_not_found"
    assert "404" in reply["error"] and "list_tabs" in reply["error"]


async def test_status_says_what_a_call_with_no_tab_would_use(arc):
    tab = await arc.open("<title>Mine</title>")

    status = await arc.call("arc_status")

    assert status["arc"]["running"]
    assert status["resolvesTo"]["mutating"]["tab"]["id"] == tab.id
    assert [row["id"] for row in status["ownTabs"]] == [tab.id]


async def test_user_names_the_one_tab_that_is_marked_active(arc, backend):
    ours = await arc.open("<title>Ours</title>")
    marked = [row["id"] for row in (await arc.call("list_tabs"))["tabs"] if row["isActive"]]
    if backend in ("arc", NO_PORT, "dia"):
        # The simulated user has no tab, and the agent's is not taken for theirs.
        assert marked == [] and await arc.fails("get_current_tab", tab_id="user")
        return
    (active,) = marked

    assert (await arc.call("get_current_tab", tab_id="user"))["id"] == active != ours.id
    await arc.call("claim_tab", tab_id="user")
    assert (await arc.call("release_tab", tab_id="user"))["tabId"] == active
