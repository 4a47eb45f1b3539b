async def test_closing_own_tabs_closes_those_and_no_other(arc):
    await arc.call("close_own_tabs")
    before = {row["id"] for row in (await arc.call("list_tabs"))["tabs"]}
    one, two = await arc.open("<title>One</title>"), await arc.open("<title>Two</title>")
    for tab_id in before:
        await arc.call("claim_tab", tab_id=tab_id)

    reply = await arc.call("close_own_tabs", include_stale=True)

    for tab_id in before:
        await arc.call("release_tab", tab_id=tab_id)
    assert reply["tabs"] == [{"id": one.id, "title": "One"}, {"id": two.id, "title": "Two"}]
    assert {row["id"] for row in (await arc.call("list_tabs"))["tabs"]} == before
    assert (await arc.call("close_own_tabs"))["closed"] == 0


async def test_a_claimed_tab_is_the_current_one_until_it_is_released(arc):
    first, second = await arc.open("<title>One</title>"), await arc.open("<title>Two</title>")

    await first.call("claim_tab", exclusive=True)
    assert (await arc.call("execute_javascript", code="document.title"))["result"] == "One"

    assert (await arc.call("release_tab"))["currentTabId"] == second.id
    assert (await first.fails("release_tab"))["code"] == "not_claimed"
    assert (await arc.fails("claim_tab", tab_id="404"))["code"] == "tab_not_found"
