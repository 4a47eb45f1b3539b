"""A reading that was cut short never answers "no" or "unchanged"."""

BUTTON = "<button onclick='last.textContent = \"Paid\"'>Pay</button>"


def table(rows):
    return f"{BUTTON}<table>{'<tr><td>Invoice<td>Open' * rows}<tr><td id=last>Due</table>"


async def test_a_diff_sees_a_change_at_the_foot_of_a_long_table(arc):
    tab = await arc.open(table(3500))

    after = (await tab.click("button", observe="diff")).after

    assert after["diff"] == "changes" and '"Paid"' in after["snapshot"]


async def test_a_diff_against_a_snapshot_that_stopped_early_says_so(arc):
    tab = await arc.open(table(3500))
    assert (await tab.snapshot())["nodeLimitHit"]
    await tab.evaluate("last.textContent = 'Paid'")

    reply = await tab.snapshot(diff=True)

    assert reply["diff"] == "partial" and "Only part" in reply["snapshot"]
    assert (await tab.snapshot(diff=True))["diff"] == "unchanged"


async def test_a_diff_sees_a_change_in_what_a_line_leaves_out(arc):
    words = "leaf " * 200
    tab = await arc.open(
        f"<p>{words}</p><input value='{words}'><select>{'<option>x' * 30}</select>"
    )
    await tab.snapshot()

    for change in ("'p').append('x')", "'input').value += 'x'", "'select')[29].text = 'y'"):
        await tab.evaluate(f"document.querySelector({change}")
        assert (await tab.snapshot(diff=True))["diff"] == "changes", change


async def test_the_end_of_a_long_text_or_value_is_searched(arc):
    words = "leaf " * 23_000
    tab = await arc.open(f"<p>Root {words}quince</p><textarea>{words}medlar</textarea>")

    assert "quince" in (await tab.call("find", query="quince"))["snapshot"]
    assert (await tab.call("find", query="root quince"))["matches"] == 1
    assert (await tab.call("find", query="medlar"))["matches"] == 1
    assert (await tab.call("wait_for", text="leaf quince"))["met"] == "text"
    assert (await tab.call("extract", selector="p"))["truncated"]
