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


async def test_a_search_far_down_a_long_list_misses_nothing(arc):
    odd = [
        "<li>Ripe <span hidden>x</span><b>Qui</b>nce",
        "<li><p><template shadowrootmode=open>Medlar</template>",
        "<li><input value=Damson>",
        "<li><button aria-labelledby=far disabled></button>",
        "<li><a href=# aria-label=Sloe>x</a>",
        "<li>Wild<li>cherry",
    ]
    rows = "<li>Row" * 600 + "<li>Row".join(odd) + "<li>Row" * 9
    tab = await arc.open(f"<p id=far hidden>Rowan</p><ul>{rows}</ul>")

    for text in ("ripe quince", "Medlar", "Damson", "wild cherry"):
        assert (await tab.call("query_elements", selector=f"text={text}"))["total"] == 1, text
    for query in ("quince", "medlar", "damson", "button rowan", "disabled", "link sloe"):
        assert (await tab.call("find", query=query))["matches"] == 1, query


async def test_letter_case_is_ignored_in_any_language(arc):
    tab = await arc.open(
        "<meta charset=utf-8><button>İSTANBUL</button><button>KAPI</button><button>Straße</button>"
    )

    for word in ("istanbul", "kap\u0131", "STRASSE"):
        assert (await tab.call("find", query=word))["matches"] == 1, word
        assert (await tab.click(f"text={word}"))["matches"] == 1, word


async def test_the_width_of_letters_is_ignored_and_find_ignores_optional_vowels(arc):
    words = ("ﾃﾞｰﾀ\uff08\uff12\uff09", "حفـــظ", "الكِتَاب", "שָׁלוֹם")
    tab = await arc.open("<meta charset=utf-8>" + "".join(f"<button>{w}</button>" for w in words))

    for word in ("データ(2)", "حفظ", "الكتاب", "שלום"):
        assert (await tab.call("find", query=word))["matches"] == 1, word
    for word in ("データ(2)", "حفظ"):
        assert (await tab.click(f"text={word}"))["matches"] == 1, word
    # Other vowels make another word, which an action must not take for this one.
    assert (await tab.fails("click", selector="text=الكُتَّاب"))["code"] == "no_match"


async def test_find_tells_the_rows_of_like_matches_apart(arc):
    rows = "".join(f"<tr><td><button>Weg</button><td>{n}<td>Ort {n}" for n in (17, 18))
    tab = await arc.open(f"<table>{rows}</table><ul><li>Tee <button>Weg</button></ul>")

    found = await tab.call("find", query="weg")

    assert found["matches"] == 3
    for row in ('row "17 Ort 17"', 'row "18 Ort 18"', 'listitem "Tee"'):
        assert row in found["snapshot"]


async def test_a_match_shows_after_many_letters_whose_capitals_are_longer(arc):
    tab = await arc.open(f"<meta charset=utf-8><p>{'Maß ' * 300}Ziel {'Fuß ' * 300}")

    assert "Maß Ziel Fuß" in (await tab.call("find", query="ziel"))["snapshot"]
