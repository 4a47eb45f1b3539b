"""A frame is held to the rules by its own origin, whatever page it is in."""

FORM = "<label>Note <input></label><label>Password <input type=password></label><p>Balance 42"


async def framed(agent, site):
    return await agent.open(f'<iframe src="{site.page(FORM, host="localhost")}"></iframe>')


async def test_a_blocked_frame_is_read_but_not_changed(guarded, site):
    async with guarded(BLOCKED_ORIGINS="localhost") as agent:
        tab = await framed(agent, site)
        note = (await tab.snapshot()).ref("textbox", "Note")

        refusals = [
            await tab.fails("fill", selector=note, value="x"),
            await tab.fails("trusted_type", selector=note, text="x"),
            await tab.fails("trusted_click", selector=note),
        ]

        assert {refusal["rule"] for refusal in refusals} == {"ARC_MCP_BLOCKED_ORIGINS"}
        assert (await tab.call("query_elements", selector=note))["elements"][0]["value"] == ""
        assert sum("localhost" in str(line.get("error")) for line in agent.audited()) == 3


async def test_with_blocked_reads_a_frame_is_only_named(guarded, site):
    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=1) as agent:
        tab = await framed(agent, site)

        page, (row,) = await tab.snapshot(), (await tab.call("list_frames"))["frames"]
        text = await tab.fails("get_page_content", selector="iframe")

        assert "not inspected: the user's rules forbid it" in page["snapshot"]
        assert "Balance" not in (await tab.call("read_page")).raw
        assert "Balance" not in page.raw + text.raw and text["blocked"]
        assert (row["readable"], row["url"]) == (False, f"http://localhost:{site.port}")


async def test_secrets_are_protected_inside_a_frame(guarded, site):
    async with guarded(PROTECT_SECRETS=1) as agent:
        tab = await framed(agent, site)
        page = await tab.snapshot()
        note, password = page.ref("textbox", "Note"), page.ref("textbox", "Password")

        await tab.call("trusted_type", selector=note, text="hi", per_key=True)
        filled = await tab.fails("fill", selector=password, value="x")
        await tab.call("trusted_click", selector=password)
        typed = await tab.fails("trusted_type", text="x")

        assert filled["rule"] == typed["rule"] == "ARC_MCP_PROTECT_SECRETS"
        frames = [line.get("frames") for line in agent.audited()]
        assert frames[:4] == [None, *[[f"http://localhost:{site.port}"]] * 3]
