import base64

import pytest

from tests.support.agent import eventually
from tests.support.images import colours

pytestmark = pytest.mark.needs_devtools

STRIPES = """<style>body { margin: 0 } div { height: 1500px } ::-webkit-scrollbar { display: none }
</style><div style="background: red"></div><div id=tall style="background: lime"></div>
<iframe style="display: block; margin-left: 50px" srcdoc="<p style='height: 500px'></p>
  <p id=patch style='width: 40px; height: 30px; background: black'></p>"></iframe>
<div style="background: blue"></div>"""
CORNERS = ((0.03, 0.03), (0.97, 0.97))


async def test_the_viewport_of_a_background_tab_as_it_is_now(arc):
    tab = await arc.open(STRIPES)
    size = await tab.evaluate("[innerWidth, innerHeight]")

    top = await tab.call("screenshot")
    await tab.evaluate("scrollTo(0, 1500)")
    lower = await tab.call("screenshot", format="jpeg", max_width=200)

    assert (top["scope"], [top["width"], top["height"]], top["scale"]) == ("viewport", size, 1)
    assert top["bytes"] == len(base64.b64decode(top.images[0].data))
    assert await colours(tab, top, *CORNERS) == ["red", "red"]
    assert (lower["width"], lower["scale"]) == (200, round(200 / size[0], 4))
    assert lower.images[0].mime_type == "image/jpeg"
    assert await colours(tab, lower, *CORNERS) == ["lime", "lime"]


async def test_a_full_page_is_fitted_and_an_element_is_cut_out(arc):
    tab = await arc.open(STRIPES)
    height = await tab.evaluate("document.documentElement.scrollHeight")

    patch = await tab.call("screenshot", selector="#patch")
    tall = await tab.call("screenshot", selector="#tall", max_width=100)
    whole = await tab.call("screenshot", full_page=True)

    assert (patch["scope"], patch["width"], patch["height"]) == ("element", 40, 30)
    assert await colours(tab, patch, *CORNERS) == ["black", "black"]
    assert await colours(tab, tall, *CORNERS) == ["lime", "lime"]
    assert (whole["height"], whole["scale"]) == (2000, round(2000 / height, 4))
    assert await colours(tab, whole, *CORNERS, (0.5, 0.5)) == ["red", "blue", "lime"]


async def test_what_cannot_be_pictured_is_named(arc):
    tab = await arc.open("<p hidden>Hidden</p>")

    both = await tab.fails("screenshot", selector="p", full_page=True)
    hidden = await tab.fails("screenshot", selector="p")

    assert (both["code"], hidden["code"]) == ("invalid_arguments", "not_visible")


async def test_what_waits_to_be_seen_loads_in_a_background_tab(arc):
    tab = await arc.open(
        """<p style="margin-top: 3000px">Lazy</p><script>
        const lazy = document.querySelector("p");
        const load = () => requestAnimationFrame(() => (lazy.textContent = "Loaded"));
        new IntersectionObserver((seen) => seen.at(-1).isIntersecting && load()).observe(lazy);
        </script>"""
    )

    async def loaded():
        return await tab.text() == "Loaded"

    await tab.call("trusted_hover", selector="p")

    assert await eventually(loaded)
    assert (await arc.call("cdp_status"))["attachedTabs"] >= 1
