import pytest

pytestmark = pytest.mark.needs_devtools

PAGE = """<meta name=viewport content="width=device-width"><style>
b, i, u { display: none }
@media (max-width: 500px) { b { display: block } }
@media (prefers-color-scheme: dark) { i { display: block } }
@media (pointer: coarse) { u { display: block } }
</style><b>narrow</b><i>dark</i><u>touch</u>"""


@pytest.mark.not_on_firefox("it emulates no phone")
async def test_a_tab_becomes_a_dark_phone_and_no_other_tab_does(arc):
    other, tab = await arc.open(PAGE), await arc.open(PAGE)
    usual = await tab.evaluate("[innerWidth, innerHeight]")

    await tab.call("set_viewport", device="phone")
    reply = await tab.call("set_viewport", color_scheme="dark")
    await tab.call("screenshot", full_page=True, max_width=100)
    await tab.call("reload_tab")
    picture = await tab.call("screenshot")

    assert (reply["width"], reply["height"], reply["colorScheme"]) == (390, 844, "dark")
    assert (picture["width"], picture["height"]) == (390, 844)
    assert (await tab.text()).split() == ["narrow", "dark", "touch"]
    assert await other.text() == ""

    back = await tab.call("set_viewport", reset=True)

    assert [back["width"], back["height"]] == usual and await tab.text() == ""


@pytest.mark.not_on_firefox("it emulates no phone")
async def test_a_real_click_lands_in_a_page_that_is_not_made_for_a_phone(arc):
    tab = await arc.open(
        "<button style='margin: 600px 0 0 800px' onclick='this.textContent = `Hit`'>Aim</button>"
    )

    reply = await tab.call("set_viewport", width=400, height=700, mobile=True)
    await tab.call("trusted_click", selector="button")

    assert reply["width"] > 400 and "another width" in reply["note"]
    assert await tab.text() == "Hit"


async def test_nothing_to_set_and_an_absurd_size_are_refused(arc):
    tab = await arc.open(PAGE)

    for arguments in ({}, {"width": 0}, {"height": 10**6}):
        assert (await tab.fails("set_viewport", **arguments))["code"] == "invalid_arguments"
