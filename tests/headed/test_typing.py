"""The person types in their own tab, without a pause, while an agent works."""


async def test_the_harness_sees_keys_that_go_astray(arc, person):
    tab = await arc.open(f"<title>Agent</title>{person.listener}<input autofocus>")

    async with person.typing() as typed:
        await person.desktop.run("xdotool", "search", "--name", "^Agent", "windowactivate")
        await person.desktop.in_front("Agent")
        await person.desktop.run("xdotool", "key", "ctrl+9")
        await tab.call("wait_for_selector", selector="input:focus")

    assert typed.lost and typed.strays


async def test_ordinary_work_loses_no_key(arc, person):
    async with person.typing() as typed:
        tab = await arc.open(f"{person.listener}<input><button>Go</button>")
        await tab.fill("input", "Ada")
        await tab.call("trusted_click", selector="button")
        await tab.call("screenshot")

    assert (typed.arrived, typed.strays) == (typed.sent, [])
