"""`localhost` stands for the forbidden site."""

import pytest

BANK = "<h1>Balance 1234</h1>"


@pytest.mark.parametrize("reads_too", [False, True])
async def test_a_forbidden_page_that_an_action_leads_to_is_not_observed(guarded, site, reads_too):
    link = f"<a href='{site.page(BANK, host='localhost')}'>Bank</a>"
    click = {"selector": "a", "settle_ms": 0}
    watching = {"wait_for": "h1", "observe": "page"}
    async with guarded(BLOCKED_ORIGINS="localhost", BLOCK_READS=int(reads_too)) as agent:
        alone = await (await agent.open(link)).attempt("click", **click, **watching)
        steps = [{"tool": "click", "args": click}]
        batch = await (await agent.open(link)).attempt("batch", steps=steps, **watching)

    assert "1234" not in alone.raw + batch.raw
    if reads_too:
        assert alone["blocked"] and "what was done before that stands" in alone["error"]
    else:
        assert alone["clicked"] and alone.after["code"] == batch.after["code"] == "blocked"
