"""A script's selectors are parsed and ranked in the page, and must agree with core."""

import asyncio
import json

from hypothesis import given
from hypothesis import strategies as st

from arc_core.selectors import Candidate, InvalidSelector, parse, ranked
from arc_server.browsers.page_script import library
from tests.support.selectors import selector_like


def in_page_js(chromium, wait):
    """Gives a function that parses a selector and ranks an offer there."""
    install = f"globalThis.lib = {library().modules}(); null"
    wait(chromium.evaluate(chromium.users_tab, install))

    def call(source, offer):
        parsed = f"try {{ return lib.targets.parse({json.dumps(source)}) }} "
        code = f"[(() => {{ {parsed} catch (e) {{ return e.code }} }})(), "
        code += f"lib.targets.ranked('{offer}')]"
        return wait(chromium.evaluate(chromium.users_tab, code))

    return call


async def test_the_page_parses_and_ranks_as_core_does(chromium, wait):
    targets = await asyncio.to_thread(in_page_js, chromium, wait)

    @given(selector_like, st.lists(st.builds(Candidate, st.booleans(), st.booleans())))
    def agree(source, candidates):
        try:
            expected = {"selector": source, **vars(parse(source))}
        except InvalidSelector as error:
            expected = error.code
        offer = "".join(str(each.whole + 2 * each.visible) for each in candidates)
        assert targets(source, offer) == [expected, ranked(candidates)]

    await asyncio.to_thread(agree)
