import pytest

pytestmark = pytest.mark.needs_devtools

ASKING = """<button id=ask onclick="this.textContent = prompt('Name?', 'Ada')">Ask</button>
<button id=twice onmousedown="this.textContent = confirm('Sure?'); alert('Done')">Twice</button>"""


async def test_a_dialog_is_reported_blocks_other_tools_and_is_answered(arc):
    tab = await arc.open(ASKING)

    opened = await tab.call("trusted_click", selector="#ask")
    blocked = [await tab.fails(tool) for tool in ("screenshot", "snapshot")]
    console = await tab.call("console_messages")
    answered = await tab.call("handle_dialog", action="accept", prompt_text="Bo")

    dialog = opened["dialog"]
    assert (dialog["type"], dialog["message"], dialog["defaultPrompt"]) == (
        "prompt",
        "Name?",
        "Ada",
    )
    assert [reply["dialog"] for reply in (*blocked, console)] == [dialog] * 3
    assert answered["handled"] == dialog
    assert await tab.text() == "Bo Twice"
    assert (await tab.fails("handle_dialog", action="accept"))["code"] == "no_dialog"


async def test_the_answer_to_one_dialog_tells_of_the_next(arc):
    tab = await arc.open(ASKING)
    await tab.call("trusted_click", selector="#twice", settle_ms=50)

    first = await tab.call("handle_dialog", action="dismiss")
    second = await tab.call("handle_dialog", action="accept")

    assert (first["dialog"]["message"], "dialog" in second) == ("Done", False)
    assert await tab.text() == "Ask false"


async def test_a_dialog_from_a_synthetic_click_does_not_hang_it(arc):
    tab = await arc.open(ASKING)

    opened = await tab.attempt("click", selector="#ask")
    await tab.call("handle_dialog", action="accept")

    assert opened["dialog"]["message"] == "Name?"
    assert await tab.text() == "Ada Twice"
