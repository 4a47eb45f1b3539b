import re

from tests.support.agent import link_ref, read_in_parts

ARTICLE = r"""# Pruning

Cut above a [bud](ref), with `shears` `saw`. ~~£9~~ £7 for 10^2.

Then rest.

3. Look
   - Up
   - Down

     ```
     a
       b
     ```
9. Cut

> Less is more.
>
> Mostly.

Seasons

| Tree | When | Note |
|---|---|---|
| Apple | Winter | a\|b |
|  | Summer | [button "Plan" ref] |
| Plum |  | Dry<br>Warm |

````python
if ripe:
    pick("```")
````
[`ripe`](ref) [button "Copy" ref]

***

## [Pears](ref)

[Sweet](ref)

[Share](ref) [img "A ladder"]
Name [textbox "Name" ref value="Ada" (required)]
[textbox "Password" ref (filled)]
[combobox "Size" ref value="L" options="S","L"]
[textbox "Notes" ref] one
two
[clickable "Open basket" ref]
[button "Wrapped" ref]
[button "More" ref (collapsed)]

In shadow, slotted

In a [frame](ref)

### Laid out

Beside it

\# [Pay](ref\=e1) [button "Pay" ref\=e2]"""


async def test_the_main_content_is_markdown_whose_refs_work(arc):
    tab = await arc.open("article.html")

    reply = await tab.call("read_page")

    assert re.sub(r"ref=e\d+", "ref", reply["markdown"]) == ARTICLE
    assert (reply["region"], reply["alerts"]) == ("main", ["Frost tonight"])
    assert reply["markdownAlternate"] == arc.site.url("pruning.md")
    assert "nextCursor" not in reply and "hunter2" not in reply.raw
    parts = await read_in_parts(tab, max_chars=300)
    assert "".join(part["markdown"] for part in parts) == reply["markdown"] and len(parts) > 2
    await tab.click(link_ref(reply["markdown"], "bud"))
    assert "Cut above a followed" in await tab.text()


async def test_a_modal_comes_first_and_a_scope_overrides_it(arc):
    tab = await arc.open("<main>Behind</main><dialog><h2>Sure?</h2></dialog><footer>End</footer>")
    await tab.evaluate("document.querySelector('dialog').showModal()")

    modal = await tab.call("read_page")
    scoped = await tab.call("read_page", scope="footer")

    assert (modal["region"], modal["markdown"]) == ("modal", "## Sure?")
    assert (scoped["region"], scoped["markdown"]) == ("scope", "End")
    assert (await tab.fails("read_page", scope="aside"))["code"] == "no_match"
    assert (await tab.fails("read_page", cursor="e1+2"))["code"] == "bad_cursor"
