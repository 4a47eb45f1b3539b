"""An extract is a read, until it scrolls."""

import pytest

LIST = "<ul><li>One<li>Two</ul>"


@pytest.mark.parametrize(("name", "value"), [("READ_ONLY", 1), ("BLOCKED_ORIGINS", "127.0.0.1")])
async def test_a_limit_on_changes_refuses_only_the_scrolling(guarded, users_tab, site, name, value):
    async with guarded(**{name: value}) as agent, users_tab(site.page(LIST)) as tab_id:
        read = await agent.call("extract", tab_id=tab_id, selector="li")
        refusal = await agent.fails("extract", tab_id=tab_id, selector="li", scroll=True)

    assert (read["count"], refusal["rule"]) == (2, f"ARC_MCP_{name}")
    assert [line["tool"] for line in agent.audited()] == ["extract"]


async def test_scrolling_is_audited_and_never_falls_back_to_the_users_tab(guarded):
    async with guarded() as agent:
        refusal = await agent.fails("extract", selector="li", scroll=True)
        tab = await agent.open(LIST)
        await tab.call("extract", selector="li")
        await tab.call("extract", selector="li", scroll=True)

        assert refusal["code"] == "no_target_tab"
        assert [line["tool"] for line in agent.audited()] == ["extract", "open_url", "extract"]
