"""The agent's own tabs draw wherever there is a driver."""

import pytest

pytestmark = pytest.mark.needs_devtools

ANIMATED = """<p id=count></p><p id=seen></p><script>
let frames = 0;
const draw = () => (count.textContent = `${++frames} frames`, frames < 60 && again());
const again = () => requestAnimationFrame(draw);
again();
new IntersectionObserver(() => (seen.textContent = 'Observed')).observe(count);
</script>"""


@pytest.mark.not_on_firefox("its hidden tabs stay hidden")
async def test_a_page_that_keeps_changing_gets_its_frames_and_observers(arc):
    tab = await arc.open(ANIMATED)

    await tab.call("wait_for", text="60 frames")

    assert await tab.evaluate("[document.hidden, A.one('#seen').innerText]") == [False, "Observed"]


async def test_the_tab_goes_on_drawing_after_a_screenshot_and_on_another_site(arc):
    tab = await arc.open("<p>Still</p>")
    for _ in range(3):
        await tab.call("screenshot")

    await tab.call("open_url", url=arc.site.page(ANIMATED, host="localhost"), new_tab=False)

    await tab.call("wait_for", text="60 frames")
